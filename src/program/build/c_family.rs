//! C and C++. Objects and executables are cached apart, so one compile serves several links.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use tracing::debug;

use super::abilities::{Ability, FILLING_FLAG, SANITIZING_FLAG, TRACING_FLAG};
use super::cache::CacheKey;
use super::context::{BuildContext, InstalledTool};
use super::dependencies::read_dependencies;
use super::header::{StandardHeader, stand_in_folder};
use super::language::{Language, LanguageKind, strings};
use super::server::{
    ServerBuild, ServerKind, reload_link_args, reload_server, runtime_link_args, tracer_object,
};
use super::sources::{SourceFile, Sources};
use super::standard::{
    C_STANDARDS, CPP_STANDARDS, FlagProbe, OLD_CPP_STANDARDS, OPTIMIZATION_FLAG,
};
use crate::program::bytes::contains;
use crate::program::error::ProgramError;
use crate::program::flavor::Flavor;
use crate::program::launch::Launch;
use crate::program::os;

/// glibc fills each freed block with this byte, 0xa5, and each new one with its complement, 0x5a.
const HEAP_FILLING_BYTE: &str = "165";

const SANITIZER_FLAGS: &[&str] = &[
    "-O1",
    "-g1",
    "-fno-omit-frame-pointer",
    SANITIZING_FLAG,
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
];
const ASAN_OPTIONS: &str = "detect_leaks=0:handle_abort=1:print_legend=0:quarantine_size_mb=32:\
                            alloc_dealloc_mismatch=0:detect_stack_use_after_return=0";

/// The variables by which a compiler finds other headers or libraries.
const SEARCH_PATHS: [&str; 4] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"];

/// Under the name that older compilers know it by too.
const CPP23_STANDARD: &str = "-std=gnu++2b";

const OBJECT_NAME: &str = "object.o";

/// A program whose plain build has been compiled, and whose other builds can be made on request.
#[derive(Clone)]
pub struct CFamilyProgram {
    context: Arc<BuildContext>,
    compiler: InstalledTool,
    language: LanguageKind,
    /// Ours for the standard that it compiles in, unless the settings have `flags`.
    default_flags: Vec<String>,
    /// They follow ours, and so override them.
    user_flags: Vec<String>,
    /// False where a precompiled header is unlikely to be used again, and so is not worth making.
    may_precompile: bool,
    sources: Sources,
    plain_objects: Vec<PathBuf>,
    /// If there is one, every build is compiled to call it.
    tracer: Option<OsString>,
    /// The file names that a sanitizer's report may point to.
    pub source_names: Vec<String>,
}

impl CFamilyProgram {
    /// Compiles the objects of the plain build.
    pub fn compile(
        context: &Arc<BuildContext>,
        language: &Language,
        sources: Sources,
        search: Flavor,
    ) -> Result<CFamilyProgram, ProgramError> {
        let is_cpp = language.kind == LanguageKind::Cpp;
        let mut program = CFamilyProgram {
            context: context.clone(),
            compiler: context.find_tool(&language.compiler, language)?,
            language: language.kind,
            default_flags: Vec::new(),
            user_flags: user_flags(language),
            may_precompile: is_cpp,
            source_names: source_names(&sources),
            sources,
            plain_objects: Vec::new(),
            tracer: None,
        };
        program.plain_objects = if language.flags.is_some() {
            program.compile_plain_beside(search)?
        } else if is_cpp {
            match program.compile_in_either_standard(search) {
                Err(error) if language.tries_cpp23 => {
                    program.use_standard(CPP23_STANDARD);
                    program.compile_objects(Flavor::Plain).map_err(|_| error)?
                }
                result => result?,
            }
        } else {
            program.use_standard(program.probe().first_known(C_STANDARDS)?);
            program.compile_plain_beside(search)?
        };
        Ok(program)
    }

    /// The same program, compiled so that each run leaves a trace; see `runtime/trace.c`.
    pub fn traced(&self) -> Result<CFamilyProgram, ProgramError> {
        self.probe().require(Ability::Coverage)?;
        let tracer = Some(tracer_object(&self.context, &self.compiler)?);
        let mut traced = CFamilyProgram { tracer, ..self.clone() };
        self.check_unchanged()?;
        traced.plain_objects = traced.compile_objects(Flavor::Plain)?;
        Ok(traced)
    }

    pub fn executable(&self, flavor: Flavor) -> Result<Launch, ProgramError> {
        self.link(flavor, &[], os::EXECUTABLE_NAME)
    }

    /// Whether the user has yet to be told that the compiler lacks this.
    pub fn is_first_mention(&self, ability: Ability) -> bool {
        self.probe().is_first_mention(ability)
    }

    /// The program joined with our runtime. The static link that has the snapshot server is tried
    /// even for a program that will be forked, as a static program forks faster.
    pub fn server(&self, flavor: Flavor) -> Result<ServerBuild, ProgramError> {
        if ServerKind::best_for(flavor) == ServerKind::Reload {
            let runtime = reload_link_args(&self.context, &self.compiler)?;
            let library = self.link(flavor, &runtime, "program.dll")?.executable;
            return Ok(ServerBuild::reload(reload_server(&self.context, &self.compiler)?, library));
        }
        if ServerKind::best_for(flavor) == ServerKind::Snapshot {
            match self.link_server(flavor, ServerKind::Snapshot) {
                Ok(server) => return Ok(server),
                Err(error) => debug!("the static link with the runtime failed: {error}"),
            }
        }
        self.link_server(flavor, ServerKind::Fork)
    }

    fn link_server(&self, flavor: Flavor, kind: ServerKind) -> Result<ServerBuild, ProgramError> {
        let runtime = runtime_link_args(&self.context, &self.compiler, kind, self.language)?;
        Ok(ServerBuild::native(self.link(flavor, &runtime, os::EXECUTABLE_NAME)?, kind))
    }

    fn link(
        &self,
        flavor: Flavor,
        runtime: &[OsString],
        name: &str,
    ) -> Result<Launch, ProgramError> {
        let step = self.compiler.launch.clone();
        // Apple's linker knows no priorities, and runs constructors in the order of their files.
        let step = match os::IS_MACOS {
            true => step.args(runtime).args(self.objects(flavor)?),
            false => step.args(self.objects(flavor)?).args(runtime),
        };
        let step = step.args(&self.tracer);
        let step = step.args(self.flags(flavor)).args(os::STACK_FLAGS).arg("-lm");
        let key = self.cache_key("link").words(&step.args);
        let entry = self.context.cache.find_or_make(&key, |folder| {
            let step = step.arg("-o").arg(folder.join(name));
            self.context.compile(step, &self.sources.folder, &self.sources.path)
        })?;
        let launch = Launch::new(entry.join(name));
        Ok(match flavor {
            Flavor::Plain => launch,
            Flavor::Filled => launch.env("MALLOC_PERTURB_", HEAP_FILLING_BYTE),
            Flavor::Sanitized => {
                launch.env("ASAN_OPTIONS", ASAN_OPTIONS).env("UBSAN_OPTIONS", "print_stacktrace=1")
            }
        })
    }

    fn objects(&self, flavor: Flavor) -> Result<Vec<PathBuf>, ProgramError> {
        if flavor == Flavor::Plain {
            return Ok(self.plain_objects.clone());
        }
        let is_filled = flavor == Flavor::Filled;
        self.probe().require(if is_filled { Ability::Filling } else { Ability::Sanitizers })?;
        // The user may edit the source at any time, and all builds must be of the same program.
        self.check_unchanged()?;
        let objects = self.compile_objects(flavor)?;
        self.check_unchanged()?;
        Ok(objects)
    }

    fn check_unchanged(&self) -> Result<(), ProgramError> {
        if self.cached_plain_objects().as_ref() == Some(&self.plain_objects) {
            return Ok(());
        }
        Err(ProgramError::Compile {
            path: self.sources.path.clone(),
            message: "the source has changed since it was first built".to_owned(),
        })
    }

    /// Falls back to the older standard of C++, but reports the errors of the newer.
    fn compile_in_either_standard(&mut self, search: Flavor) -> Result<Vec<PathBuf>, ProgramError> {
        let newer = self.probe().first_known(CPP_STANDARDS)?;
        self.use_standard(newer);
        if let Some(objects) = self.cached_plain_objects() {
            return Ok(objects);
        }
        // Looking for both first saves old code from failing to compile again on every run.
        let older = self.probe().first_known(OLD_CPP_STANDARDS)?;
        self.use_standard(older);
        if let Some(objects) = self.cached_plain_objects() {
            self.may_precompile = false;
            return Ok(objects);
        }
        self.use_standard(newer);
        let newer_error = match self.compile_plain_beside(search) {
            Ok(objects) => return Ok(objects),
            Err(error) => error,
        };
        self.use_standard(older);
        self.may_precompile = false;
        self.compile_objects(Flavor::Plain).map_err(|_| newer_error)
    }

    /// Returns the plain objects. The filled ones are only put in the cache, if they will be needed.
    fn compile_plain_beside(&self, search: Flavor) -> Result<Vec<PathBuf>, ProgramError> {
        thread::scope(|scope| {
            if search == Flavor::Filled && self.probe().require(Ability::Filling).is_ok() {
                // If this fails, it is tried again when it is needed, and the error is reported then.
                let _ = thread::Builder::new().spawn_scoped(scope, || self.compile_objects(search));
            }
            self.compile_objects(Flavor::Plain)
        })
    }

    fn use_standard(&mut self, standard: &str) {
        self.default_flags = strings(&[OPTIMIZATION_FLAG, standard]);
    }

    fn probe(&self) -> FlagProbe<'_> {
        FlagProbe { context: &self.context, compiler: &self.compiler, language: self.language }
    }

    /// The plain objects for the files as they are now, if the cache has them all.
    fn cached_plain_objects(&self) -> Option<Vec<PathBuf>> {
        let find = |source| {
            let key = self.object_key(source, Flavor::Plain);
            let entry = self.context.cache.find_tracked(&key, &self.sources.folder)?;
            Some(entry.join(OBJECT_NAME))
        };
        self.sources.files.iter().map(find).collect()
    }

    fn compile_objects(&self, flavor: Flavor) -> Result<Vec<PathBuf>, ProgramError> {
        self.sources.files.iter().map(|source| self.compile_object(source, flavor)).collect()
    }

    fn compile_object(&self, source: &SourceFile, flavor: Flavor) -> Result<PathBuf, ProgramError> {
        let key = self.object_key(source, flavor);
        let source_folder = &self.sources.folder;
        let entry = self.context.cache.find_or_make_tracked(&key, source_folder, |folder| {
            let mut step = self.compiler.launch.clone();
            if let Some(header) = StandardHeader::of(&source.text)
                && let Some(precompiled) = self.precompiled(&header, flavor)
            {
                step = header.use_in(step, &precompiled);
            }
            if self.compiler.is_clang() {
                step = step.arg("-idirafter").arg(stand_in_folder(&self.context)?);
            }
            let language = if self.language == LanguageKind::C { "c" } else { "c++" };
            let dependency_file = folder.join("object.d");
            step = step.args(self.object_flags(flavor)).args(["-idirafter", "."]);
            step = step.args(["-MD", "-MF"]).arg(&dependency_file);
            step = step.args(["-x", language, "-c"]).arg(source.argument());
            step = step.arg("-o").arg(folder.join(OBJECT_NAME));
            self.context.compile(step, source_folder, &self.sources.path)?;

            let mut inputs = read_dependencies(&dependency_file);
            // The precompiled header follows from the key, and is far too large to hash.
            inputs.retain(|input| input.extension().is_none_or(|extension| extension != "gch"));
            Ok(inputs)
        })?;
        Ok(entry.join(OBJECT_NAME))
    }

    fn flags(&self, flavor: Flavor) -> Vec<String> {
        let mut flags = strings(&["-DONLINE_JUDGE"]);
        if os::IS_WINDOWS {
            // Otherwise testlib's validators want CRLF, and our inputs have LF.
            flags.push("-DFOR_LINUX".to_owned());
        }
        flags.extend(strings(os::LINK_FLAGS));
        flags.extend_from_slice(&self.default_flags);
        flags.extend_from_slice(&self.user_flags);
        match flavor {
            Flavor::Plain => {}
            Flavor::Filled => flags.push(FILLING_FLAG.to_owned()),
            Flavor::Sanitized => {
                // AddressSanitizer cannot be linked statically.
                flags.retain(|flag| flag != "-static");
                flags.extend(strings(SANITIZER_FLAGS));
            }
        }
        flags
    }

    /// Tracing is no part of [`Self::flags`], so that it shares the plain precompiled header.
    fn object_flags(&self, flavor: Flavor) -> Vec<String> {
        let mut flags = self.flags(flavor);
        flags.extend(self.tracer.as_ref().map(|_| TRACING_FLAG.to_owned()));
        flags
    }

    fn cache_key(&self, kind: &'static str) -> CacheKey {
        let paths = SEARCH_PATHS.map(|name| std::env::var_os(name).unwrap_or_default());
        self.compiler.cache_key(kind).words(paths)
    }

    fn object_key(&self, source: &SourceFile, flavor: Flavor) -> CacheKey {
        // In another folder, `#include "x.h"` may mean a file that this build never saw.
        let mut lines = source.text.split(|&byte| byte == b'\n');
        let has_local_include =
            lines.any(|line| contains(line, b"include") && line.contains(&b'"'));
        let folders: &[&Path] = if has_local_include { &[&self.sources.folder] } else { &[] };
        let key = self.cache_key("object").words(self.object_flags(flavor)).words(folders);
        key.words([&source.name]).bytes(&source.text)
    }

    /// The folder that has the header precompiled, if that is worth making.
    fn precompiled(&self, header: &StandardHeader, flavor: Flavor) -> Option<PathBuf> {
        if !self.may_precompile || self.compiler.is_clang() {
            return None;
        }
        let cache = &self.context.cache;
        // Filling happens after parsing, so it can share the plain header.
        let flags = self.flags(if flavor == Flavor::Filled { Flavor::Plain } else { flavor });
        let key = header.add_to(self.cache_key("header").words(&flags));
        if flavor == Flavor::Sanitized && !self.are_sanitizers_needed_often(&key) {
            return cache.find(&key);
        }
        let precompile = |folder: &Path| {
            let step =
                header.precompiling_step(self.compiler.launch.clone().args(&flags), folder)?;
            thread::scope(|scope| {
                if flavor != Flavor::Sanitized
                    && thread::available_parallelism().is_ok_and(|it| it.get() > 1)
                {
                    let _ = thread::Builder::new().spawn_scoped(scope, || self.build_ahead());
                }
                self.context.compile(step, &self.sources.folder, &self.sources.path)
            })
        };
        cache.find_or_make(&key, precompile).ok()
    }

    /// Precompiling takes as long as several compiles, and one failure needs the sanitizers for no more
    /// than a solution and its reference. So it waits for a third program, or for the next command.
    fn are_sanitizers_needed_often(&self, header: &CacheKey) -> bool {
        static REQUESTS: AtomicUsize = AtomicUsize::new(0);
        let earlier_requests = REQUESTS.fetch_add(1, Ordering::Relaxed);
        let mark = header.clone().bytes(b"asked");
        let was_marked = self.context.cache.find(&mark).is_some();
        let _ = self.context.cache.find_or_make(&mark, |_| Ok(()));
        earlier_requests >= 2 || (earlier_requests == 0 && was_marked)
    }

    /// Uses the time in which every other compile waits for the header. Whatever fails here is tried
    /// again when it is needed.
    fn build_ahead(&self) {
        if os::IS_WINDOWS {
            let _ = reload_server(&self.context, &self.compiler);
            return;
        }
        let _ = runtime_link_args(
            &self.context,
            &self.compiler,
            ServerKind::best_for(Flavor::Plain),
            self.language,
        );
        let _ = CFamilyProgram { may_precompile: false, ..self.clone() }
            .compile_objects(Flavor::Sanitized);
    }
}

fn user_flags(language: &Language) -> Vec<String> {
    let mut flags = [language.environment_flags.clone(), language.flags_or(&[])].concat();
    let folders = language.include.iter().map(|it| os::path_for_compiler(it, Path::new(".")));
    flags.extend(folders.map(|folder| format!("-I{}", folder.display())));
    flags
}

/// The file names of the sources, and of the headers that they include in quotes.
fn source_names(sources: &Sources) -> Vec<String> {
    let mut names = Vec::new();
    for source in &sources.files {
        let text = String::from_utf8_lossy(&source.text);
        let includes = text.lines().filter(|line| line.trim_start().starts_with("#include"));
        let headers = includes.filter_map(|line| line.split('"').nth(1)).map(Path::new);
        for name in headers.chain([source.name.as_path()]).filter_map(Path::file_name) {
            names.push(name.to_string_lossy().into_owned());
        }
    }
    names
}
