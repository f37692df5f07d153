//! Endgame tables, for whichever game.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

use crate::draughts::{BadTablebase, TablebaseFolder};
use crate::platform::files;
use crate::search::Endings;

pub(crate) fn default_tables_folder() -> Option<PathBuf> {
    Some(files::user_folders()?.cache_dir().join("tables"))
}

pub(crate) struct LoadedTables(Arc<dyn Any + Send + Sync>);

impl LoadedTables {
    /// The sound slices of a folder if it has any file, and what is wrong with the others.
    pub(crate) fn load(mut folder: Box<dyn TablebaseFolder>) -> (Option<Self>, Vec<BadTablebase>) {
        let Some(pieces) = folder.pieces_on_disk() else { return (None, Vec::new()) };
        let faults = folder.load_all(pieces);
        (Some(Self(folder.into_endings())), faults)
    }

    /// `None` if they are of another game.
    pub(super) fn endings<P: 'static>(&self) -> Option<&dyn Endings<P>> {
        self.0.downcast_ref::<Arc<dyn Endings<P>>>().map(|endings| &**endings)
    }
}
