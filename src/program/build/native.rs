//! C and C++. Objects and executables are cached apart, so one compile serves several links.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::EXECUTABLE;
use super::cache::Key;
use super::language::{Kind, Language, strings};
use super::runtime::{Runtime, ServerBuild};
use super::sources::{Source, Sources};
use super::workshop::{Tool, Workshop, read_dependencies};
use crate::program::error::{Context, ProgramError};
use crate::program::fresh::Launch;
use crate::program::os;
use crate::program::run::{Limits, contains};

const C_FLAGS: &[&str] = &["-O2", "-std=gnu17"];
const CPP_FLAGS: &[&str] = &["-O2", "-std=gnu++20"];
/// For older code, such as `cin >> s + 1` or a global called `size`.
const OLD_CPP_FLAGS: &[&str] = &["-O2", "-std=gnu++14"];

const SANITIZER_FLAGS: &[&str] = &[
    "-O1",
    "-g1",
    "-fno-omit-frame-pointer",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",
];
const ASAN_OPTIONS: &str = "detect_leaks=0:handle_abort=1:print_legend=0:quarantine_size_mb=32:\
                            alloc_dealloc_mismatch=0:detect_stack_use_after_return=0";

/// The variables by which a compiler finds other headers or libraries.
const SEARCH_PATHS: [&str; 4] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavor {
    Plain,
    /// Uninitialised variables and heap blocks hold a pattern.
    Filled,
    Sanitized,
}

impl Flavor {
    pub fn limits(self, limits: Limits) -> Limits {
        if self == Flavor::Sanitized { limits.relaxed() } else { limits }
    }

    fn flags(self) -> &'static [&'static str] {
        match self {
            Flavor::Plain => &[],
            Flavor::Filled => &["-ftrivial-auto-var-init=pattern"],
            Flavor::Sanitized => SANITIZER_FLAGS,
        }
    }

    fn launch(self, executable: PathBuf) -> Launch {
        let launch = Launch::new(executable);
        match self {
            Flavor::Plain => launch,
            Flavor::Filled => launch.env("MALLOC_PERTURB_", "165"),
            Flavor::Sanitized => {
                launch.env("ASAN_OPTIONS", ASAN_OPTIONS).env("UBSAN_OPTIONS", "print_stacktrace=1")
            }
        }
    }
}

pub struct Native {
    workshop: Arc<Workshop>,
    compiler: Tool,
    kind: Kind,
    flags: Vec<String>,
    may_precompile: bool,
    sources: Sources,
    plain_objects: Vec<PathBuf>,
    /// The file names that a diagnostic may point to.
    pub source_names: Vec<String>,
}

impl Native {
    /// Compiles the plain build.
    pub fn new(
        workshop: &Arc<Workshop>,
        language: &Language,
        sources: Sources,
    ) -> Result<Native, ProgramError> {
        let kind = language.kind;
        let mut native = Native {
            workshop: workshop.clone(),
            compiler: workshop.tool(&language.compiler, language)?,
            kind,
            flags: language.flags_or(if kind == Kind::C { C_FLAGS } else { CPP_FLAGS }),
            may_precompile: kind == Kind::Cpp,
            source_names: source_names(&sources),
            sources,
            plain_objects: Vec::new(),
        };
        if kind == Kind::Cpp && language.flags.is_none() {
            native.plain_objects = native.compile_in_some_standard()?;
        } else {
            native.plain_objects = native.compile(Flavor::Plain)?;
        }
        Ok(native)
    }

    pub fn executable(&self, flavor: Flavor) -> Result<Launch, ProgramError> {
        self.link(flavor, &[])
    }

    /// The program joined with our runtime: static and with snapshots if that links, as forks of
    /// a static program are faster too.
    pub fn server(&self, flavor: Flavor) -> Result<ServerBuild, ProgramError> {
        let link = |snapshot| {
            let has_iostream = snapshot && self.kind == Kind::Cpp;
            let runtime = Runtime::build(&self.workshop, &self.compiler, snapshot, has_iostream)?;
            Ok(ServerBuild::native(self.link(flavor, &runtime.link_args)?, snapshot))
        };
        if Runtime::HAS_SNAPSHOT && flavor != Flavor::Sanitized {
            link(true).or_else(|_: ProgramError| link(false))
        } else {
            link(false)
        }
    }

    fn link(&self, flavor: Flavor, extra: &[OsString]) -> Result<Launch, ProgramError> {
        let mut link = self.compiler.launch.clone().args(self.objects(flavor)?).args(extra);
        link = link.args(self.flags(flavor)).args(os::STACK_FLAGS).args(["-lm"]);
        let key = self.key("link").words(&link.args);
        let entry = self.workshop.cache.entry(&key, |folder| {
            let link = link.args(["-o".into(), folder.join(EXECUTABLE)]);
            self.workshop.compile(link, &self.sources.folder, &self.sources.path)
        })?;
        Ok(flavor.launch(entry.join(EXECUTABLE)))
    }

    fn objects(&self, flavor: Flavor) -> Result<Vec<PathBuf>, ProgramError> {
        if flavor == Flavor::Plain {
            return Ok(self.plain_objects.clone());
        }
        // A later build must be of the same program as the plain one.
        let unchanged = || self.cached_objects().as_ref() == Some(&self.plain_objects);
        let objects = unchanged().then(|| self.compile(flavor)).transpose()?;
        objects.filter(|_| unchanged()).ok_or_else(|| ProgramError::Compile {
            path: self.sources.path.clone(),
            message: "the source has changed since it was first built".to_owned(),
        })
    }

    /// Falls back to the older standard, but reports the errors of the newer.
    fn compile_in_some_standard(&mut self) -> Result<Vec<PathBuf>, ProgramError> {
        let choose = |native: &mut Native, flags| {
            native.flags = strings(flags);
            native.may_precompile = flags == CPP_FLAGS;
        };
        for flags in [CPP_FLAGS, OLD_CPP_FLAGS] {
            choose(self, flags);
            if let Some(objects) = self.cached_objects() {
                return Ok(objects);
            }
        }
        choose(self, CPP_FLAGS);
        self.compile(Flavor::Plain).or_else(|error| {
            choose(self, OLD_CPP_FLAGS);
            self.compile(Flavor::Plain).map_err(|_| error)
        })
    }

    fn cached_objects(&self) -> Option<Vec<PathBuf>> {
        let find = |source| {
            let key = self.object_key(source, Flavor::Plain);
            Some(self.workshop.cache.find_tracked(&key, &self.sources.folder)?.join("object.o"))
        };
        self.sources.files.iter().map(find).collect()
    }

    fn compile(&self, flavor: Flavor) -> Result<Vec<PathBuf>, ProgramError> {
        self.sources.files.iter().map(|source| self.object(source, flavor)).collect()
    }

    fn object(&self, source: &Source, flavor: Flavor) -> Result<PathBuf, ProgramError> {
        let (key, base) = (self.object_key(source, flavor), &self.sources.folder);
        let entry = self.workshop.cache.tracked_entry(&key, base, |folder| {
            let mut compile = self.compiler.launch.clone();
            if let Some(headers) = self.precompiled_header(source, flavor) {
                compile = compile.args(["-I".into(), headers]);
            }
            let language = if self.kind == Kind::C { "c" } else { "c++" };
            let list = folder.join("object.d");
            compile = compile.args(self.flags(flavor)).args(["-idirafter", ".", "-MD", "-MF"]);
            compile = compile.args([&list]).args(["-x", language, "-c"]);
            compile = compile.args([source.argument(), "-o".into(), folder.join("object.o")]);
            self.workshop.compile(compile, base, &self.sources.path)?;
            let mut inputs = read_dependencies(&list);
            inputs.retain(|input| input.extension().is_none_or(|extension| extension != "gch"));
            Ok(inputs)
        })?;
        Ok(entry.join("object.o"))
    }

    fn flags(&self, flavor: Flavor) -> Vec<String> {
        let mut flags = [strings(&["-DONLINE_JUDGE"]), self.flags.clone()].concat();
        flags.retain(|flag| flavor != Flavor::Sanitized || flag != "-static");
        [flags, strings(flavor.flags())].concat()
    }

    fn key(&self, kind: &str) -> Key {
        let paths = SEARCH_PATHS.map(|name| std::env::var_os(name).unwrap_or_default());
        self.compiler.key(kind).words(paths)
    }

    fn object_key(&self, source: &Source, flavor: Flavor) -> Key {
        let key = self.key("object").words(self.flags(flavor));
        // In another folder, `#include "x.h"` may mean a file that this build never saw.
        let mut lines = source.text.split(|&byte| byte == b'\n');
        let is_local = lines.any(|line| contains(line, b"include") && line.contains(&b'"'));
        key.words(is_local.then_some(&self.sources.folder))
            .words([&source.name])
            .bytes(&source.text)
    }

    /// A folder in which GCC finds `bits/stdc++.h` precompiled, and uses it if that is safe.
    fn precompiled_header(&self, source: &Source, flavor: Flavor) -> Option<PathBuf> {
        let wanted = self.may_precompile && contains(&source.text, b"bits/stdc++.h");
        if !wanted || self.compiler.is_clang() {
            return None;
        }
        let cache = &self.workshop.cache;
        // Filling happens after parsing, so it can share the plain header.
        let flags = self.flags(if flavor == Flavor::Filled { Flavor::Plain } else { flavor });
        let key = self.key("header").words(&flags);
        // It costs several compiles, and a single diagnosis should not wait for that.
        let asked_before = key.clone().bytes(b"asked");
        if flavor == Flavor::Sanitized && cache.find(&asked_before).is_none() {
            return cache.entry(&asked_before, |_| Ok(())).ok().and(None);
        }
        cache.entry(&key, |folder| self.precompile(&flags, folder)).ok()
    }

    fn precompile(&self, flags: &[String], folder: &Path) -> Result<(), ProgramError> {
        let header = folder.join("all.h");
        let written = fs::write(&header, "#include <bits/stdc++.h>\n");
        written.and_then(|()| fs::create_dir(folder.join("bits"))).at("write to", folder)?;
        let compile = self.compiler.launch.clone().args(flags).args(["-x", "c++-header", "-c"]);
        let compile = compile.args([header, "-o".into(), folder.join("bits/stdc++.h.gch")]);
        self.workshop.compile(compile, &self.sources.folder, &self.sources.path)
    }
}

/// The file names of the sources, and of the headers that they include in quotes.
fn source_names(sources: &Sources) -> Vec<String> {
    let mut names = Vec::new();
    for source in &sources.files {
        let text = String::from_utf8_lossy(&source.text);
        let includes = text.lines().filter(|line| line.trim_start().starts_with("#include"));
        let headers = includes.filter_map(|line| line.split('"').nth(1)).map(Path::new);
        let paths = headers.chain([source.name.as_path()]);
        names.extend(paths.filter_map(Path::file_name).map(|it| it.to_string_lossy().into_owned()));
    }
    names
}
