//! Tells a file that can be run as it is.

use std::path::Path;

use crate::files::first_bytes;
use crate::program::os;

/// How executable files begin: a script, ELF, Windows' PE, and two kinds of Mach-O.
const EXECUTABLE_STARTS: [&[u8]; 5] =
    [b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

/// On some file systems every file is executable, so this looks at how it begins too.
pub fn looks_executable(path: &Path) -> bool {
    if !os::is_executable(path) {
        return false;
    }
    let start = first_bytes(path, 4);
    EXECUTABLE_STARTS.iter().any(|known| start.starts_with(known))
}
