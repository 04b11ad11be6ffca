//! Turns paths into programs, all with the same languages, options and cache.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::build::{Language, LanguageSettings, Languages, ProgramBuilder};
use super::built::{BuildOptions, Program, ProgramRole};
use super::error::{IoContext, ProgramError, check_interrupt};
use super::launch::Launch;
use super::scratch::Scratch;

pub struct Toolchain {
    builder: ProgramBuilder,
    options: BuildOptions,
    scratch: Arc<Scratch>,
}

impl Toolchain {
    /// The cache is in `$DUIPAI_CACHE`, or else in the user's cache folder.
    pub fn new(
        settings: &BTreeMap<String, LanguageSettings>,
        options: BuildOptions,
    ) -> Result<Toolchain, ProgramError> {
        let chosen = std::env::var_os("DUIPAI_CACHE").filter(|folder| !folder.is_empty());
        Toolchain::with_cache(settings, options, chosen.as_deref().map(Path::new))
    }

    pub fn with_cache(
        settings: &BTreeMap<String, LanguageSettings>,
        options: BuildOptions,
        cache: Option<&Path>,
    ) -> Result<Toolchain, ProgramError> {
        let mut languages = Languages::new(settings)?;
        if options.pypy {
            languages.use_pypy();
        }
        for language in languages.c_family_mut() {
            language.tries_cpp23 = options.tries_cpp23;
            if options.is_offline {
                language.environment_flags.insert(0, "-UONLINE_JUDGE".to_owned());
            }
        }
        let scratch = Scratch::shared()?;
        let builder = ProgramBuilder::new(languages, cache, scratch.clone())?;
        Ok(Toolchain { builder, options, scratch })
    }

    pub fn languages(&self) -> &Languages {
        self.builder.languages()
    }

    pub(super) fn compiler(&self, language: &Language) -> Result<Launch, ProgramError> {
        self.builder.compiler(language)
    }

    /// An empty folder, which lasts as long as this does.
    pub fn temporary_folder(&self) -> Result<PathBuf, ProgramError> {
        let parent = self.scratch.path();
        let folder = tempfile::TempDir::with_prefix_in("files-", parent);
        Ok(folder.path_context("make a folder in", parent)?.keep())
    }

    /// Whether `path` is a source file, an executable, or a folder with sources or scripts in it.
    pub fn is_program(&self, path: &Path) -> bool {
        self.builder.is_program(path)
    }

    /// Makes the plain build. The others are made when first needed.
    pub fn build(&self, path: &Path, role: ProgramRole) -> Result<Arc<Program>, ProgramError> {
        check_interrupt()?;
        let plain = self.builder.build(path, self.options.c_search_flavor(role))?;
        Ok(Arc::new(Program::new(path, plain, role, self.options, self.scratch.clone())))
    }
}
