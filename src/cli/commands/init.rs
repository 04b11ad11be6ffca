//! `init`: a problem folder, made of the samples and programs that are there and of templates for the
//! rest. No existing file is ever changed.

use std::fs;
use std::path::Path;

use super::drafts::{self, SPEC_FILE};
use crate::cli::error::CliError;
use crate::cli::output;
use crate::error::Error;
use crate::files;
use crate::formats::{self, CONFIG_FILE};
use crate::infer::samples;
use crate::results::Status;
use crate::text::printable_path;

const SOLUTION_FILE: &str = "solution.cpp";
const REFERENCE_FILE: &str = "brute.cpp";
const SPEC_TEMPLATE: &str = include_str!("template/input.spec");
/// The options that follow those which name the problem's files.
const CONFIG_TEMPLATE: &str = include_str!("template/duipai.toml");
/// A problem that runs as it is, for a folder that has nothing of its own.
const EXAMPLE_PROGRAMS: [(&str, &str); 2] = [
    (SOLUTION_FILE, include_str!("template/solution.cpp")),
    (REFERENCE_FILE, include_str!("template/brute.cpp")),
];

/// How the names of programs start that are a brute force, and those that solve nothing.
const REFERENCE_NAMES: [&str; 7] = ["brute", "bf", "slow", "naive", "baoli", "ref", "force"];
const TOOL_NAMES: [&str; 5] = ["gen", "check", "valid", "interact", "rand"];

/// The files that `duipai.toml` names, from the problem's folder.
#[derive(Default)]
struct FolderContents {
    spec: Option<String>,
    solutions: Vec<String>,
    reference: Option<String>,
    samples: Option<&'static str>,
}

pub(in crate::cli) fn init(folder: &Path) -> Result<Status, Error> {
    let config = files::join(folder, CONFIG_FILE);
    if config.exists() {
        return Err(CliError::AlreadyExists(config).into());
    }
    fs::create_dir_all(folder).map_err(files::cannot("create", folder))?;
    let samples = samples::find(folder)?;
    let mut contents = FolderContents::of(folder)?;
    contents.samples = samples.as_ref().map(|samples| samples.folder);

    let mut next_step = format!("Describe your input in {SPEC_FILE}");
    let mut spec = SPEC_TEMPLATE.to_owned();
    if let (Some(samples), None) = (&samples, &contents.spec) {
        match drafts::draft_of(&samples.files, samples::find_statement(folder).as_deref()) {
            Ok(draft) => {
                spec = draft.text;
                next_step =
                    format!("{SPEC_FILE} is a draft from the samples. Check its marked lines");
            }
            Err(error) => output::remark("warning", &error.to_string()),
        }
    }
    write_unless_there(folder, contents.spec.get_or_insert_with(|| SPEC_FILE.to_owned()), &spec)?;

    let mut programs = contents.solutions.iter().chain(&contents.reference);
    if samples.is_none() && programs.all(|name| name == SOLUTION_FILE || name == REFERENCE_FILE) {
        for (name, text) in EXAMPLE_PROGRAMS {
            write_unless_there(folder, name, text)?;
        }
        contents.solutions = vec![SOLUTION_FILE.to_owned()];
        contents.reference = Some(REFERENCE_FILE.to_owned());
        next_step += ", put in your programs";
    } else if contents.solutions.is_empty() || contents.reference.is_none() {
        next_step += &format!(", name your solution and your brute force in {CONFIG_FILE}");
    }
    write_unless_there(folder, CONFIG_FILE, &contents.config())?;
    output::print(format!("{next_step}, then: duipai run\n"))?;
    Ok(Status::Passed)
}

fn write_unless_there(folder: &Path, name: &str, text: &str) -> Result<(), Error> {
    let path = files::join(folder, name);
    if path.exists() {
        return output::print(format!("kept  {}\n", printable_path(&path)));
    }
    drafts::write_new(&path, text)?;
    output::print(format!("wrote {}\n", printable_path(&path)))
}

impl FolderContents {
    fn of(folder: &Path) -> Result<Self, Error> {
        let mut contents = Self::default();
        for path in files::list(folder)? {
            let Some(name) = path.file_name().and_then(|name| name.to_str()) else { continue };
            let starts_with_any =
                |starts: &[&str]| starts.iter().any(|it| name.to_lowercase().starts_with(it));
            if files::has_extension(&path, "spec") && (contents.spec.is_none() || name == SPEC_FILE)
            {
                contents.spec = Some(name.to_owned());
            } else if !path.is_file()
                || !formats::is_source_file(&path)
                || starts_with_any(&TOOL_NAMES)
            {
                continue;
            } else if starts_with_any(&REFERENCE_NAMES) && contents.reference.is_none() {
                contents.reference = Some(name.to_owned());
            } else {
                contents.solutions.push(name.to_owned());
            }
        }
        Ok(contents)
    }

    fn config(&self) -> String {
        let value = |name: &str| toml::Value::from(name).to_string();
        let solutions: Vec<_> = self.solutions.iter().map(|name| value(name)).collect();
        let mut lines = vec![
            format!("spec = {}", value(self.spec.as_deref().unwrap_or(SPEC_FILE))),
            format!("solutions = [{}]   # files, or folders of them", solutions.join(", ")),
        ];
        lines.push(match &self.reference {
            Some(reference) => format!("reference = {}", value(reference)),
            None => format!("# reference = {}", value(REFERENCE_FILE)),
        });
        lines.push(match self.samples {
            Some(samples) => format!("tests = [{}]", value(samples)),
            None => "# tests = [\"samples\"]          # NAME.in with NAME.ans or NAME.out, run with the corpus".to_owned(),
        });
        lines.join("\n") + "\n" + CONFIG_TEMPLATE
    }
}
