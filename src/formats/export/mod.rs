//! Writes a test set: as numbered files, or in a judge's layout with its configuration.

mod hydro;
mod kattis;
mod layout;
mod lemon;
mod luogu;
mod manifest;

use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::data_folder::MANIFEST_FILE;
use crate::error::{Cause, Error};
use crate::files;
use crate::model::{ProblemModel, ProgramSource, Remarks, Scoring, Suite, Test, TestSet};
use crate::results::{WrittenSuite, WrittenTest};
use layout::SuiteLayout;

pub(crate) use manifest::SuiteManifest;

#[derive(Debug, thiserror::Error)]
enum ExportError {
    #[error("{} is not empty; --force replaces the set that is there", .0.display())]
    FolderInUse(PathBuf),
    #[error("{} is not as duipai wrote it, so --force leaves it alone; move it away", .0.display())]
    UsersFile(PathBuf),
}

impl Cause for ExportError {}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ExportFormat {
    /// 01.in, 01.out and so on
    Plain,
    Kattis,
    Hydro,
    Luogu,
    Lemon,
}

pub(crate) struct Export<'a> {
    pub folder: &'a Path,
    pub format: ExportFormat,
    pub may_overwrite: bool,
}

impl Export<'_> {
    /// Fails as [`Self::write`] would, as far as can be known before the tests are chosen.
    pub fn check(&self, model: &ProblemModel) -> Result<(), Error> {
        if !self.may_overwrite && fs::read_dir(self.folder).is_ok_and(|mut it| it.next().is_some())
        {
            return Err(ExportError::FolderInUse(self.folder.to_owned()).into());
        }
        files::list(self.folder)?;
        let reference = ProgramSource::at(Path::new(""));
        let no_tests = TestSet { tests: Vec::new(), reference, limits: model.limits };
        self.replaced_files(&self.lay_out(model, &no_tests)?).map(drop)
    }

    /// The files of the earlier set. Fails if one has been edited, or if another file is in the way.
    fn replaced_files(&self, layout: &SuiteLayout) -> Result<Vec<String>, Error> {
        let earlier = SuiteManifest::load(&self.folder.join(MANIFEST_FILE)).ok();
        let earlier_files = earlier.iter().flat_map(SuiteManifest::files);
        let mut replaced = Vec::new();
        for name in earlier_files.chain(layout.files().map(|(name, _)| name)) {
            let path = self.folder.join(name);
            if !path.exists() || replaced.iter().any(|known| known == name) {
                continue;
            }
            let text = files::read_bytes(&path, files::MAX_FILE_BYTES)?;
            if !earlier.as_ref().is_some_and(|manifest| manifest.has_written(name, &text)) {
                return Err(ExportError::UsersFile(path).into());
            }
            replaced.push(name.to_owned());
        }
        Ok(replaced)
    }

    /// Returns the files as a suite to grade solutions on, and as the report describes them.
    pub fn write(
        &self,
        model: &ProblemModel,
        set: &TestSet,
    ) -> Result<(Suite, WrittenSuite), Error> {
        self.check(model)?;
        let layout = self.lay_out(model, set)?;
        let manifest = SuiteManifest::of(&layout);
        let replaced = self.replaced_files(&layout)?;
        let write =
            |path: &str, text: &[u8]| files::write_atomically(&self.folder.join(path), text);
        for (path, text) in layout.files() {
            write(path, text)?;
        }
        // A test that is left of a larger set would be judged with the new ones.
        for stale in replaced.iter().filter(|old| manifest.files().all(|new| new != *old)) {
            let path = self.folder.join(stale);
            fs::remove_file(&path).map_err(files::cannot("remove", &path))?;
        }
        let json =
            serde_json::to_vec_pretty(&manifest).expect("a manifest has only text and numbers");
        write(MANIFEST_FILE, &json)?;
        Ok((self.suite_of(&layout), self.description_of(&layout)))
    }

    fn lay_out<'a>(
        &self,
        model: &'a ProblemModel,
        set: &'a TestSet,
    ) -> Result<SuiteLayout<'a>, Error> {
        type LayOut = fn(&mut SuiteLayout) -> Result<(), Error>;
        let (format, lay_out): (_, LayOut) = match self.format {
            ExportFormat::Plain => ("plain", numbered_files),
            ExportFormat::Kattis => ("kattis", kattis::lay_out),
            ExportFormat::Hydro => ("hydro", hydro::lay_out),
            ExportFormat::Luogu => ("luogu", luogu::lay_out),
            ExportFormat::Lemon => ("lemon", lemon::lay_out),
        };
        let mut layout = SuiteLayout {
            model,
            set,
            format,
            tests: Vec::new(),
            other_files: Vec::new(),
            warnings: Vec::new(),
        };
        lay_out(&mut layout).map(|()| layout)
    }

    fn suite_of(&self, layout: &SuiteLayout) -> Suite {
        let model = layout.model;
        let tests = layout.tests.iter().map(|[input, answer]| Test {
            name: input.clone(),
            input: self.folder.join(input),
            answer: Some(self.folder.join(answer)),
            rules: model.rules.clone(),
            ..Test::default()
        });
        let names = |tests: &[usize]| tests.iter().map(|&at| layout.tests[at][0].clone()).collect();
        let by_subtask: Vec<Vec<_>> = layout.subtasks().iter().map(|it| names(&it.tests)).collect();
        let remarks = Remarks { warnings: layout.warnings.clone(), ..Remarks::default() };
        Suite {
            scoring: (!model.subtasks.is_empty())
                .then(|| Scoring::of_spec(&model.subtasks, &by_subtask)),
            has_accepted_solution: true,
            allows_any_files: true,
            ..Suite::new(layout.format, tests.collect(), remarks)
        }
    }

    fn description_of(&self, layout: &SuiteLayout) -> WrittenSuite {
        let tests =
            layout.set.tests.iter().zip(&layout.tests).map(|(test, [name, _])| WrittenTest {
                name: name.clone(),
                subtask: test.subtask.map(|at| layout.model.subtasks[at].heading.name.clone()),
                reason: test.reason,
                bytes: test.input.len() as u64,
            });
        WrittenSuite { folder: self.folder.to_owned(), tests: tests.collect(), branches: None }
    }
}

fn numbered_files(layout: &mut SuiteLayout) -> Result<(), Error> {
    layout.name_tests("out", |_, number| number.to_owned());
    Ok(())
}
