//! Decides what kind of program a path is, and has that language's module build it.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::c_family::CFamilyProgram;
use super::cache::BuildCache;
use super::context::BuildContext;
use super::executable::looks_executable;
use super::jvm::JvmProgram;
use super::language::{Language, LanguageKind};
use super::languages::Languages;
use super::recipe::{BuildRecipe, PlainBuild};
use super::sources::Sources;
use super::{custom, java, kotlin, python, rust};
use crate::files::first_bytes;
use crate::program::bytes::MIB;
use crate::program::error::{IoContext, ProgramError};
use crate::program::flavor::Flavor;
use crate::program::launch::Launch;
use crate::program::os;
use crate::program::scratch::Scratch;

/// How much of an executable is searched for the names of input files.
const SCANNED_BYTES: u64 = 4 * MIB;

/// The extensions of scripts whose interpreters read UTF-16: PowerShell and VBScript.
const UTF16_SCRIPTS: [&str; 2] = ["ps1", "vbs"];

pub struct ProgramBuilder {
    languages: Languages,
    context: Arc<BuildContext>,
}

impl ProgramBuilder {
    /// Without a `cache_folder`, builds are kept in the user's own cache folder.
    pub fn new(
        languages: Languages,
        cache_folder: Option<&Path>,
        scratch: Arc<Scratch>,
    ) -> Result<ProgramBuilder, ProgramError> {
        let cache = match cache_folder {
            Some(folder) => BuildCache::open(folder)?,
            None => default_cache(&scratch)?,
        };
        Ok(ProgramBuilder { languages, context: Arc::new(BuildContext::new(cache, scratch)) })
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    pub fn compiler(&self, language: &Language) -> Result<Launch, ProgramError> {
        Ok(self.context.find_tool(&language.compiler, language)?.launch)
    }

    pub fn is_program(&self, path: &Path) -> bool {
        let is_source = |file: &Path| self.languages.name_of(file).is_some();
        if !path.is_dir() {
            return self.languages.is_program_file(path);
        }
        let Ok(entries) = fs::read_dir(path) else { return false };
        entries.flatten().map(|entry| entry.path()).any(|file| {
            let is_script = file.ends_with("build") || file.ends_with("run");
            file.is_file() && (is_script || is_source(&file))
        })
    }

    /// `search` is the other flavor that will be needed if the program is in C or C++.
    pub fn build(&self, path: &Path, search: Flavor) -> Result<PlainBuild, ProgramError> {
        if path.metadata().path_context("read", path)?.is_dir() {
            self.build_folder(path, search)
        } else if let Some(language) = self.languages.of_file(path) {
            self.build_sources(language, Sources::file(path)?, search)
        } else {
            self.use_executable(path)
        }
    }

    fn build_folder(&self, path: &Path, search: Flavor) -> Result<PlainBuild, ProgramError> {
        let mut sources = Sources::folder(path)?;
        if sources.has("build") || sources.has("run") {
            let launch = custom::build_with_scripts(&self.context, &sources)?;
            return Ok(PlainBuild { launch, recipe: BuildRecipe::PlainOnly, text: sources.text() });
        }
        let is_used =
            |language: &&Language| sources.files.iter().any(|file| language.matches(&file.name));
        let mut used: Vec<_> = self.languages.iter().filter(is_used).collect();
        // A stray script beside a program must not matter just because its interpreter is installed.
        let is_templated = |it: &&Language| matches!(it.kind, LanguageKind::Templated(_));
        if !used.iter().all(is_templated) {
            used.retain(|language| !is_templated(language));
        }
        let language = match used.as_slice() {
            [] => return Err(sources.not_a_program("it has no source file or run script".into())),
            [only] => only,
            // C files beside C++ files are compiled as C++.
            [cpp, c] if cpp.kind == LanguageKind::Cpp && c.kind == LanguageKind::C => cpp,
            [one, other, ..] => {
                let why = format!("it mixes {} and {}", one.name, other.name);
                return Err(sources.not_a_program(why));
            }
        };
        sources.files.retain(|file| used.iter().any(|language| language.matches(&file.name)));
        self.build_sources(language, sources, search)
    }

    /// A few compilers read UTF-16, so it is blamed only once the build has failed.
    fn build_sources(
        &self,
        language: &Language,
        sources: Sources,
        search: Flavor,
    ) -> Result<PlainBuild, ProgramError> {
        let Some(utf16_error) = sources.utf16_error() else {
            return self.build_in_language(language, sources, search);
        };
        // Such a language has no build that could fail.
        let is_only_run = language.kind != LanguageKind::Python && language.compiler.is_empty();
        let reads_utf16 = |extension: &String| UTF16_SCRIPTS.contains(&extension.as_str());
        if is_only_run && !language.extensions.iter().any(reads_utf16) {
            return Err(utf16_error);
        }
        match self.build_in_language(language, sources, search) {
            Err(ProgramError::Compile { .. }) => Err(utf16_error),
            result => result,
        }
    }

    fn build_in_language(
        &self,
        language: &Language,
        sources: Sources,
        search: Flavor,
    ) -> Result<PlainBuild, ProgramError> {
        let context = &self.context;
        let text = sources.text();
        let c = self.languages.of_kind(LanguageKind::C);
        let on_jvm = |classes| {
            let java = self.languages.of_kind(LanguageKind::Java);
            let program = JvmProgram::new(context, language, java, classes)?;
            Ok::<_, ProgramError>((program.launch(), BuildRecipe::Jvm(Box::new(program))))
        };
        let (launch, recipe) = match language.kind {
            LanguageKind::C | LanguageKind::Cpp => {
                let program = CFamilyProgram::compile(context, language, sources, search)?;
                (program.executable(Flavor::Plain)?, BuildRecipe::CFamily(Box::new(program)))
            }
            LanguageKind::Rust => {
                let (launch, server) = rust::build(context, language, c, &sources)?;
                (launch, BuildRecipe::Rust(server))
            }
            LanguageKind::Python => {
                let (launch, program) = python::build(context, language, c, &sources)?;
                (launch, BuildRecipe::Python(Box::new(program)))
            }
            LanguageKind::Java => on_jvm(java::compile(context, language, &sources)?)?,
            LanguageKind::Kotlin => on_jvm(kotlin::compile(context, language, &sources)?)?,
            LanguageKind::Templated(templates) => {
                let language = language.as_custom(templates);
                (custom::build(context, &language, &sources)?, BuildRecipe::PlainOnly)
            }
            LanguageKind::Custom => {
                (custom::build(context, language, &sources)?, BuildRecipe::PlainOnly)
            }
        };
        Ok(PlainBuild { launch, recipe, text })
    }

    fn use_executable(&self, path: &Path) -> Result<PlainBuild, ProgramError> {
        if let Some(language) = self.languages.missing_for(path)
            && !looks_executable(path)
        {
            let command = language.first_command().to_owned();
            return Err(ProgramError::MissingCompiler { command, language: language.name.clone() });
        }
        if !os::is_executable(path) {
            let extensions = self.languages.iter().filter_map(|known| known.extensions.first());
            let known: Vec<_> = extensions.map(|extension| format!(".{extension}")).collect();
            let known = known.join(", ");
            let why = format!(
                "it is not executable, and its extension is not one of {known}; a table \
                 [languages.NAME] in duipai.toml adds a language"
            );
            return Err(ProgramError::NotAProgram { path: path.to_owned(), why });
        }
        Ok(PlainBuild {
            launch: Launch::new(std::path::absolute(path).path_context("read", path)?),
            recipe: BuildRecipe::PlainOnly,
            text: first_bytes(path, SCANNED_BYTES),
        })
    }
}

/// A user without a home folder still gets to run, with a cache that lasts as long as the process.
fn default_cache(scratch: &Scratch) -> Result<BuildCache, ProgramError> {
    if let Some(folder) = dirs::cache_dir()
        && let Ok(cache) = BuildCache::open(&folder.join("duipai"))
    {
        return Ok(cache);
    }
    BuildCache::open(scratch.path())
}
