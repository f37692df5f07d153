//! The journal: a match as JSON lines, from which it can be resumed or merged with other shards.

use std::collections::{HashMap, HashSet};
use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde_json::Value;

use super::result::GameResult;
use super::tournament::Tournament;
use crate::platform::files;

const VERSION: u64 = 2;
/// The key that marks a line as a plan, and holds the version.
const MARK: &str = "negaply_journal";
/// Far more than any game needs.
const MAX_LINE: u64 = 16 << 20;
const FOREIGN: &str = "it does not begin as a match journal does, with a line of JSON in UTF-8";

#[derive(Serialize)]
struct JournalHeader<'a> {
    negaply_journal: u64,
    #[serde(flatten)]
    plan: &'a Tournament,
}

/// What one journal holds, or several together.
#[derive(Debug, Default)]
pub(crate) struct JournalContents {
    /// The latest; `None` in an empty journal.
    pub(crate) plan: Option<Tournament>,
    pub(crate) entries: Vec<GameResult>,
    /// The bytes before a last line that was cut short.
    sound_length: u64,
    lacks_line_end: bool,
}

/// A journal that this process alone may append to.
pub(crate) struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// What the journal holds, if it exists.
    pub(crate) fn inspect(path: &Path) -> Result<JournalContents> {
        files::require_regular(path).with_context(|| cannot_write(path))?;
        if path.exists() { JournalContents::load(path) } else { Ok(JournalContents::default()) }
    }

    /// Gets ready to append games of `plan` to a journal that was found to hold `earlier`.
    pub(crate) fn start(path: &Path, plan: &Tournament, earlier: &JournalContents) -> Result<Self> {
        let start = || {
            let file = File::options().create(true).append(true).read(true).open(path)?;
            // Where the file system has no locks, the match goes on without.
            let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            let is_ours =
                !is_taken && JournalContents::read(&file)?.sound_length == earlier.sound_length;
            ensure!(is_ours, "another match is writing to it");
            if file.metadata()?.len() > earlier.sound_length {
                File::options().write(true).open(path)?.set_len(earlier.sound_length)?;
            }
            if earlier.lacks_line_end {
                (&file).write_all(b"\n")?;
            }
            Ok(file)
        };
        let file = start().with_context(|| cannot_write(path))?;
        let mut journal = Self { path: path.into(), file };
        if earlier.plan.as_ref() != Some(plan) {
            let version = if plan.has_separate_openings { 1 } else { VERSION };
            journal.append(&JournalHeader { negaply_journal: version, plan })?;
        }
        Ok(journal)
    }

    pub(crate) fn append(&mut self, line: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(line)? + "\n";
        // In one write, so that only a full disk or a lost machine can leave a part of a line.
        self.file.write_all(line.as_bytes()).with_context(|| cannot_write(&self.path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write the journal {}", path.display())
}

impl JournalContents {
    /// The plan of a whole match and the games of its shards, in the order of their numbers.
    pub(crate) fn merge(paths: &[PathBuf]) -> Result<(Tournament, Vec<GameResult>)> {
        let (mut whole, mut entries) = (None::<Tournament>, Vec::new());
        let mut sources = HashMap::new();
        for path in paths {
            let (contents, name) = (Self::load(path)?, path.display());
            let plan = contents.plan.with_context(|| format!("the journal {name} is empty"))?;
            let whole = whole.get_or_insert_with(|| plan.clone());
            plan.require_same_match(whole).with_context(|| {
                format!("{name} is not from the same match as {}", paths[0].display())
            })?;
            (whole.games, whole.shard) = (whole.games.max(plan.games), "1/1".parse()?);
            for entry in contents.entries {
                if let Some(other) = sources.insert(entry.number, path) {
                    bail!("game {} is in both {} and {name}", entry.number, other.display());
                }
                entries.push(entry);
            }
        }
        entries.sort_by_key(|entry| entry.number);
        Ok((whole.context("there is no journal to merge")?, entries))
    }

    fn load(path: &Path) -> Result<Self> {
        let contents = File::open(path).map_err(Into::into).and_then(Self::read);
        contents.with_context(|| format!("cannot read the journal {}", path.display()))
    }

    pub(crate) fn read(source: impl Read) -> Result<Self> {
        let (mut source, mut contents) = (BufReader::new(source), Self::default());
        let mut numbers = HashSet::new();
        for number in 1_u64.. {
            let mut bytes = Vec::new();
            let length = source.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes)? as u64;
            let is_last = length < MAX_LINE && !bytes.ends_with(b"\n");
            let line = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
            match serde_json::from_slice(line) {
                Ok(value) => {
                    contents.add(value, &mut numbers).with_context(|| format!("line {number}"))?;
                }
                Err(_) if length == 0 => break,
                Err(error) if is_last && contents.is_torn_line(line, &error) => break,
                Err(_) if line.is_empty() => {}
                Err(_) if contents.plan.is_none() => bail!(FOREIGN),
                Err(_) => {
                    bail!("line {number} is damaged; delete it, and resume to replay its game")
                }
            }
            contents.sound_length += length;
            contents.lacks_line_end = is_last;
        }
        Ok(contents)
    }

    /// Such a line will be dropped, so no other file may pass for a journal with a torn first line.
    fn is_torn_line(&self, line: &[u8], error: &serde_json::Error) -> bool {
        let begins_as_plan = format!("{{\"{MARK}\"").bytes().zip(line).all(|(a, &b)| a == b);
        self.plan.is_some() || (begins_as_plan && error.is_eof())
    }

    fn add(&mut self, line: Value, numbers: &mut HashSet<u64>) -> Result<()> {
        if let Some(version) = line.get(MARK) {
            let Some(version @ 1..=VERSION) = version.as_u64() else {
                bail!("it has version {version}, and this program reads up to {VERSION}");
            };
            let plan =
                Tournament { has_separate_openings: version == 1, ..serde_json::from_value(line)? };
            plan.check()?;
            if let Some(earlier) = &self.plan {
                plan.require_same_match(earlier).context("another match begins here")?;
            }
            self.plan = Some(plan);
        } else {
            let plan = self.plan.as_ref().context(FOREIGN)?;
            let entry: GameResult = serde_json::from_value(line)?;
            entry.check(plan)?;
            ensure!(numbers.insert(entry.number), "game {} is there twice", entry.number);
            self.entries.push(entry);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::arena::result::Winner;

    /// Adds whichever of three games the journal lacks.
    fn complete(path: &Path) -> Result<()> {
        let (plan, earlier) = (Tournament::between("aé", 3), Journal::inspect(path)?);
        let mut journal = Journal::start(path, &plan, &earlier)?;
        (earlier.entries.len() as u64 + 1..=3).try_for_each(|number| {
            journal.append(&GameResult::of(&plan, number, Winner::Draw, "f5"))
        })
    }

    fn whole_journal() -> (tempfile::NamedTempFile, String) {
        let file = tempfile::NamedTempFile::new().unwrap();
        complete(file.path()).unwrap();
        let text = fs::read_to_string(&file).unwrap();
        (file, text)
    }

    #[test]
    fn a_journal_that_was_cut_at_any_byte_is_made_whole() {
        let (file, whole) = whole_journal();
        assert_eq!(whole.lines().count(), 4);
        for length in 0..=whole.len() {
            fs::write(&file, &whole.as_bytes()[..length]).unwrap();
            complete(file.path()).unwrap();
            assert_eq!(fs::read_to_string(&file).unwrap(), whole, "cut at {length}");
        }
    }

    #[test]
    fn an_editor_s_marks_and_line_ends_do_no_harm() {
        let text = format!("\u{feff}{}", whole_journal().1.replace('\n', "\r\n\r\n"));
        assert_eq!(JournalContents::read(text.as_bytes()).unwrap().entries.len(), 3);
    }

    #[test]
    fn a_foreign_or_damaged_file_is_refused_and_left_alone() {
        let (file, whole) = whole_journal();
        let bad_sprt = r#"sprt":{"elo0":0,"elo1":9,"alpha":0,"beta":2}"#;
        for (text, cause) in [
            ("my notes".into(), "does not begin as a match journal"),
            ("{\"games\":3}\n".into(), "does not begin as a match journal"),
            (whole.replace('\n', "\r"), "does not begin as a match journal"),
            (whole.replace("journal\":2", "journal\":3"), "version 3"),
            (whole.replace("\"number\":2,", "\"numb"), "line 3 is damaged"),
            (whole.replace("\"number\":2", "\"number\":5"), "line 3: game 5 has other players"),
            (whole.replace("\"number\":3", "\"number\":1"), "line 4: game 1 is there twice"),
            (whole.replace("\"number\":3", "\"number\":7"), "line 4: the match has no game 7"),
            (whole.replace("sprt\":null", bad_sprt), "line 1: ALPHA"),
            (whole.replace("f5", "a1"), "line 2: illegal move a1"),
            (whole.clone() + &whole.replace("seed\":1", "seed\":2"), "line 5: another match"),
        ] {
            fs::write(&file, &text).unwrap();
            let error = format!("{:#}", complete(file.path()).unwrap_err());
            assert!(error.contains(cause), "{error}");
            assert_eq!(fs::read_to_string(&file).unwrap(), text);
        }
    }

    #[test]
    fn two_matches_cannot_share_a_journal() {
        let (file, _) = whole_journal();
        let earlier = Journal::inspect(file.path()).unwrap();
        let _first = Journal::start(file.path(), earlier.plan.as_ref().unwrap(), &earlier).unwrap();
        assert!(format!("{:#}", complete(file.path()).unwrap_err()).contains("another match"));
    }
}
