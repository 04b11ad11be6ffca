//! What Java and Kotlin share: the command that runs a program, and its warm JVM.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::context::BuildContext;
use super::language::Language;
use super::server::{RUNTIME_NAME, ServerBuild, runtime_folder};
use crate::program::bytes::MIB;
use crate::program::error::ProgramError;
use crate::program::launch::Launch;

/// What the virtual machine needs beside its heap. Tuned by hand; not critical.
const MEMORY_BESIDE_HEAP: u64 = 256 * MIB;
const RUN_FLAGS: [&str; 6] = [
    "-Xmx{memory}m",
    "-Xss256m",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Dfile.encoding=UTF-8",
    "-DONLINE_JUDGE=true",
];
const SERVER_FLAGS: [&str; 3] = [
    // The optimizing compiler would take more time than it saves on classes that last for one case.
    "-XX:TieredStopAtLevel=1",
    // The server needs a field of `java.io` to reach its socket. Java 8 does not know the option.
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "-XX:+IgnoreUnrecognizedVMOptions",
];
const SERVER_FILES: [&str; 2] = ["JvmServer.java", "ProgramClasses.java"];

/// Where a program's classes are.
pub enum Classes {
    Folder {
        path: PathBuf,
        main_class: String,
    },
    /// It names its main class, and holds the library of its language too.
    Archive(PathBuf),
}

pub struct JvmProgram {
    context: Arc<BuildContext>,
    /// The JVM, with its options.
    machine: Launch,
    classes: Classes,
    /// Its compiler builds the server.
    java: Option<Language>,
}

impl JvmProgram {
    pub fn new(
        context: &Arc<BuildContext>,
        language: &Language,
        java: Option<&Language>,
        classes: Classes,
    ) -> Result<JvmProgram, ProgramError> {
        let machine = context.find_tool(&language.interpreter, language)?.launch;
        // The user's own options come later, and so win.
        let machine = Launch::new(&machine.executable).args(RUN_FLAGS).args(machine.args);
        let machine = Launch { extra_memory: MEMORY_BESIDE_HEAP, ..machine };
        Ok(JvmProgram { context: context.clone(), machine, classes, java: java.cloned() })
    }

    pub fn launch(&self) -> Launch {
        let machine = self.machine.clone();
        match &self.classes {
            Classes::Folder { path, main_class } => machine.arg("-cp").arg(path).arg(main_class),
            Classes::Archive(path) => machine.arg("-jar").arg(path),
        }
    }

    /// `None` if the user's settings have left no Java compiler.
    pub fn server(&self) -> Result<Option<ServerBuild>, ProgramError> {
        let Some(java) = &self.java else { return Ok(None) };
        let mut class_path = OsString::from(self.compile_server(java)?);
        let arguments: Vec<OsString> = match &self.classes {
            Classes::Folder { path, main_class } => vec![path.into(), main_class.into()],
            Classes::Archive(path) => {
                class_path.extend([":".as_ref(), path.as_os_str()]);
                vec![path.into()]
            }
        };
        let server = self.machine.clone().args(SERVER_FLAGS).arg("-cp").arg(class_path);
        Ok(Some(ServerBuild::jvm(server.arg("duipai.JvmServer").args(arguments))))
    }

    fn compile_server(&self, java: &Language) -> Result<PathBuf, ProgramError> {
        let compiler = self.context.find_tool(&java.compiler, java)?;
        let sources = runtime_folder(&self.context)?;
        let step = compiler.launch.clone().args(["-J-XX:-UsePerfData", "-nowarn", "-d", "."]);
        let step = step.args(SERVER_FILES.map(|file| sources.join(file)));
        let key = compiler.cache_key("jvm server").words(&step.args);
        let compile = |folder: &Path| self.context.compile(step, folder, Path::new(RUNTIME_NAME));
        self.context.cache.find_or_make(&key, compile)
    }
}
