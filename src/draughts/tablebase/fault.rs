//! What can be wrong with a tablebase.

use std::io;
use std::path::PathBuf;

use thiserror::Error;

use super::material::Material;
use crate::game::header::BadFile;

#[derive(Debug, Error)]
pub(crate) enum BadTablebase {
    #[error("{} is missing", .0.display())]
    Missing(PathBuf),
    #[error("cannot use {}: {}", .0.display(), .1)]
    Unusable(PathBuf, BadFile),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
    #[error("{}: the entry of {} does not follow from its successors", .0.display(), .1)]
    Inconsistent(PathBuf, String),
    #[error("cannot build the slice {0}: a table that it leads to is damaged")]
    Unsettled(Material),
    #[error("there is too little memory for the slice {0}")]
    OutOfMemory(Material),
    #[error("interrupted: the same command goes on from here")]
    Interrupted,
}

impl BadTablebase {
    pub(super) fn of(path: PathBuf, cause: BadFile) -> Self {
        match cause {
            BadFile::Unreadable(error) if error.kind() == io::ErrorKind::NotFound => {
                Self::Missing(path)
            }
            cause => Self::Unusable(path, cause),
        }
    }
}
