//! Who owns a file.

use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::Security::{
    EqualSid, GetFileSecurityW, GetSecurityDescriptorOwner, GetTokenInformation, IsWellKnownSid,
    OWNER_SECURITY_INFORMATION, TOKEN_QUERY, TOKEN_USER, TokenUser, WinBuiltinAdministratorsSid,
    WinLocalSystemSid,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

/// Room for a small structure and the security identifier that it points to, which has at most 68 bytes.
type Buffer = [u64; 64];
const BUFFER_BYTES: u32 = size_of::<Buffer>() as u32;

/// The administrators and the system count as the user. They own the roots of disks and whatever an elevated
/// program writes, and could change the user's files anyway. A disk that keeps no owners belongs to nobody.
pub fn is_owned_by_user(path: &Path) -> bool {
    let name: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
    let (mut descriptor, mut user): (Buffer, Buffer) = ([0; _], [0; _]);
    let (descriptor, user) = (descriptor.as_mut_ptr().cast(), user.as_mut_ptr().cast());
    let (mut owner, mut token, mut length, mut is_default) = (null_mut(), null_mut(), 0, 0);
    // SAFETY: `name` ends with a zero. The buffers are aligned for pointers and have the size that is passed.
    // Each is read only after the call that fills it has succeeded, and both identifiers point into them.
    // Nothing else owns the token's handle.
    unsafe {
        let wanted = OWNER_SECURITY_INFORMATION;
        if GetFileSecurityW(name.as_ptr(), wanted, descriptor, BUFFER_BYTES, &mut length) == 0
            || GetSecurityDescriptorOwner(descriptor, &mut owner, &mut is_default) == 0
            || owner.is_null()
            || OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token) == 0
        {
            return false;
        }
        let token = OwnedHandle::from_raw_handle(token);
        if GetTokenInformation(token.as_raw_handle(), TokenUser, user, BUFFER_BYTES, &mut length)
            == 0
        {
            return false;
        }
        EqualSid(owner, (*user.cast::<TOKEN_USER>()).User.Sid) != 0
            || IsWellKnownSid(owner, WinBuiltinAdministratorsSid) != 0
            || IsWellKnownSid(owner, WinLocalSystemSid) != 0
    }
}
