//! The user's folders for this program. `NEGAPLY_HOME` replaces them all, and without a home there
//! are none.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;

/// For what the user would miss, such as scores.
pub(crate) fn data() -> Option<PathBuf> {
    folder(ProjectDirs::data_dir)
}

/// For what can be built again, such as tables.
pub(crate) fn cache() -> Option<PathBuf> {
    folder(ProjectDirs::cache_dir)
}

fn folder(kind: fn(&ProjectDirs) -> &Path) -> Option<PathBuf> {
    // The user's own tables must play no part in a unit test.
    if cfg!(test) {
        return None;
    }
    let home = std::env::var_os("NEGAPLY_HOME").filter(|home| !home.is_empty());
    home.map(PathBuf::from).or_else(|| Some(kind(&ProjectDirs::from("", "", "negaply")?).into()))
}
