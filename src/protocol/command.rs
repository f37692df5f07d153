//! Command tables. The native protocol, each dialect and the terminal game have one.

use anyhow::Result;

/// What a command does with the state `S` and the rest of its line.
type Handler<S> = fn(&mut S, &str) -> Result<()>;

pub(crate) struct Command<S> {
    /// The name, with any aliases after `|`. Then the arguments: `[OPTIONAL]`, `REQUIRED`, and `...`
    /// for any further words.
    pub(crate) usage: &'static str,
    /// What `help` says. It is empty where a dialect has no help.
    pub(crate) summary: &'static str,
    pub(crate) run: Handler<S>,
}

pub(super) const fn command<S>(usage: &'static str, run: Handler<S>) -> Command<S> {
    described(usage, "", run)
}

pub(crate) const fn described<S>(
    usage: &'static str,
    summary: &'static str,
    run: Handler<S>,
) -> Command<S> {
    Command { usage, summary, run }
}

/// The command with this name or alias, in any letter case.
pub(crate) fn find<'a, S>(table: &'a [Command<S>], name: &str) -> Option<&'a Command<S>> {
    table.iter().find(|command| command.names().any(|own| own.eq_ignore_ascii_case(name)))
}

impl<S> Command<S> {
    pub(crate) fn name(&self) -> &'static str {
        self.names().next().unwrap_or(self.usage)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> + use<S> {
        self.usage.split(' ').take(1).flat_map(|names| names.split('|'))
    }

    /// Whether the usage allows so many words after the name.
    pub(super) fn accepts(&self, words: usize) -> bool {
        let parameters = || self.usage.split(' ').skip(1);
        let required = parameters().filter(|parameter| !parameter.starts_with('[')).count();
        words >= required && (words <= parameters().count() || self.usage.contains("..."))
    }
}
