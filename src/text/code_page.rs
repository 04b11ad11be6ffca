//! Text in the code page of Windows, which is what its compilers and most programs there print.

/// `None` unless the bytes are text in a code page with two bytes to a letter, such as GBK. In any other
/// code page, every string of bytes would pass for text.
#[cfg(windows)]
pub(crate) fn decode_double_byte(bytes: &[u8]) -> Option<String> {
    /// Japanese, simplified Chinese, Korean and traditional Chinese.
    const DOUBLE_BYTE_PAGES: [u32; 4] = [932, 936, 949, 950];
    // SAFETY: takes no pointers.
    let page = unsafe { windows_sys::Win32::Globalization::GetACP() };
    decode(bytes).filter(|_| DOUBLE_BYTE_PAGES.contains(&page))
}

#[cfg(not(windows))]
pub(crate) fn decode_double_byte(_bytes: &[u8]) -> Option<String> {
    None
}

#[cfg(windows)]
pub(crate) fn decode(bytes: &[u8]) -> Option<String> {
    use windows_sys::Win32::Globalization::{CP_ACP, MB_ERR_INVALID_CHARS, MultiByteToWideChar};
    let size = i32::try_from(bytes.len()).ok()?;
    let mut wide = vec![0; bytes.len()];
    // SAFETY: both buffers have `size` elements.
    let length = unsafe {
        MultiByteToWideChar(
            CP_ACP,
            MB_ERR_INVALID_CHARS,
            bytes.as_ptr(),
            size,
            wide.as_mut_ptr(),
            size,
        )
    };
    String::from_utf16(&wide[..length as usize]).ok().filter(|text| !text.is_empty())
}
