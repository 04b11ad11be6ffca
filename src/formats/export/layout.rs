//! What each judge's exporter is given, and what it gives back.

use std::path::Path;

use crate::error::{Cause, Error};
use crate::evaluation::compare::{Comparison, Pairing};
use crate::files::{self, MAX_FILE_BYTES};
use crate::formats::data_folder::FULL_SCORE;
use crate::input::spec::{SubtaskHeading, SubtaskRule};
use crate::judge::Protocol;
use crate::model::{ChosenTest, ProblemModel, TestSet, ToolCall};
use crate::warning::Warning;

/// Something of the problem that a judge's layout cannot hold.
#[derive(Debug, thiserror::Error)]
#[error("--format {format} cannot express {what}")]
pub(super) struct Inexpressible {
    pub format: &'static str,
    pub what: String,
}

impl Cause for Inexpressible {}

/// The files of a test set, by their paths from its folder.
pub(crate) struct SuiteLayout<'a> {
    pub(super) model: &'a ProblemModel,
    pub(super) set: &'a TestSet,
    pub(super) format: &'static str,
    /// The input and the answer of each test of the set.
    pub(super) tests: Vec<[String; 2]>,
    pub(super) other_files: Vec<(String, Vec<u8>)>,
    pub(super) warnings: Vec<Warning>,
}

/// A subtask, with the indices of its tests.
pub(super) struct LaidOutSubtask {
    pub heading: SubtaskHeading,
    pub tests: Vec<usize>,
    /// The numbers of the subtasks that it comes after, from 1.
    pub after: Vec<usize>,
}

impl SuiteLayout<'_> {
    /// `place` gives the path of a test without its ending, from its number such as `07`.
    pub(super) fn name_tests(
        &mut self,
        answer_ending: &str,
        place: impl Fn(&ChosenTest, &str) -> String,
    ) {
        let width = self.set.tests.len().to_string().len().max(2);
        for (number, test) in (1..).zip(&self.set.tests) {
            let stem = place(test, &format!("{number:0width$}"));
            self.tests.push([format!("{stem}.in"), format!("{stem}.{answer_ending}")]);
        }
    }

    pub(super) fn add(&mut self, path: &str, text: impl Into<Vec<u8>>) {
        self.other_files.push((path.to_owned(), text.into()));
    }

    /// Copies a program of one file, and returns its new path: `stem` with the program's own ending.
    pub(super) fn add_program(&mut self, stem: &str, program: &Path) -> Result<String, Error> {
        let path = match program.extension() {
            Some(ending) => format!("{stem}.{}", ending.to_string_lossy()),
            None => stem.to_owned(),
        };
        self.add(&path, files::read_bytes(program, MAX_FILE_BYTES)?);
        Ok(path)
    }

    /// The same for a checker or an interactor, which must be in one of the `styles`.
    pub(super) fn add_tool(
        &mut self,
        stem: &str,
        tool: &ToolCall,
        styles: &[&str],
    ) -> Result<String, Error> {
        if !styles.contains(&tool.protocol.name()) || !tool.arguments.is_empty() {
            let what = format!(
                "{}: it takes one in the style {}, with no arguments",
                tool.program.name,
                styles.join(" or ")
            );
            return Err(self.cannot(what));
        }
        if tool.protocol == (Protocol::Testlib { jury_fault_is_wrong: true }) {
            self.advise("the judge takes a checker's exit code 3 for the jury's fault");
        }
        self.add_program(stem, &tool.program.path)
    }

    pub(super) fn cannot(&self, what: impl Into<String>) -> Error {
        Inexpressible { format: self.format, what: what.into() }.into()
    }

    pub(super) fn advise(&mut self, advice: impl Into<String>) {
        self.warnings.push(Warning::Export(advice.into()));
    }

    /// The one checker or interactor, if there is any.
    pub(super) fn judging_tool(&self) -> Result<Option<ToolCall>, Error> {
        let rules = &self.model.rules;
        match Vec::from_iter(rules.checkers.iter().chain(&rules.interactor))[..] {
            [] => Ok(None),
            [only] => Ok(Some(only.clone())),
            _ => Err(self.cannot("more than one checker or interactor")),
        }
    }

    /// Fails for a comparison that no judge has built in.
    pub(super) fn comparison(&self) -> Result<Comparison, Error> {
        let comparison = self.model.rules.comparison;
        if comparison.pairing == Pairing::InOrder {
            Ok(comparison)
        } else {
            Err(self.needs_checker())
        }
    }

    /// Each path, with its contents.
    pub(super) fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let tests = self.set.tests.iter().zip(&self.tests).flat_map(|(test, [input, answer])| {
            [(input.as_str(), &test.input[..]), (answer.as_str(), &test.answer[..])]
        });
        tests.chain(self.other_files.iter().map(|(path, text)| (path.as_str(), &text[..])))
    }

    pub(super) fn needs_checker(&self) -> Error {
        self.cannot("this way of comparing outputs; pass a --checker")
    }

    /// A problem without subtasks has one, in which all the tests are summed.
    pub(super) fn subtasks(&self) -> Vec<LaidOutSubtask> {
        let tests_of = |subtask| {
            (0..self.tests.len()).filter(|&at| self.set.tests[at].subtask == subtask).collect()
        };
        let all = &self.model.subtasks;
        if all.is_empty() {
            let heading = SubtaskHeading {
                name: "1".to_owned(),
                points: FULL_SCORE,
                rule: SubtaskRule::Sum,
                after: Vec::new(),
            };
            return vec![LaidOutSubtask { heading, tests: tests_of(None), after: Vec::new() }];
        }
        let number_of =
            |name: &String| Some(1 + all.iter().position(|it| it.heading.name == *name)?);
        let subtask = |at: usize| LaidOutSubtask {
            heading: all[at].heading.clone(),
            tests: tests_of(Some(at)),
            after: all[at].heading.after.iter().filter_map(number_of).collect(),
        };
        (0..all.len()).map(subtask).collect()
    }

    /// For a judge whose scores are whole numbers.
    pub(super) fn whole_points(&self, subtask: &LaidOutSubtask) -> Result<u64, Error> {
        let points = subtask.heading.points;
        if points.fract() == 0.0 {
            Ok(points as u64)
        } else {
            Err(self.cannot(format!("{points} points")))
        }
    }

    pub(super) fn unknown_rule(&self, subtask: &LaidOutSubtask) -> Error {
        self.cannot(format!("how subtask {} is scored", subtask.heading.name))
    }
}

/// The `N` of a tolerance of `1e-N`, if that is both its absolute and its relative one.
pub(super) fn tolerance_digits(comparison: Comparison) -> Option<u32> {
    let is_it = |digits: &u32| {
        let tolerance = format!("1e-{digits}").parse().ok();
        [comparison.absolute_tolerance, comparison.relative_tolerance] == [tolerance; 2]
    };
    (1..=18).find(is_it)
}
