//! From a path to a program that can be started.

mod cache;
mod java;
mod language;
mod native;
mod others;
mod runtime;
mod sources;
mod workshop;

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cache::Cache;
use language::{Kind, Language};
pub use language::{LanguageSettings, Languages};
pub(super) use native::Flavor;
use native::Native;
pub(super) use runtime::ServerBuild;
use sources::Sources;
use workshop::Workshop;

use super::built::{Program, ProgramRole, Tier};
use super::error::{Context, ProgramError};
use super::file_names::InputNames;
use super::fresh::Launch;
use super::os;
use super::scratch::{Scratch, check_interrupt};

const EXECUTABLE: &str = if cfg!(windows) { "program.exe" } else { "program" };

/// How much of an executable is searched for the names of input files.
const SCANNED_BYTES: u64 = 4 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct BuildOptions {
    /// Run Python with PyPy.
    pub pypy: bool,
    /// Search with the sanitizers.
    pub sanitize: bool,
    /// Use this tier, if the program can have it, even where another is faster.
    pub executor: Option<Tier>,
}

/// What it takes to make a program's other builds, when they are first needed.
pub(super) enum Recipe {
    Native(Box<Native>),
    /// The plain build can also be started as a fork server.
    Served(ServerBuild),
    Rust(Option<ServerBuild>),
    PlainOnly,
}

impl Recipe {
    /// The fastest tier worth trying.
    pub fn best_tier(&self, flavor: Flavor) -> Tier {
        match self {
            _ if !super::fast::is_available() => Tier::Fresh,
            Recipe::Native(_) if runtime::Runtime::HAS_SNAPSHOT && flavor != Flavor::Sanitized => {
                Tier::Snapshot
            }
            Recipe::Native(_) | Recipe::Served(_) | Recipe::Rust(Some(_)) => Tier::Fork,
            Recipe::Rust(None) | Recipe::PlainOnly => Tier::Fresh,
        }
    }

    pub fn source_names(&self) -> &[String] {
        match self {
            Recipe::Native(native) => &native.source_names,
            _ => &[],
        }
    }
}

pub struct Toolchain {
    languages: Languages,
    options: BuildOptions,
    workshop: Arc<Workshop>,
}

impl Toolchain {
    /// The cache is in `$DUIPAI_CACHE`, or else in the user's cache folder.
    pub fn new(
        settings: &BTreeMap<String, LanguageSettings>,
        options: BuildOptions,
    ) -> Result<Toolchain, ProgramError> {
        let chosen = std::env::var_os("DUIPAI_CACHE").filter(|folder| !folder.is_empty());
        Toolchain::with_cache(settings, options, chosen.map(PathBuf::from).as_deref())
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
        let scratch = Scratch::shared()?;
        let usual = || Cache::open(&dirs::cache_dir()?.join("duipai")).ok();
        let cache = match cache {
            Some(folder) => Cache::open(folder)?,
            // A user without a home still gets to run, with a cache that lasts as long as we do.
            None => usual().map_or_else(|| Cache::open(scratch.path()), Ok)?,
        };
        Ok(Toolchain { languages, options, workshop: Arc::new(Workshop::new(cache, scratch)) })
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// Whether `path` is a source file, an executable, or a folder with sources or scripts in it.
    pub fn is_program(&self, path: &Path) -> bool {
        if !path.is_dir() {
            return path.is_file()
                && (self.languages().name_of(path).is_some() || is_runnable(path));
        }
        let mut files = fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.path());
        files.any(|file| {
            let is_script = file.ends_with("build") || file.ends_with("run");
            file.is_file() && (is_script || self.language_of(&file).is_some())
        })
    }

    /// Makes the plain build. The others are made when first needed.
    pub fn build(&self, path: &Path, role: ProgramRole) -> Result<Arc<Program>, ProgramError> {
        check_interrupt()?;
        let is_folder = path.metadata().at("read", path)?.is_dir();
        let (built, text) = if is_folder {
            self.build_folder(path)?
        } else if let Some(language) = self.language_of(path) {
            self.build_sources(language, Sources::file(path)?)?
        } else {
            self.adopt_executable(path)?
        };
        let names =
            if role == ProgramRole::Tool { InputNames::default() } else { InputNames::scan(&text) };
        Ok(Arc::new(Program::new(built, names, role, self.options, self.workshop.scratch.clone())))
    }

    fn language_of(&self, path: &Path) -> Option<&Language> {
        self.languages.iter().find(|language| language.owns(path))
    }

    fn build_folder(&self, path: &Path) -> Result<Built, ProgramError> {
        let mut sources = Sources::folder(path)?;
        if sources.has("build") || sources.has("run") {
            let launch = others::scripted(&self.workshop, &sources)?;
            return Ok(((launch, Recipe::PlainOnly), text_of(&sources)));
        }
        let is_used = |it: &&Language| sources.files.iter().any(|file| it.owns(&file.name));
        let used: Vec<_> = self.languages.iter().filter(is_used).collect();
        let language = match used.as_slice() {
            [] => return Err(sources.not_a_program("it has no source file or run script".into())),
            [only] => only,
            [cpp, c] if (cpp.kind, c.kind) == (Kind::Cpp, Kind::C) => cpp,
            [one, other, ..] => {
                let why = format!("it mixes {} and {}", one.name, other.name);
                return Err(sources.not_a_program(why));
            }
        };
        sources.files.retain(|file| self.language_of(&file.name).is_some());
        self.build_sources(language, sources)
    }

    fn build_sources(&self, language: &Language, sources: Sources) -> Result<Built, ProgramError> {
        let (workshop, text) = (&self.workshop, text_of(&sources));
        let built = match language.kind {
            Kind::C | Kind::Cpp => {
                let native = Native::new(workshop, language, sources)?;
                (native.executable(Flavor::Plain)?, Recipe::Native(Box::new(native)))
            }
            Kind::Rust => {
                let c = self.languages.iter().find(|it| it.kind == Kind::C);
                others::rust(workshop, (language, c), &sources)?
            }
            Kind::Python => others::python(workshop, language, &sources)?,
            Kind::Java => (java::build(workshop, language, &sources)?, Recipe::PlainOnly),
            Kind::Custom => (others::custom(workshop, language, &sources)?, Recipe::PlainOnly),
        };
        Ok((built, text))
    }

    fn adopt_executable(&self, path: &Path) -> Result<Built, ProgramError> {
        if !os::is_executable(path) {
            let known = self.languages.iter().filter_map(|language| language.extensions.first());
            let known = known.map(|it| format!(".{it}")).collect::<Vec<_>>().join(", ");
            let why = format!("it is not executable, and its extension is not one of {known}");
            return Err(ProgramError::NotAProgram { path: path.to_owned(), why });
        }
        let launch = Launch::new(std::path::absolute(path).at("read", path)?);
        Ok(((launch, Recipe::PlainOnly), start_of(path, SCANNED_BYTES)))
    }
}

/// The plain build, the recipe for the others, and text to search for file names.
type Built = ((Launch, Recipe), Vec<u8>);

fn text_of(sources: &Sources) -> Vec<u8> {
    sources.files.iter().flat_map(|file| &file.text).copied().collect()
}

/// On some file systems every file is executable, so look at how it starts too.
fn is_runnable(path: &Path) -> bool {
    let magic: [&[u8]; 5] = [b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    os::is_executable(path) && magic.iter().any(|magic| start_of(path, 4).starts_with(magic))
}

fn start_of(path: &Path, count: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = fs::File::open(path).and_then(|file| file.take(count).read_to_end(&mut bytes));
    bytes
}
