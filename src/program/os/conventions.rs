//! How the systems differ in their tools, file names and permissions.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

pub const IS_MACOS: bool = cfg!(target_os = "macos");
pub const IS_WINDOWS: bool = cfg!(windows);

/// The warm JVM reads `/proc`.
pub const HAS_JVM_SERVER: bool = cfg!(target_os = "linux");

/// Whether the C runtime's snapshot server is written for this system and processor.
pub const CAN_SNAPSHOT: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

/// What a built program is called in its folder of the build cache.
pub const EXECUTABLE_NAME: &str = if cfg!(windows) { "program.exe" } else { "program" };

/// Whether the commands `gcc` and `g++` start Clang.
pub const GCC_IS_CLANG: bool = IS_MACOS;

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// Linker flags for a stack of 512 MiB, on systems that fix its size in the executable.
pub const STACK_FLAGS: &[&str] = if cfg!(target_os = "macos") {
    &["-Wl,-stack_size,0x20000000"]
} else if cfg!(all(windows, target_pointer_width = "64")) {
    &["-Wl,--stack,536870912"]
} else {
    &[]
};

/// On Windows, a program would look for the C++ library on the PATH, where its compiler need not be.
pub const LINK_FLAGS: &[&str] = if IS_WINDOWS { &["-static"] } else { &[] };

/// Where contestants' tools put GCC on Windows, without adding it to the PATH. Each is an environment
/// variable for a folder, and a path below that. The newer compilers come first.
const COMPILER_FOLDERS: [(&str, &str); 10] = [
    ("SystemDrive", r"\msys64\ucrt64\bin"),
    ("SystemDrive", r"\msys64\mingw64\bin"),
    ("ProgramFiles", r"\RedPanda-Cpp\mingw64\bin"),
    ("ProgramFiles(x86)", r"\RedPanda-Cpp\mingw32\bin"),
    ("ProgramFiles", r"\CodeBlocks\MinGW\bin"),
    ("ProgramFiles(x86)", r"\Embarcadero\Dev-Cpp\TDM-GCC-64\bin"),
    ("ProgramFiles(x86)", r"\Dev-Cpp\MinGW64\bin"),
    ("ProgramFiles", r"\Dev-Cpp\MinGW64\bin"),
    ("SystemDrive", r"\mingw64\bin"),
    ("SystemDrive", r"\MinGW\bin"),
];

/// The compiler of this name, such as `g++`, in one of its usual places outside the PATH.
pub fn installed_compiler(name: &str) -> Option<String> {
    let path_of = |(variable, folder): &(&str, &str)| {
        Some(format!(
            r"{}{folder}\{name}.exe",
            std::env::var(variable).ok().filter(|_| IS_WINDOWS)?
        ))
    };
    COMPILER_FOLDERS.iter().filter_map(path_of).find(|path| Path::new(path).is_file())
}

/// Whether the file was installed with the system or a compiler, and so is not edited in place.
pub fn is_system_file(path: &Path) -> bool {
    let is_of_mingw = |part: &OsStr| part.as_encoded_bytes().ends_with(b"-w64-mingw32");
    path.starts_with("/usr") || (path.is_absolute() && path.iter().any(is_of_mingw))
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
pub fn is_executable(path: &Path) -> bool {
    let Some(extension) = path.extension() else { return false };
    ["exe", "bat", "cmd"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Fails if there is no such file.
#[cfg(unix)]
pub fn make_executable(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755))
}

/// Only fails if there is no such file, as a file's name decides whether it is executable.
#[cfg(not(unix))]
pub fn make_executable(path: &Path) -> io::Result<()> {
    path.metadata().map(drop)
}

/// A path as a compiler printed it, which on Unix need not be UTF-8.
#[cfg(unix)]
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    use std::os::unix::ffi::OsStrExt;
    OsStr::from_bytes(bytes).into()
}

#[cfg(not(unix))]
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    let utf8 = str::from_utf8(bytes).ok().map(str::to_owned);
    utf8.or_else(|| crate::text::code_page::decode(bytes)).unwrap_or_default().into()
}
