//! `init`: a problem folder, made of the samples and programs that are there and of templates for the
//! rest. No existing file is ever changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::drafts::{self, SPEC_FILE};
use super::templates::{self, Template};
use crate::cli::args::{InitArgs, TemplateLanguage};
use crate::cli::error::CliError;
use crate::cli::output;
use crate::error::Error;
use crate::files;
use crate::formats::{
    self, CONFIG_FILE, FolderContents, Options, SettingsFiles, SourcePurpose, TemplateKind,
    name_of_choice,
};
use crate::results::Status;
use crate::text::printable_path;

pub(in crate::cli) fn init(args: &InitArgs) -> Result<Status, Error> {
    let folder = &args.folder;
    let config = files::join(folder, CONFIG_FILE);
    if config.exists() && args.with.is_empty() {
        return Err(CliError::AlreadyExists(config).into());
    }
    fs::create_dir_all(folder).map_err(files::cannot("create", folder))?;
    let mut new = NewFolder {
        args,
        settings: SettingsFiles::find(Some(folder))?,
        contents: FolderContents::of(folder)?,
        programs: BTreeMap::new(),
    };
    for warning in &new.settings.warnings {
        output::remark("warning", &warning.to_string());
    }
    match Options::from_folder(folder)? {
        Some(options) => new.add_tools_beside(&options)?,
        None => new.write_all()?,
    }
    Ok(Status::Passed)
}

struct NewFolder<'a> {
    args: &'a InitArgs,
    settings: SettingsFiles,
    contents: FolderContents,
    /// The names of the programs that have been written.
    programs: BTreeMap<TemplateKind, String>,
}

impl NewFolder<'_> {
    /// The user's `duipai.toml` is not edited, so they are told what to add to it.
    fn add_tools_beside(&mut self, options: &Options) -> Result<(), Error> {
        self.write_tools()?;
        for (&kind, name) in &self.programs {
            let key = name_of_choice(kind);
            if options.written.get(&key).and_then(toml::Value::as_str) != Some(name) {
                output::print(format!(
                    "To use it, put in {CONFIG_FILE}: {key} = {}\n",
                    quoted(name)
                ))?;
            }
        }
        Ok(())
    }

    fn write_all(&mut self) -> Result<(), Error> {
        let folder = &self.args.folder;
        let samples = formats::find_samples(folder)?;
        let is_example = samples.files.is_empty() && self.has_only_example_programs();
        let mut next_steps = Vec::new();
        let spec = self.write_spec(&samples.files, &mut next_steps)?;
        self.write_solutions(is_example)?;
        self.write_tools()?;

        let needs_reference = !self.args.with.contains(&TemplateKind::Interactor);
        if self.programs.contains_key(&TemplateKind::Solution) {
            next_steps.push("put in your programs".to_owned());
        } else if self.names(TemplateKind::Solution).is_empty()
            || (needs_reference && self.names(TemplateKind::Reference).is_empty())
        {
            next_steps.push(format!("name your solution and your brute force in {CONFIG_FILE}"));
        }
        self.write_unless_there(CONFIG_FILE, self.config(&spec, &samples.as_tests).as_bytes())?;
        output::print(format!("{}, then: duipai run\n", next_steps.join(", ")))
    }

    fn has_only_example_programs(&self) -> bool {
        let is_examples = |kind| {
            let example = Template::built_in(kind, self.language()).file_name;
            self.names(kind).iter().all(|name| *name == example)
        };
        is_examples(TemplateKind::Solution) && is_examples(TemplateKind::Reference)
    }

    /// Returns its name.
    fn write_spec(
        &self,
        samples: &[PathBuf],
        next_steps: &mut Vec<String>,
    ) -> Result<String, Error> {
        let specs: Vec<_> = self.contents.specs.iter().map(|path| files::name_of(path)).collect();
        let existing = specs.iter().find(|&name| name == SPEC_FILE).or(specs.first());
        let name = existing.map_or(SPEC_FILE, String::as_str);
        let mut step = format!("Describe your input in {name}");
        let is_interactive = self.args.with.contains(&TemplateKind::Interactor);
        let mut text =
            if is_interactive { templates::INTERACTIVE_SPEC } else { templates::SPEC }.to_owned();
        if !samples.is_empty() && existing.is_none() {
            match drafts::draft_of(samples, formats::find_statement(&self.args.folder).as_deref()) {
                Ok(draft) => {
                    text = draft.text;
                    step =
                        format!("{SPEC_FILE} is a draft from the samples. Check its marked lines");
                }
                Err(error) => output::remark("warning", &error.to_string()),
            }
        }
        self.write_unless_there(name, text.as_bytes())?;
        next_steps.push(step);
        Ok(name.to_owned())
    }

    /// Our own solutions are only of use in a folder that is to hold the example.
    fn write_solutions(&mut self, is_example: bool) -> Result<(), Error> {
        use TemplateKind::{Interactor, Reference, Solution};
        if self.users_template(Solution)?.is_some() {
            for kind in [Solution, Reference] {
                if let (Some(template), []) = (self.users_template(kind)?, &self.names(kind)[..]) {
                    self.write_program(kind, template)?;
                }
            }
        } else if is_example && self.args.with.contains(&Interactor) {
            self.write_program(Solution, Template::interactive_solution(self.language()))?;
        } else if is_example {
            for kind in [Solution, Reference] {
                self.write_program(kind, Template::built_in(kind, self.language()))?;
            }
        }
        Ok(())
    }

    fn write_tools(&mut self) -> Result<(), Error> {
        for &kind in &self.args.with {
            let template = self.users_template(kind)?;
            let is_for_guessing = kind == TemplateKind::Generator
                && self.args.with.contains(&TemplateKind::Interactor);
            let template = match template {
                Some(own) => own,
                None if is_for_guessing => Template::interactive_generator(self.language()),
                None => Template::built_in(kind, self.language()),
            };
            self.write_program(kind, template)?;
        }
        Ok(())
    }

    fn language(&self) -> TemplateLanguage {
        self.args.language.unwrap_or(TemplateLanguage::Cpp)
    }

    /// `--language` asks for our own.
    fn users_template(&self, kind: TemplateKind) -> Result<Option<Template>, Error> {
        match self.args.language {
            Some(_) => Ok(None),
            None => Template::of_user(kind, &self.settings),
        }
    }

    fn write_program(&mut self, kind: TemplateKind, template: Template) -> Result<(), Error> {
        self.write_unless_there(&template.file_name, &template.text)?;
        self.programs.insert(kind, template.file_name);
        Ok(())
    }

    fn write_unless_there(&self, name: &str, text: &[u8]) -> Result<(), Error> {
        let path = files::join(&self.args.folder, name);
        if path.exists() {
            return output::print(format!("kept  {}\n", printable_path(&path)));
        }
        drafts::write_new(&path, text)?;
        output::print(format!("wrote {}\n", printable_path(&path)))
    }

    /// The program that has been written for this, or else those that were there.
    fn names(&self, kind: TemplateKind) -> Vec<String> {
        let purpose = match kind {
            TemplateKind::Solution => SourcePurpose::Solution,
            TemplateKind::Reference => SourcePurpose::Reference,
            TemplateKind::Checker => SourcePurpose::Checker,
            TemplateKind::Interactor => SourcePurpose::Interactor,
            TemplateKind::Generator => SourcePurpose::Generator,
        };
        match self.programs.get(&kind) {
            Some(written) => vec![written.clone()],
            None => self.contents.with(purpose).iter().map(|path| files::name_of(path)).collect(),
        }
    }

    fn config(&self, spec: &str, tests: &[PathBuf]) -> String {
        use TemplateKind::{Checker, Generator, Interactor, Reference, Solution};
        let list = |names: Vec<String>| toml::Value::from(names).to_string();
        let mut lines = vec![
            format!("spec = {}", quoted(spec)),
            format!("solutions = {}   # files, or folders of them", list(self.names(Solution))),
        ];
        for kind in [Reference, Checker, Interactor, Generator] {
            let key = name_of_choice(kind);
            // A generator takes the place of the spec's own search, so it must be asked for.
            let is_used = kind != Generator || self.programs.contains_key(&kind);
            match self.names(kind).first() {
                Some(name) if is_used => lines.push(format!("{key} = {}", quoted(name))),
                Some(name) => lines.push(format!("# {key} = {}", quoted(name))),
                None if kind == Reference => lines.push(format!("# {key} = \"brute.cpp\"")),
                None => {}
            }
        }
        let from_folder = |path: &PathBuf| {
            path.strip_prefix(&self.args.folder).unwrap_or(path).display().to_string()
        };
        lines.push(match tests {
            [] => "# tests = [\"samples\"]          # NAME.in with NAME.ans or NAME.out".to_owned(),
            _ => format!("tests = {}", list(tests.iter().map(from_folder).collect())),
        });
        lines.join("\n") + "\n" + templates::CONFIG
    }
}

fn quoted(name: &str) -> String {
    toml::Value::from(name).to_string()
}
