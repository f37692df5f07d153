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

/// CheckerBoard unloads an engine when the user picks another, but the search's threads live on.
pub(crate) fn keep_loaded() {
    #[cfg(windows)]
    {
        use windows_sys::Win32::System::LibraryLoader::{
            GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS as FROM_ADDRESS,
            GET_MODULE_HANDLE_EX_FLAG_PIN as PIN, GetModuleHandleExW,
        };

        let (address, mut module) = (keep_loaded as *const u16, std::ptr::null_mut());
        // SAFETY: with this flag the name is taken as an address in the module, and is not read.
        unsafe { GetModuleHandleExW(FROM_ADDRESS | PIN, address, &raw mut module) };
    }
}
