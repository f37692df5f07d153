//! Edax's flags, which take any number of dashes or none, and so cannot be left to clap.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Command;

use crate::platform::text::quoted;
use crate::protocol::Dialect;
use crate::protocol::command::find;
use crate::protocol::edax::{SETTINGS, Setting};

#[derive(Default)]
pub(super) struct Flags {
    /// Whether there were any.
    pub(super) are_given: bool,
    pub(super) settings: Vec<(&'static Setting, String)>,
    pub(super) problems: Option<PathBuf>,
    dialect: Option<Dialect>,
    wants_console: bool,
    pub(super) verbosity: Option<u8>,
}

impl Flags {
    /// Takes Edax's flags out of the program's `arguments`, and leaves what `command` should see.
    pub(super) fn extract(
        command: &Command,
        mut arguments: impl Iterator<Item = OsString>,
    ) -> Result<(Self, Vec<OsString>)> {
        let (mut flags, mut others) = (Self::default(), Vec::from_iter(arguments.next()));
        let mut has_own_flag = false;
        while let Some(argument) = arguments.next() {
            let word = argument.to_string_lossy().into_owned();
            let is_ours = |flag: &&clap::Arg| {
                flag.get_long().is_some_and(|long| word.strip_prefix("--") == Some(long))
            };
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

    pub(super) fn dialect(&self) -> Option<Dialect> {
        let console = Dialect::Edax { quiet: self.verbosity == Some(0) };
        self.dialect.or(self.wants_console.then_some(console))
    }

    /// Records the flag `word` with its value, and tells whether it is one of Edax's.
    fn take(&mut self, word: &str, rest: &mut impl Iterator<Item = OsString>) -> Result<bool> {
        let mut value = || rest.next().with_context(|| format!("{word} needs a value"));
        match word.trim_start_matches('-') {
            "gtp" => self.dialect = Some(Dialect::Native),
            "nboard" => self.dialect = Some(Dialect::NBoard),
            "xboard" => self.dialect = Some(Dialect::XBoard),
            "cassio" => bail!("Cassio's protocol is not spoken; try -gtp, -nboard or -xboard"),
            "edax" => self.wants_console = true,
            "q" => (self.wants_console, self.verbosity) = (true, Some(0)),
            "solve" => self.problems = Some(value()?.into()),
            "verbose" => {
                let verbosity = value()?.to_str().and_then(|text| text.parse().ok());
                self.verbosity = Some(verbosity.with_context(|| format!("{word} needs a number"))?);
            }
            name => {
                let Some(setting) = find(SETTINGS, name) else { return Ok(false) };
                match value() {
                    // At the end, it asks for help and not for a size of the table.
                    Err(_) if word == "-h" => return Ok(false),
                    value => self.settings.push((setting, value?.to_string_lossy().into())),
                }
            }
        }
        Ok(true)
    }
}
