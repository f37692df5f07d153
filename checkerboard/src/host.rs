//! What the DLL needs from the process that has loaded it.

use encoding_rs::{Encoding, UTF_8};

/// CheckerBoard's text is in the system's ANSI code page.
pub(crate) fn encoding() -> &'static Encoding {
    let page = cfg_select! {
        // SAFETY: the call has no arguments and cannot fail.
        windows => unsafe { windows_sys::Win32::Globalization::GetACP() as u16 },
        _ => 0,
    };
    codepage::to_encoding(page).unwrap_or(UTF_8)
}

/// Keeps the DLL loaded, and returns its file's name. CheckerBoard unloads an engine when the user
/// picks another, but the search's threads live on.
#[cfg(windows)]
pub(crate) fn pin() -> String {
    use windows_sys::Win32::System::LibraryLoader::{
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS as FROM_ADDRESS,
        GET_MODULE_HANDLE_EX_FLAG_PIN as PIN, GetModuleFileNameW, GetModuleHandleExW,
    };

    let (mut module, mut path) = (std::ptr::null_mut(), [0; 1024]);
    // SAFETY: with this flag the name is taken as an address in the module, and is not read. The
    // second call is told the size of its buffer.
    let length = unsafe {
        GetModuleHandleExW(FROM_ADDRESS | PIN, pin as *const u16, &raw mut module);
        GetModuleFileNameW(module, path.as_mut_ptr(), path.len() as u32)
    };
    String::from_utf16_lossy(&path[..length as usize]).rsplit('\\').next().unwrap_or("").into()
}

#[cfg(not(windows))]
pub(crate) fn pin() -> String {
    String::new()
}
