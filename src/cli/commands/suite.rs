//! `suite`: chooses tests and writes them, and then checks the solutions on the files as written.

use std::time::Duration;

use super::test_job::TestJob;
use super::testing;
use crate::campaign::Action;
use crate::cli::args::SuiteArgs;
use crate::cli::progress;
use crate::engine::test_set;
use crate::error::Error;
use crate::formats::{Export, ProblemFiles, SuiteManifest};
use crate::model::{Expectation, ProblemModel, SolutionProgram, Suite, TestSet};
use crate::results::{Grade, Status};

const DEFAULT_TIME: Duration = Duration::from_secs(30);

pub(in crate::cli) fn suite(args: &SuiteArgs) -> Result<Status, Error> {
    let problem =
        ProblemFiles::locate(args.problem.as_deref(), &args.common.options)?.load_for_test_set()?;
    let mut job = testing::job_for(vec![problem], &args.common, &args.reports);
    job.settings.seed = args.seed.unwrap_or(job.settings.seed);
    job.settings.cases = args.cases;
    job.settings.time = args.time.or(args.cases.is_none().then_some(DEFAULT_TIME));
    let export = Export { folder: &args.out, format: args.format, may_overwrite: args.force };
    export.check(&job.problems[0].model)?;

    let set = make_set(args, &mut job)?;
    let model = &mut job.problems[0].model;
    let (suite, mut written) = export.write(model, &set)?;
    if !model.programs.iter().any(|it| test_set::is_to_be_caught(model, it)) {
        match test_set::branch_coverage(model, &set) {
            Ok(branches) => written.branches = Some(branches),
            Err(warning) => model.warnings.push(warning),
        }
    }
    put_to_test(model, suite, set);
    // A finding is now on a file of the new set.
    job.flags.tests = vec![args.out.clone()];
    let mut tested = job.run_silently(Action::Check)?;
    if let Some(suite) = &mut tested.report.problems[0].suite {
        suite.written = Some(written);
    }
    job.show(tested)
}

fn make_set(args: &SuiteArgs, job: &mut TestJob) -> Result<TestSet, Error> {
    let recorded = args.from.as_ref().map(|path| SuiteManifest::load(path)?.tests()).transpose()?;
    let TestJob { problems, settings, .. } = job;
    let model = &mut problems[0].model;
    let mut warnings = Vec::new();
    let set = progress::supervise(settings, |_| match &recorded {
        Some(tests) => test_set::remake(model, tests, settings.jobs, &mut warnings),
        None => test_set::choose(model, args.count.into(), settings, &mut warnings),
    })?;
    model.warnings.extend(warnings);
    Ok(set)
}

/// Makes `model` the problem of the new tests. A wrong solution is expected to fail one, or to get its
/// score. The reference and a package's accepted submissions are expected to pass all.
fn put_to_test(model: &mut ProblemModel, suite: Suite, set: TestSet) {
    let mut programs = Vec::new();
    for solution in &model.programs {
        let expectation = if solution.expectation.names_points() {
            solution.expectation.clone()
        } else if test_set::is_to_be_caught(model, solution) {
            Expectation::of_grades(&Grade::ALL, &[Grade::Wrong, Grade::Slow, Grade::Crashed])
        } else if solution.expectation.must_pass_all() {
            Expectation::accepted()
        } else {
            continue;
        };
        let SolutionProgram { source, label, .. } = solution.clone();
        programs.push(SolutionProgram { label, expectation, ..SolutionProgram::of_user(source) });
    }
    if programs.iter().all(|it| it.source.path != set.reference.path) {
        programs.insert(0, SolutionProgram::of_user(set.reference));
    }
    model.programs = programs;
    model.limits = set.limits;
    model.stored.clear();
    model.suite = Some(suite);
}
