//! A package's validators, built, and the judging of one run by them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::data::Test;
use super::submissions::is_runnable;
use super::{Package, Remarks};
use crate::Error;
use crate::campaign::subjects::external::abnormal;
use crate::campaign::subjects::interactive::{blame, converse_on, transcript};
use crate::campaign::tools::ValidatorProgram;
use crate::input::Case;
use crate::judge::Failure;
use crate::judge::checker::{Checker, Convention, Submission};
use crate::program::{Ending, Limits, ProgramRole, Request, Run, Toolchain};
use crate::sync::parallel_map;
use crate::tool::{TOOL_LIMITS, Tool};

/// The exit code by which a validator accepts.
const ACCEPTING: i32 = 42;

pub(crate) struct Court<'a> {
    pub package: &'a Package,
    pub toolchain: &'a Toolchain,
    pub(super) jobs: usize,
    input_validators: Vec<Tool>,
    output_validators: Vec<Tool>,
}

/// What came of one run on one test.
pub(super) struct Hearing {
    pub failure: Option<Failure>,
    /// Zero for a run that was stopped at the time limit.
    pub cpu: Duration,
    /// The output validators' `judgemessage.txt`.
    pub message: String,
}

fn copy(tool: &Tool) -> Tool {
    Tool { name: tool.name.clone(), program: tool.program.clone() }
}

fn time_of(run: &Run) -> Duration {
    if run.ending == Ending::TimeLimit { Duration::ZERO } else { run.cpu }
}

fn judge_message(run: &Run) -> String {
    run.collected.iter().map(|text| String::from_utf8_lossy(text)).collect()
}

pub(super) fn borrowed(files: &[(String, Vec<u8>)]) -> Vec<(&str, &[u8])> {
    files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect()
}

impl<'a> Court<'a> {
    pub fn new(
        package: &'a Package,
        toolchain: &'a Toolchain,
        jobs: usize,
        remarks: &mut Remarks,
    ) -> Result<Self, Error> {
        let (runnable, others): (Vec<PathBuf>, _) =
            package.input_validators.iter().cloned().partition(|path| is_runnable(toolchain, path));
        for path in others {
            remarks.ignore(&path, "input validators in this language are not supported");
        }
        if runnable.is_empty() {
            remarks
                .warnings
                .push("no input validator can be run, so inputs are not validated".into());
        }
        for test in package.data.all() {
            let settings = &test.settings;
            let stranger = settings.input.stranger(&package.input_validators);
            if let Some(name) = stranger.or(settings.output.stranger(&package.output_validators)) {
                remarks
                    .lack(&test.path, format!("it has flags for `{name}`, which is no validator"));
                break;
            }
        }
        let paths = [&runnable[..], &package.output_validators].concat();
        let built =
            parallel_map(jobs, &paths, |path| Tool::build(toolchain, path, ProgramRole::Tool));
        let mut input_validators = built.into_iter().collect::<Result<Vec<_>, _>>()?;
        let output_validators = input_validators.split_off(runnable.len());
        Ok(Self { package, toolchain, jobs, input_validators, output_validators })
    }

    pub(super) fn runs_all_input_validators(&self) -> bool {
        self.input_validators.len() == self.package.input_validators.len().max(1)
    }

    /// The input validators, with their arguments for `test`.
    pub(super) fn validators(&self, test: &Test) -> Vec<ValidatorProgram> {
        let validator = |tool: &Tool| {
            let own = test.settings.input.of(Path::new(&tool.name));
            let arguments = [own, test.settings.args.clone()].concat();
            ValidatorProgram { tool: copy(tool), arguments, accepting: ACCEPTING }
        };
        self.input_validators.iter().map(validator).collect()
    }

    /// The output validators, with their arguments for `test`.
    pub(super) fn checkers(&self, test: &Test) -> Vec<Checker> {
        let checker = |tool: &Tool| {
            let arguments = test.settings.output_arguments(Path::new(&tool.name));
            Checker { tool: copy(tool), convention: Convention::Kattis(arguments) }
        };
        self.output_validators.iter().map(checker).collect()
    }

    /// Why `output` is wrong, if it is, and the judge message.
    pub(super) fn check(
        &self,
        test: &Test,
        submission: Submission,
    ) -> Result<(Option<Failure>, String), Error> {
        let Submission { input, output, answer } = submission;
        if self.output_validators.is_empty() {
            let failure = test.comparison()?.mismatch(answer, output);
            let message = failure.as_ref().map(|failure| failure.message.clone());
            return Ok((failure, message.unwrap_or_default()));
        }
        let mut message = String::new();
        for checker in self.checkers(test) {
            let (args, files) = (checker.arguments(), checker.files(submission));
            let request =
                Request { stdin: output, args: &args, files: &files, collect: checker.leavings() };
            let run = checker.tool.run_plain(&request, TOOL_LIMITS)?;
            message += &judge_message(&run);
            if let Some(failure) =
                checker.read_verdict("output validator", &run, input)?.into_failure()
            {
                let (expected, actual) = (Some(answer.to_vec()), Some(output.to_vec()));
                return Ok((Some(Failure { expected, actual, ..failure }), message));
            }
        }
        Ok((None, message))
    }

    /// Runs `program` on `test` in a fresh process, and judges it.
    pub(super) fn hear(
        &self,
        program: &Tool,
        test: &Test,
        limits: Limits,
    ) -> Result<Hearing, Error> {
        let (input, answer) = (test.input()?, test.answer()?);
        let interactor = self.checkers(test).pop().filter(|_| self.package.config.is_interactive);
        if let Some(interactor) = interactor {
            let case = Case { text: input, answer: Some(answer), ..Case::default() };
            let talk = converse_on(program, &interactor, &case, limits)?;
            let failure = blame(&talk, &interactor, &case, limits)?
                .map(|failure| failure.showing("dialogue (< read, > printed)", transcript(&talk)));
            let message = judge_message(&talk.interactor);
            return Ok(Hearing { failure, cpu: time_of(&talk.solution), message });
        }
        let files = test.extra_files()?;
        let request = Request {
            stdin: &input,
            args: &test.settings.args,
            files: &borrowed(&files),
            collect: &[],
        };
        let run = program.run_plain(&request, limits)?;
        let (failure, message) = match abnormal(&run, limits) {
            Some(failure) => (Some(failure), String::new()),
            None => self
                .check(test, Submission { input: &input, output: &run.stdout, answer: &answer })?,
        };
        Ok(Hearing { failure, cpu: time_of(&run), message })
    }
}
