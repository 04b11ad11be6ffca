//! What building a program gives: its plain build, and the means to make its other builds.

use super::c_family::CFamilyProgram;
use super::jvm::JvmProgram;
use super::python::PythonProgram;
use super::server::{ServerBuild, ServerKind};
use crate::program::executor::Executor;
use crate::program::flavor::Flavor;
use crate::program::launch::Launch;
use crate::program::os;

pub struct PlainBuild {
    pub launch: Launch,
    pub recipe: BuildRecipe,
    /// Its source, or the start of its executable, in which to look for the names of input files.
    pub text: Vec<u8>,
}

/// What it takes to make a program's other builds, when they are first needed.
pub enum BuildRecipe {
    /// C or C++, which has every flavor, each with or without a server.
    CFamily(Box<CFamilyProgram>),
    Python(Box<PythonProgram>),
    /// Java or Kotlin.
    Jvm(Box<JvmProgram>),
    /// Rust, with its server if the C runtime could be linked in.
    Rust(Option<ServerBuild>),
    PlainOnly,
}

impl BuildRecipe {
    /// The fastest executor worth trying.
    pub fn best_executor(&self, flavor: Flavor) -> Executor {
        match self {
            Self::CFamily(_) if os::IS_WINDOWS && flavor != Flavor::Sanitized => Executor::Reload,
            _ if !os::can_fork() => Executor::Fresh,
            Self::CFamily(_) | Self::Python(_) => ServerKind::best_for(flavor).executor(),
            Self::Rust(Some(server)) => server.kind.executor(),
            Self::Jvm(_) if os::HAS_JVM_SERVER => Executor::Jvm,
            Self::Jvm(_) | Self::Rust(None) | Self::PlainOnly => Executor::Fresh,
        }
    }

    /// The file names that a sanitizer's report may point to.
    pub fn source_names(&self) -> &[String] {
        match self {
            Self::CFamily(program) => &program.source_names,
            _ => &[],
        }
    }
}
