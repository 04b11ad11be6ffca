//! Python. Building only checks the syntax, so that a mistake there is a compile error.

use std::sync::Arc;

use tracing::debug;

use super::context::BuildContext;
use super::language::Language;
use super::server::{ServerBuild, runtime_folder, snapshot_library};
use super::sources::Sources;
use crate::program::error::ProgramError;
use crate::program::launch::Launch;
use crate::program::os;

const SYNTAX_CHECK: &str = "\
import sys, tokenize, traceback
try:
    compile(tokenize.open(sys.argv[1]).read(), sys.argv[1], 'exec')
except (SyntaxError, ValueError) as error:
    sys.exit(''.join(traceback.format_exception_only(type(error), error)))";

/// What it takes to make the server of a Python program.
pub struct PythonProgram {
    context: Arc<BuildContext>,
    server: Launch,
    c: Option<Language>,
}

impl PythonProgram {
    /// It has no snapshot unless there is a C compiler.
    pub fn server(&self) -> ServerBuild {
        let library = self.c.as_ref().filter(|_| os::CAN_SNAPSHOT).and_then(|c| {
            let compiler = self.context.find_tool(&c.compiler, c);
            let library = compiler.and_then(|compiler| snapshot_library(&self.context, &compiler));
            library.inspect_err(|error| debug!("Python has no snapshot: {error}")).ok()
        });
        ServerBuild::python(self.server.clone(), library)
    }
}

/// Returns the plain build too. The script is run from where it is, so that it can import the files
/// beside it.
pub fn build(
    context: &Arc<BuildContext>,
    language: &Language,
    c: Option<&Language>,
    sources: &Sources,
) -> Result<(Launch, PythonProgram), ProgramError> {
    let interpreter = context.find_tool(&language.interpreter, language)?;
    let main = sources.main()?;
    let script = sources.folder.join(&main.name);
    // `-B` keeps `__pycache__` out of the user's folder.
    let python = interpreter.launch.clone().args(language.flags_or(&[])).arg("-B");
    // The entry stays empty. It only records that this text has passed the check.
    context.cache.find_or_make(&interpreter.cache_key("python").bytes(&main.text), |folder| {
        let check = python.clone().args(["-c", SYNTAX_CHECK]).arg(&script);
        context.compile(check, folder, &sources.path)
    })?;
    let server = python.clone().arg(runtime_folder(context)?.join("python_server.py")).arg(&script);
    Ok((python.arg(script), PythonProgram { context: context.clone(), server, c: c.cloned() }))
}
