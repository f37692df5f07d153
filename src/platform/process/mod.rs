//! Child processes: starting, reading with a time-out, killing, and their CPU time.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::env::consts::EXE_EXTENSION;
use std::path::Path;

use self::system::split_words;
pub(crate) use self::system::{Output, ProcessGroup};

/// The program and the arguments of a command line that is run in `folder`. A program's path may
/// have spaces without quotes. There is no result if a quote is not closed.
pub(crate) fn split_command(line: &str, folder: &Path) -> Option<Vec<String>> {
    let spaces = line.match_indices(' ').map(|(index, _)| index);
    let mut ends = std::iter::once(line.len()).chain(spaces);
    match ends.find(|&end| is_program(&folder.join(&line[..end]))) {
        Some(end) => Some([vec![line[..end].into()], split_words(&line[end..])?].concat()),
        None => split_words(line),
    }
}

/// Whether there is such a file. On Windows, `.exe` may be left out.
pub(crate) fn is_program(path: &Path) -> bool {
    path.is_file() || path.with_added_extension(EXE_EXTENSION).is_file()
}

#[cfg(test)]
#[test]
fn a_path_with_spaces_needs_no_quotes() {
    let folder = tempfile::tempdir().unwrap();
    let program = Path::new("Zoë's engine").with_added_extension(EXE_EXTENSION);
    std::fs::write(folder.path().join(program), "").unwrap();
    let split = |line| split_command(line, folder.path()).map(|words| words.join("|"));
    assert_eq!(split("Zoë's engine -l 4 'a b'").unwrap(), "Zoë's engine|-l|4|a b");
    assert_eq!(split("other engine \"a b\"").unwrap(), "other|engine|a b");
    assert_eq!(split("other 'open"), None);
    if cfg!(windows) {
        assert_eq!(split(r"'\\host\a b\x' C:\O'Hara\").unwrap(), r"\\host\a b\x|C:\O'Hara\");
    }
}
