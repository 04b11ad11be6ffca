//! Python. Building only checks the syntax, so that a mistake there is a compile error.

use super::context::BuildContext;
use super::language::Language;
use super::server::ServerBuild;
use super::sources::Sources;
use crate::program::error::ProgramError;
use crate::program::launch::Launch;

const SYNTAX_CHECK: &str = "\
import sys, tokenize, traceback
try:
    compile(tokenize.open(sys.argv[1]).read(), sys.argv[1], 'exec')
except (SyntaxError, ValueError) as error:
    sys.exit(''.join(traceback.format_exception_only(type(error), error)))";

/// Returns the plain build and the fork server. The script is run from where it is, so that it can
/// import the files beside it.
pub fn build(
    context: &BuildContext,
    language: &Language,
    sources: &Sources,
) -> Result<(Launch, ServerBuild), ProgramError> {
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
    let server = ServerBuild::python(context, python.clone(), &script)?;
    Ok((python.arg(script), server))
}
