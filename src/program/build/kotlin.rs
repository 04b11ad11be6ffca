//! Kotlin, whatever the file is called.

use super::context::BuildContext;
use super::jvm::Classes;
use super::language::Language;
use super::sources::{SourceFile, Sources};
use crate::program::error::ProgramError;

const ARCHIVE_NAME: &str = "program.jar";

pub fn compile(
    context: &BuildContext,
    language: &Language,
    sources: &Sources,
) -> Result<Classes, ProgramError> {
    let compiler = context.find_tool(&language.compiler, language)?;
    let flags = language.flags_or(&[]);
    let key = sources.add_to(compiler.cache_key("kotlin").words(&flags));
    let entry = context.cache.find_or_make(&key, |folder| {
        sources.copy_to(folder)?;
        // Where the library is installed differs, so the archive gets a copy of it.
        let step = compiler.launch.args(["-nowarn", "-include-runtime", "-d", ARCHIVE_NAME]);
        let step = step.args(&flags).args(sources.files.iter().map(SourceFile::argument));
        context.compile(step, folder, &sources.path)
    })?;
    Ok(Classes::Archive(entry.join(ARCHIVE_NAME)))
}
