//! Edax's flags, which take any number of dashes or none, and so cannot be left to clap.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Command;

use crate::platform::text::quoted;
use crate::player::Player;
use crate::protocol::Dialect;
use crate::protocol::edax::{ConsoleSettings, Setting};

#[derive(Default)]
pub(super) struct Flags {
    /// Whether there were any.
    pub(super) are_given: bool,
    /// Whether the program's file has a name like `edax` or `wEdax-x64.exe`, so that it stands in
    /// for Edax with a script that cannot be changed.
    is_named_edax: bool,
    settings: Vec<(Setting, String)>,
    pub(super) problems: Option<PathBuf>,
    dialect: Option<Dialect>,
}

impl Flags {
    /// Takes Edax's flags out of the program's `arguments`, and leaves what `command` should see.
    pub(super) fn extract(
        command: &Command,
        mut arguments: impl Iterator<Item = OsString>,
    ) -> Result<(Self, Vec<OsString>)> {
        let mut others = Vec::from_iter(arguments.next());
        let is_named_edax = others.iter().any(is_named_edax);
        let mut flags = Self { is_named_edax, ..Self::default() };
        let mut has_own_flag = false;
        while let Some(argument) = arguments.next() {
            let word = argument.to_string_lossy().into_owned();
            // Both programs have a `--level`, and the name of the file tells which is meant.
            let long = word.strip_prefix("--").filter(|&long| !is_named_edax || long != "level");
            let is_ours = |flag: &&clap::Arg| long.is_some() && flag.get_long() == long;
            if word == "help" || command.find_subcommand(&word).is_some() {
                ensure!(!has_own_flag, "write {word} first, and its flags after it");
                others.push(argument);
                others.extend(arguments.by_ref());
            } else if let Some(flag) = command.get_arguments().find(is_ours) {
                has_own_flag = true;
                others.push(argument);
                others.extend(arguments.by_ref().take(flag.get_action().takes_values().into()));
            } else if flags.take(&word, &mut arguments)? {
                flags.are_given = true;
            } else if ["-v", "-version"].contains(&&*word) {
                others.push("--version".into());
            } else if ["-?", "-help"].contains(&&*word) {
                others.push("--help".into());
            } else {
                // clap would take it for a run of one-letter flags, and name only the first.
                let is_edax_style = word.starts_with('-')
                    && !word.starts_with("--")
                    && !["-h", "-V"].contains(&&*word);
                ensure!(!is_edax_style, "unknown flag {}; --help lists them", quoted(&word));
                others.push(argument);
            }
        }
        Ok((flags, others))
    }

    /// Gives `player` its settings, and returns those of the console.
    pub(super) fn apply(&self, player: &mut Player) -> Result<ConsoleSettings> {
        let mut console = ConsoleSettings::default();
        if self.is_named_edax {
            console.pass = "PS";
            Setting::OptionFile.apply("edax.ini", player, &mut console)?;
        }
        for (setting, value) in &self.settings {
            setting.apply(value, player, &mut console)?;
        }
        Ok(console)
    }

    pub(super) fn dialect(&self) -> Option<Dialect> {
        let wants_console = self.settings.iter().any(|(setting, _)| setting.implies_console());
        self.dialect.or((wants_console || self.is_named_edax).then_some(Dialect::Edax))
    }

    /// Records the flag `word` with its value, and tells whether it is one of Edax's.
    fn take(&mut self, word: &str, rest: &mut impl Iterator<Item = OsString>) -> Result<bool> {
        let mut value = || rest.next().with_context(|| format!("{word} needs a value"));
        match word.trim_start_matches('-') {
            "gtp" => self.dialect = Some(Dialect::Native),
            "nboard" => self.dialect = Some(Dialect::NBoard),
            "xboard" => self.dialect = Some(Dialect::XBoard),
            "cassio" => self.dialect = Some(Dialect::Cassio),
            "edax" => _ = self.dialect.get_or_insert(Dialect::Edax),
            "solve" => self.problems = Some(value()?.into()),
            name => {
                let Some(setting) = Setting::named(name) else { return Ok(false) };
                match if setting.takes_value() { value() } else { Ok(OsString::new()) } {
                    // At the end, it asks for help and not for a size of the table.
                    Err(_) if word == "-h" => return Ok(false),
                    value => self.settings.push((setting, value?.to_string_lossy().into())),
                }
            }
        }
        Ok(true)
    }
}

fn is_named_edax(program: &OsString) -> bool {
    let name = Path::new(program).file_name().unwrap_or_default();
    name.to_string_lossy().to_ascii_lowercase().contains("edax")
}
