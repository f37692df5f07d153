//! Growing by what a file holds. A collection that cannot grow would end the process.

use std::collections::TryReserveError;

use anyhow::{Context, Result};

use crate::platform::memory::require_memory;

const TOO_LARGE: &str = "there is too little memory for so many positions";

/// Checks a `try_reserve`, and that memory is left for other work if it `has_grown`.
pub(super) fn check(reserved: Result<(), TryReserveError>, has_grown: bool) -> Result<()> {
    reserved.context(TOO_LARGE)?;
    if has_grown { require(0) } else { Ok(()) }
}

pub(super) fn require(bytes: usize) -> Result<()> {
    require_memory(bytes).context(TOO_LARGE)
}

pub(super) fn push<T>(list: &mut Vec<T>, item: T) -> Result<()> {
    let is_full = list.len() == list.capacity();
    check(list.try_reserve(1), is_full).map(|()| list.push(item))
}
