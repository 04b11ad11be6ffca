//! The one way that every command tests solutions and shows the result.

use crate::campaign::{Action, Settings};
use crate::cli::args::ReportOptions;
use crate::cli::{output, progress, reproduce};
use crate::engine;
use crate::error::Error;
use crate::formats::{LoadedProblem, Options};
use crate::report::{HumanReport, Palette, Presentation, Reproduce};
use crate::results::{Finding, JobKind, ProblemResult, Report, SolutionResult, Status};
use crate::text::excerpt;

pub(super) struct TestJob {
    pub problems: Vec<LoadedProblem>,
    /// Those that were typed or chosen.
    pub flags: Options,
    pub settings: Settings,
    pub reports: ReportOptions,
}

pub(super) struct Tested {
    pub report: Report,
    /// The first finding is printed as soon as it is confirmed.
    is_start_shown: bool,
    is_replay: bool,
}

impl TestJob {
    pub fn run_and_show(&self, action: Action) -> Result<Status, Error> {
        self.show(self.run(action)?)
    }

    /// Prints nothing, for a caller that has more to put in the report.
    pub fn run_silently(&self, action: Action) -> Result<Tested, Error> {
        let models: Vec<_> = self.problems.iter().map(|problem| &problem.model).collect();
        let run = |_: &_| engine::run(&models, action, &self.settings, |_| {});
        let report = progress::supervise(&self.settings, run)?;
        Ok(Tested { report, is_start_shown: false, is_replay: false })
    }

    pub fn run(&self, action: Action) -> Result<Tested, Error> {
        let reproduce = self.reproduce();
        let is_replay = matches!(action, Action::Replay(_));
        let mut is_start_shown = false;
        let models: Vec<_> = self.problems.iter().map(|problem| &problem.model).collect();
        let report = progress::supervise(&self.settings, |bar| {
            engine::run(&models, action, &self.settings, |report| {
                if !self.reports.json {
                    let presentation =
                        Presentation { shows_original: is_replay, ..presentation(&reproduce) };
                    is_start_shown = bar.suspend(|| output::show_start(report, presentation));
                }
            })
        })?;
        Ok(Tested { report, is_start_shown, is_replay })
    }

    pub fn show(&self, tested: Tested) -> Result<Status, Error> {
        let Tested { report, is_start_shown, is_replay } = tested;
        // A replay is asked for to see the case, so the case is shown even if it passes.
        if let JobKind::Replay { input, .. } = &report.job
            && !self.reports.json
            && report.findings().next().is_none()
            && !input.is_empty()
        {
            output::print(format!("generated input\n{}", excerpt::first_lines(input)))?;
        }
        let reproduce = self.reproduce();
        let presentation =
            Presentation { shows_original: is_replay, is_start_shown, ..presentation(&reproduce) };
        output::show(report, presentation, &self.reports)
    }

    /// For a check that is not the end of the job, and so must not say "passed".
    pub fn show_only_rows(&self, tested: &Tested) -> Result<(), Error> {
        let reproduce = self.reproduce();
        let presentation = presentation(&reproduce);
        output::print(HumanReport { report: &tested.report, presentation }.rows())
    }

    fn reproduce(&self) -> impl Fn(&ProblemResult, &SolutionResult, &Finding) -> Option<String> {
        |problem, solution, finding| {
            let loaded = self.problems.iter().find(|loaded| loaded.model.name == problem.name)?;
            reproduce::command(&loaded.files, &self.flags, solution, finding)
        }
    }
}

fn presentation<'a>(reproduce: Reproduce<'a>) -> Presentation<'a> {
    Presentation {
        palette: Palette::COLOURED,
        reproduce,
        shows_original: false,
        is_start_shown: false,
    }
}
