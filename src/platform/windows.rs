//! Safe wrappers for the calls to Windows that the standard library lacks.
#![allow(unsafe_code)]

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::Child;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{io, thread};

use windows_sys::Wdk::Storage::FileSystem::{
    FILE_PIPE_CONNECTED_STATE, FILE_PIPE_LOCAL_INFORMATION, FilePipeLocalInformation,
    NtQueryInformationFile,
};
use windows_sys::Win32::Foundation::{
    FILETIME, HANDLE, INVALID_HANDLE_VALUE, STATUS_PIPE_DISCONNECTED, STATUS_SUCCESS,
};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::IO::IO_STATUS_BLOCK;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectBasicAccountingInformation, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{GetThreadTimes, OpenThread, THREAD_QUERY_INFORMATION};
use windows_sys::core::BOOL;

/// Whether somebody can still read stdout. There is no answer unless it is a pipe.
pub(super) fn stdout_has_reader() -> Option<bool> {
    let (mut io, mut pipe) = (IO_STATUS_BLOCK::default(), FILE_PIPE_LOCAL_INFORMATION::default());
    // SAFETY: the buffer has the type and the size that this class of information needs, and such a
    // query is never left pending. A bad handle is an error.
    let status = unsafe {
        NtQueryInformationFile(
            io::stdout().as_raw_handle(),
            &raw mut io,
            (&raw mut pipe).cast(),
            size_of_val(&pipe) as u32,
            FilePipeLocalInformation,
        )
    };
    match status {
        STATUS_SUCCESS => Some(pipe.NamedPipeState == FILE_PIPE_CONNECTED_STATE),
        STATUS_PIPE_DISCONNECTED => Some(false),
        _ => None,
    }
}

/// Makes Ctrl-C, or `all` that a console sends, set the returned flag instead of ending the process.
pub(super) fn catch_console_events(all: bool) -> io::Result<&'static AtomicBool> {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);

    extern "system" fn handle<const ALL: bool>(event: u32) -> BOOL {
        let is_caught = ALL || event == CTRL_C_EVENT;
        INTERRUPTED.fetch_or(is_caught, Relaxed);
        // When the window closes, the process ends as soon as this returns, or after five seconds.
        if is_caught && !matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
            thread::sleep(Duration::MAX);
        }
        is_caught.into()
    }

    let handler = if all { handle::<true> } else { handle::<false> };
    // SAFETY: the handler is a plain function that may run on any thread.
    check(unsafe { SetConsoleCtrlHandler(Some(handler), true.into()) }).map(|()| &INTERRUPTED)
}

/// A set of processes and their descendants. They all end with it, even if this process is killed.
pub(super) struct Job(OwnedHandle);

impl Job {
    pub(super) fn new() -> io::Result<Self> {
        // SAFETY: null asks for the default security and no name. The handle is a new one.
        let job = Self(unsafe { own(CreateJobObjectW(null(), null())) }?);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        // SAFETY: the buffer has the type and the size that this class of information needs.
        check(unsafe {
            SetInformationJobObject(
                job.0.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;
        Ok(job)
    }

    pub(super) fn assign(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle()) })
    }

    pub(super) fn terminate(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    pub(super) fn cpu_time(&self) -> Option<Duration> {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the buffer has the type and the size that this class of information needs.
        let result = unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectBasicAccountingInformation,
                (&raw mut account).cast(),
                size_of_val(&account) as u32,
                null_mut(),
            )
        };
        check(result).ok().map(|()| ticks((account.TotalUserTime + account.TotalKernelTime) as u64))
    }
}

/// The CPU time of the threads that `child` has now.
pub(super) fn thread_times(child: &Child) -> Option<Duration> {
    // SAFETY: the call takes no pointer, and the handle is a new one.
    let snapshot = unsafe { own(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) }.ok()?;
    let mut entry = THREADENTRY32::default();
    entry.dwSize = size_of_val(&entry) as u32;
    let (mut total, mut next): (_, unsafe extern "system" fn(_, _) -> _) =
        (Duration::ZERO, Thread32First);
    // SAFETY: the handle is open, and the entry knows its size.
    while unsafe { next(snapshot.as_raw_handle(), &raw mut entry) } != 0 {
        if entry.th32OwnerProcessID == child.id() {
            total += thread_time(entry.th32ThreadID).unwrap_or_default();
        }
        next = Thread32Next;
    }
    Some(total)
}

fn thread_time(id: u32) -> io::Result<Duration> {
    // SAFETY: the call takes no pointer, and the handle is a new one.
    let thread = unsafe { own(OpenThread(THREAD_QUERY_INFORMATION, false.into(), id)) }?;
    let [start, end, kernel, user] = &mut [FILETIME::default(); 4];
    // SAFETY: the handle is open, and each pointer is to a time of its own.
    check(unsafe { GetThreadTimes(thread.as_raw_handle(), start, end, kernel, user) })?;
    let count =
        |time: &FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    Ok(ticks(count(kernel) + count(user)))
}

/// Windows counts time in steps of 100 nanoseconds.
fn ticks(count: u64) -> Duration {
    Duration::from_micros(count / 10)
}

/// # Safety
///
/// `handle` must be what a call has just returned, which nothing else will close.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null() && handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: the handle is open, and the caller gives it up.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn check(result: BOOL) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
