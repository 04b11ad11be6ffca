//! The programs under `submissions/`, with what their folders and `submissions.yaml` claim.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::claims::{Claim, Grade, Rule};
use super::config::Version;
use super::glob::Glob;
use super::yaml::{self, Node};
use super::{Remarks, data, file_name, programs_in};
use crate::program::{ProgramRole, Toolchain};
use crate::tool::Tool;
use crate::{Error, corpus};

/// The format's codes for the built-in languages, with their file endings.
const LANGUAGES: [(&str, &[&str]); 5] = [
    ("c", &["c"]),
    ("cpp", &["cc", "cpp", "cxx", "c++", "C"]),
    ("python3", &["py", "py3"]),
    ("rust", &["rs"]),
    ("java", &["java"]),
];

#[derive(Clone, Default)]
pub(crate) struct Submission {
    /// Such as `accepted/a.cpp`.
    pub name: String,
    pub path: PathBuf,
    pub claim: Claim,
    pub(super) is_model: bool,
    language: Option<String>,
    entrypoint: Option<String>,
}

impl Submission {
    /// A user's own program, which is to be accepted.
    pub fn own(path: PathBuf) -> Self {
        let rule =
            Rule { permitted: vec![Grade::Accepted], sets_time_limit: false, ..Rule::default() };
        Self { name: path.display().to_string(), path, claim: Claim(vec![rule]), ..Self::default() }
    }

    /// The same program, named by the user as `path`.
    pub fn as_own(&self, path: PathBuf) -> Self {
        Self {
            language: self.language.clone(),
            entrypoint: self.entrypoint.clone(),
            ..Self::own(path)
        }
    }

    pub(super) fn build(&self, toolchain: &Toolchain, role: ProgramRole) -> Result<Tool, Error> {
        let name = self.path.display().to_string();
        let refuse = |why: &str| Err(Error::new(format!("{name}: {why}")));
        if self.claim.0.is_empty() {
            return refuse("its folder claims no verdict that is supported");
        }
        let start = match &self.entrypoint {
            Some(file) if self.path.is_dir() && file.ends_with(".py") => self.path.join(file),
            Some(_) if self.path.is_dir() => {
                return refuse("`entrypoint` is supported only for Python");
            }
            _ => self.path.clone(),
        };
        if let Some(language) = &self.language {
            let files =
                if start.is_dir() { data::files_below(&start)? } else { vec![start.clone()] };
            let ends_in =
                |ending: &str| files.iter().any(|file| file.extension() == Some(ending.as_ref()));
            let differs = |&(code, endings): &(&str, &[&str])| {
                (code == language) != endings.iter().any(|ending| ends_in(ending))
            };
            if LANGUAGES.iter().any(differs) {
                return refuse(&format!("`language: {language}` is not supported for these files"));
            }
        }
        if start.exists() && !is_runnable(toolchain, &start) {
            return refuse("its language is not supported; duipai.toml can add one");
        }
        Ok(Tool { name, ..Tool::build(toolchain, &start, role)? })
    }
}

/// Python 2 shares its file ending with Python 3, and is told by its first line.
pub(super) fn is_runnable(toolchain: &Toolchain, path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = std::fs::File::open(path).and_then(|file| file.take(100).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    let is_python2 =
        start.lines().next().is_some_and(|it| it.starts_with("#!") && it.contains("python2"));
    toolchain.is_program(path) && !(is_python2 && path.extension() == Some("py".as_ref()))
}

pub(super) fn read(
    root: &Path,
    version: Version,
    remarks: &mut Remarks,
) -> Result<Vec<Submission>, Error> {
    let (file, mut submissions) = (root.join("submissions.yaml"), Vec::new());
    for folder in corpus::entries(root)?.into_iter().filter(|path| *path != file) {
        if !folder.is_dir() {
            remarks.ignore(&folder, "a submission belongs in a folder such as accepted/");
            continue;
        }
        let folder_name = file_name(&folder);
        let claim = Claim(Rule::of_folder(&folder_name, version).into_iter().collect());
        submissions.extend(programs_in(&folder, remarks)?.into_iter().map(|path| Submission {
            name: format!("{folder_name}/{}", file_name(&path)),
            path,
            claim: claim.clone(),
            ..Submission::default()
        }));
    }
    if version == Version::Legacy && file.exists() {
        remarks.lack(&file, "the legacy format has no such file");
        return Ok(submissions);
    }
    yaml::read(&file, |pattern, entry| {
        let glob = Glob::new(pattern)?;
        let is_standard = Rule::of_folder(pattern, version).is_some();
        let mut matched = submissions.iter_mut().filter(|it| glob.covers(&it.name)).peekable();
        if matched.peek().is_none() && !is_standard {
            remarks.ignore(&file, format!("`{pattern}` matches no submission"));
        }
        matched.try_for_each(|submission| {
            let mut lack = |key: &str| remarks.lack(&file, format!("`{key}` is not supported"));
            describe(submission, entry, is_standard, &mut lack)
        })
    })?;
    Ok(submissions)
}

/// Applies one entry of `submissions.yaml`. One for a standard folder amends that folder's rule,
/// which is a submission's first; any other adds a rule.
fn describe(
    submission: &mut Submission,
    entry: &Node,
    is_standard: bool,
    lack: &mut dyn FnMut(&str),
) -> Result<(), String> {
    let rules = &mut submission.claim.0;
    let mut rule = rules.first().filter(|_| is_standard).cloned().unwrap_or_default();
    let mut is_claim = false;
    entry.each(|key, value| {
        match (key, value) {
            ("authors", _) => {}
            ("language", _) => submission.language = Some(value.text()?.to_owned()),
            ("entrypoint", _) => submission.entrypoint = Some(value.text()?.to_owned()),
            ("model_solution", _) => {
                submission.is_model = value.text()?.eq_ignore_ascii_case("true")
            }
            (_, Node::Map(_)) => {
                let mut rule = Rule { tests: Some(Glob::new(key)?), ..Rule::default() };
                value.each(|key, value| amend(&mut rule, key, value, lack))?;
                rules.push(rule);
            }
            _ => is_claim = amend(&mut rule, key, value, lack).map(|()| true)?,
        }
        Ok(())
    })?;
    match rules.first_mut() {
        Some(first) if is_standard => *first = rule,
        _ => rules.extend(is_claim.then_some(rule)),
    }
    Ok(())
}

fn amend(
    rule: &mut Rule,
    key: &str,
    value: &Node,
    lack: &mut dyn FnMut(&str),
) -> Result<(), String> {
    let grades = || value.words()?.iter().map(|code| Grade::parse(code)).collect::<Result<_, _>>();
    match key {
        "permitted" => rule.permitted = grades()?,
        "required" => rule.required = grades()?,
        "message" => rule.message = Some(value.text()?.to_owned()),
        "use_for_time_limit" => match &*value.text()?.to_lowercase() {
            "true" => {}
            "false" => rule.sets_time_limit = false,
            "lower" => rule.permitted.retain(|&grade| grade != Grade::Slow),
            "upper" => rule.required = vec![Grade::Slow],
            other => return Err(format!("`{other}` is not true, false, lower or upper")),
        },
        _ => lack(key),
    }
    Ok(())
}
