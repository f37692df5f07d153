//! The two functions that CheckerBoard calls in an engine's DLL. `docs/guis.md` lists the commands.
#![allow(unsafe_code)]

mod host;
#[cfg(test)]
mod tests;

use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::thread;

use negaply::{CheckerBoard, MoveRequest};

/// The size of the buffer for a reply or for the status bar.
const TEXT_BYTES: usize = 1024;
/// Some of CheckerBoard's dialogs give a buffer of only this size, whatever its specification says.
const PATH_BYTES: usize = 256;
/// The search has a thread of its own, as the caller's stack may be small.
const STACK_BYTES: usize = 8 << 20;

static ENGINE: LazyLock<CheckerBoard> = LazyLock::new(|| CheckerBoard::new(&host::pin()));

/// Searches, and makes the move on `board`. See [`CheckerBoard::get_move`].
///
/// # Safety
///
/// `board` must point to a board, `text` to 1,024 bytes and `playnow` to an integer, each until the
/// call returns. Any of them may be null.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn getmove(
    board: *mut [[i32; 8]; 8],
    color: i32,
    maxtime: f64,
    text: *mut c_char,
    playnow: *mut i32,
    info: i32,
    moreinfo: i32,
    _move: *mut c_void,
) -> i32 {
    // SAFETY: the caller lends the board for the call.
    let Some(board) = (unsafe { board.as_mut() }) else { return CheckerBoard::UNKNOWN };
    // SAFETY: the flag outlives the call. The GUI's thread sets it, so it is read as an atomic.
    let playnow = unsafe { playnow.cast::<AtomicI32>().as_ref() };
    let must_stop = || playnow.is_some_and(|flag| flag.load(Relaxed) != 0);
    let (request, text) = (MoveRequest { color, maxtime, info, moreinfo }, Buffer(text));
    // SAFETY: the caller vouches for the size.
    let show = |line: &str| unsafe { text.write(line, TEXT_BYTES) };
    // Joining the thread also catches its panic.
    let result = thread::scope(|scope| {
        let search = || ENGINE.get_move(board, request, &must_stop, &mut &show);
        thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, search).ok()?.join().ok()
    });
    result.unwrap_or_else(|| {
        show("the search failed");
        CheckerBoard::UNKNOWN
    })
}

/// Answers a command, and returns 1 if it was obeyed. See [`CheckerBoard::command`].
///
/// # Safety
///
/// `command` must be null or a C string, and `reply` must be null or point to 1,024 bytes. For other
/// commands than `get movelist`, 256 are enough.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn enginecommand(command: *const c_char, reply: *mut c_char) -> i32 {
    if command.is_null() {
        return 0;
    }
    // SAFETY: it is a C string. It is copied before the reply is written, which may be over it.
    let command =
        host::encoding().decode(unsafe { CStr::from_ptr(command) }.to_bytes()).0.into_owned();
    let answer = catch_unwind(AssertUnwindSafe(|| ENGINE.command(&command)));
    let answer = answer.unwrap_or_else(|_| Err("the command failed".into()));
    let (Ok(text) | Err(text)) = &answer;
    let size = if text.starts_with("movelist") { TEXT_BYTES } else { PATH_BYTES };
    // SAFETY: the caller vouches for the size.
    unsafe { Buffer(reply).write(text, size) };
    answer.is_ok().into()
}

/// Memory of the caller for a C string, or null.
struct Buffer(*mut c_char);

// SAFETY: the caller's thread waits while the search's thread writes, so only one writes at a time.
unsafe impl Sync for Buffer {}

impl Buffer {
    /// Writes as much of `text` as fits.
    ///
    /// # Safety
    ///
    /// The buffer must have `size` bytes.
    unsafe fn write(&self, text: &str, size: usize) {
        if self.0.is_null() {
            return;
        }
        let bytes = host::encoding().encode(text).0;
        let length = bytes.len().min(size - 1);
        // SAFETY: both writes stay below `size`. The GUI may read meanwhile, so the end comes first.
        unsafe {
            self.0.add(length).write_volatile(0);
            self.0.copy_from_nonoverlapping(bytes.as_ptr().cast(), length);
        }
    }
}
