//! From a spec's `cmd` and `dir` to something that can be run.

use std::path::{self, Path};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::arena::spec::Spec;

pub(super) fn of(spec: &Spec) -> Result<Command> {
    let dir = Path::new(spec.dir.as_deref().unwrap_or("."));
    ensure!(dir.is_dir(), "there is no folder {}", dir.display());
    let mut command = match &spec.cmd {
        None => Command::new(std::env::current_exe().context("cannot find this program")?),
        Some(line) => {
            let words = words(line, dir).context("its cmd has a quote that is not closed")?;
            let (program, arguments) = words.split_first().context("its cmd is empty")?;
            // Systems disagree on whether a relative path starts from the new folder or the old.
            let is_local = (spec.dir.is_some() || program.contains(path::is_separator))
                && dir.join(program).is_file();
            let program =
                if is_local { path::absolute(dir.join(program))? } else { program.into() };
            let mut command = Command::new(program);
            command.args(arguments);
            command
        }
    };
    // The conversation is logged on this side.
    command.current_dir(dir).env_remove("RUST_LOG");
    Ok(command)
}

/// Splits as a shell would, unless the whole line names a file.
fn words(line: &str, dir: &Path) -> Option<Vec<String>> {
    if dir.join(line).is_file() {
        Some(vec![line.into()])
    } else if cfg!(windows) {
        shlex::split(&line.replace('\\', r"\\"))
    } else {
        shlex::split(line)
    }
}
