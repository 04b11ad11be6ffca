//! The commands, when PROBLEM is a Kattis / ICPC package.

mod sheet;

use std::path::{Path, PathBuf};

use super::read_text;
use super::testing::verify;
use crate::campaign::inputs::Inputs;
use crate::campaign::token::Token;
use crate::campaign::{Report, Settings, jobs};
use crate::cli::args::{Command, Common, Run};
use crate::cli::assemble::{self, Needs};
use crate::cli::options::{CONFIG_FILE, Options, within};
use crate::cli::progress::watching;
use crate::cli::setup::{CORPUS, Setup};
use crate::package::court::Court;
use crate::package::grading::Overrides;
use crate::package::stress::{self, Plan, Stress};
use crate::package::submissions::Submission;
use crate::package::{Package, Remarks, is_package};
use crate::problems::NAMES;
use crate::program::Toolchain;
use crate::report::json::Status;
use crate::{Error, corpus};
use sheet::Sheet;

/// What follows the judging on the data.
#[derive(Clone, Copy)]
enum Sequel<'a> {
    Nothing,
    Search(&'a Run),
    Replay(&'a Token),
    Shrink(&'a Path),
}

/// The package that PROBLEM names, or with none, the one here.
fn package_at(problem: Option<&Path>) -> Result<Option<&Path>, Error> {
    let path = problem.unwrap_or(Path::new("."));
    if path.is_file() && path.extension().is_some_and(|ending| ending == "kpp" || ending == "zip") {
        return Err(Error::new(format!("{} is an archive; unpack it first", path.display())));
    }
    let is_builtin = NAMES.iter().any(|name| path.as_os_str() == *name);
    Ok(Some(path).filter(|path| !is_builtin && is_package(path)))
}

/// Carries out `command`, if it is about a package.
pub(in crate::cli) fn dispatch(command: &Command) -> Result<Option<Status>, Error> {
    let on = |problem: Option<&Path>, common: &Common, sequel| {
        package_at(problem)?.map(|root| judge(root, common, sequel)).transpose()
    };
    let refuse = |problem: &Path| match package_at(Some(problem))? {
        Some(_) => Err(Error::new("this command does not take a package; try `duipai check`")),
        None => Ok(None),
    };
    match command {
        Command::Run(run) => on(run.problem.as_deref(), &run.common, Sequel::Search(run)),
        Command::Check(check) => on(check.problem.as_deref(), &check.common, Sequel::Nothing),
        Command::Shrink(shrink) if shrink.artifact => refuse(&shrink.problem),
        Command::Shrink(shrink) => {
            on(Some(&shrink.problem), &shrink.common, Sequel::Shrink(&shrink.file))
        }
        Command::Replay(replay) => {
            let token: Token = replay.token.parse().map_err(Error::new)?;
            let named = Some(PathBuf::from(&token.origin.problem.path));
            let problem = replay.problem.clone().or(named).filter(|it| !it.as_os_str().is_empty());
            let Some(problem) = problem else { return Ok(None) };
            let root = package_at(Some(&problem))?;
            root.map(|root| judge(root, &replay.common, Sequel::Replay(&token))).transpose()
        }
        Command::Validate(validate) => refuse(&validate.problem),
        Command::Solve(solve) => refuse(&solve.problem),
        Command::Judge(judge) => refuse(&judge.problem),
        _ => Ok(None),
    }
}

/// A package's `duipai.toml` is optional, and so is naming its one spec there.
pub(in crate::cli) fn stored_options(folder: &Path) -> Result<Options, Error> {
    let mut options = Options::from_folder(folder)?.unwrap_or_default();
    options.corpus.get_or_insert_with(|| within(folder, CORPUS));
    if options.spec.is_none() && options.problem.is_none() {
        let mut specs = corpus::entries(folder)?;
        specs.retain(|path| path.extension().is_some_and(|ending| ending == "spec"));
        if specs.len() > 1 {
            let folder = folder.display();
            return Err(Error::new(format!(
                "{folder} has several specs; name one in {CONFIG_FILE}"
            )));
        }
        options.spec = specs.pop();
    }
    Ok(options)
}

fn set_up(root: &Path, flags: &Options, sequel: Sequel) -> Result<Setup, Error> {
    let mut setup = Setup::new(Some(root), flags)?;
    if let Sequel::Replay(Token { origin, .. }) = sequel {
        if let Some(part) = origin.generator.as_ref().filter(|_| setup.generator.is_none()) {
            let flags = Options { generator: Some(part.path.clone()), ..flags.clone() };
            setup = Setup::new(Some(root), &flags)?;
        }
        verify("spec", Some(&origin.problem), Some(&setup.origin.problem))?;
        verify("generator", origin.generator.as_ref(), setup.origin.generator.as_ref())?;
    }
    let options = &setup.options;
    if [&options.checker, &options.validator, &options.interactor].iter().any(|it| it.is_some())
        || options.comparison() != Options::default().comparison()
    {
        return Err(Error::new(
            "a package is judged by its own validators and flags, so it takes no checker, validator, interactor or comparison option",
        ));
    }
    let real = |path: &Path| path.canonicalize().ok();
    let corpus = std::path::absolute(setup.corpus_root().join(&setup.name)).unwrap_or_default();
    let corpus = corpus.ancestors().find_map(real);
    if corpus.zip(real(&root.join("data"))).is_some_and(|(corpus, data)| corpus.starts_with(data)) {
        return Err(Error::new("the corpus must not be inside the package's data/"));
    }
    Ok(setup)
}

fn judge(root: &Path, common: &Common, sequel: Sequel) -> Result<Status, Error> {
    let (setup, mut remarks) = (set_up(root, &common.options, sequel)?, Remarks::default());
    let package = Package::read(root, &mut remarks)?;
    let settings = match sequel {
        Sequel::Search(run) => run.settings(),
        Sequel::Replay(token) => Settings { seed: token.seed, ..common.settings() },
        Sequel::Nothing | Sequel::Shrink(_) => common.settings(),
    };
    let sequel = match sequel {
        Sequel::Search(run) if setup.format.is_none() && setup.generator.is_none() => {
            if run.cases.is_some() || run.time.is_some() || run.seed.is_some() {
                remarks
                    .warnings
                    .push("there is no spec or generator, so only the data is judged".into());
            }
            Sequel::Nothing
        }
        other => other,
    };
    if matches!(sequel, Sequel::Nothing) && !setup.options.tests.is_empty() {
        remarks.warnings.push(format!("the `tests` of {CONFIG_FILE} run only in a stress test"));
    }
    let job = Job { setup: &setup, settings: &settings, sequel };
    let mut sheet = Sheet::new(&package, &setup, remarks);
    let done = watching(&settings, || job.carry_out(&package, &mut sheet));
    sheet.errors.extend(done.err());
    sheet.interrupted = settings.progress.is_interrupted();
    sheet.show(common, sequel)
}

struct Job<'a> {
    setup: &'a Setup,
    settings: &'a Settings,
    sequel: Sequel<'a>,
}

impl Job<'_> {
    fn carry_out(&self, package: &Package, sheet: &mut Sheet) -> Result<(), Error> {
        let (options, remarks) = (&self.setup.options, &mut sheet.remarks);
        let toolchain = assemble::toolchain(options)?;
        let own = self.own_programs(package, &toolchain, remarks)?;
        let court = Court::new(package, &toolchain, self.settings.jobs, remarks)?;
        sheet.errors = court.validate(remarks);
        if !sheet.errors.is_empty() {
            return Ok(());
        }
        let overrides = Overrides {
            time: options.time_limit,
            memory: options.memory_limit,
            output: options.output_limit,
        };
        let is_stressed = !matches!(self.sequel, Sequel::Nothing);
        // Beside the user's programs, the package's are only run for a limit or for a reference.
        let needs_limit = overrides.time.or(package.config.time_limit).is_none();
        let needs_reference = is_stressed && options.reference.is_none();
        let is_needed = |it: &&Submission| {
            own.is_empty()
                || (needs_limit && package.is_bounded_by(it))
                || (needs_reference && it.claim.is_accepted())
        };
        let mut entrants: Vec<_> = package.submissions.iter().filter(is_needed).cloned().collect();
        let first_own = entrants.len();
        entrants.extend(own.iter().cloned());
        let (limits, graded) = court.grade(&entrants, overrides, remarks);
        let given = options.reference.clone().map(Submission::own);
        let reference = given.or_else(|| stress::reference(&graded[..first_own]).cloned());
        (sheet.limits, sheet.graded) = (Some(limits), graded);
        if !own.is_empty() {
            let unjudged = sheet.graded.drain(..first_own).filter(|it| it.error.is_some());
            sheet.remarks.ignored.extend(
                unjudged.map(|it| format!("{}: it could not be judged", it.submission.name)),
            );
        } else if !entrants.iter().any(|it| it.name.starts_with("accepted/")) {
            return Err(Error::new("the package has no accepted submission; add one, or pass -s"));
        }
        let subjects = sheet.graded.iter().filter(|it| is_stressed && it.passes_data());
        let subjects = subjects
            .map(|it| &it.submission)
            .filter(|it| it.claim.is_accepted() || it.claim.is_wrong());
        let subjects: Vec<_> = subjects.collect();
        if subjects.is_empty() || self.settings.progress.is_interrupted() {
            return Ok(());
        }
        let reference = reference.ok_or_else(|| {
            Error::new(
                "cannot stress: no accepted submission passes the data; name a reference with -r",
            )
        })?;
        let plan =
            Plan { reference: &reference, subjects, limits, compare_up_to: options.compare_up_to };
        let stress = court.stress(&plan, self.inputs()?, &mut sheet.remarks)?;
        sheet.reference = Some(reference.path.display().to_string());
        let report = sheet.stress.insert(self.follow_up(&stress)?);
        stress.complete_answers(report, &self.setup.corpus_root().join(&self.setup.name))
    }

    /// What `-s` names. A folder means all below it, unless it is one of the package's submissions.
    fn own_programs(
        &self,
        package: &Package,
        toolchain: &Toolchain,
        remarks: &mut Remarks,
    ) -> Result<Vec<Submission>, Error> {
        let mut own: Vec<Submission> = Vec::new();
        for path in &self.setup.options.solutions {
            let real = path.canonicalize().map_err(Error::cannot("read", path))?;
            let is_it = |it: &&Submission| it.path.canonicalize().is_ok_and(|other| other == real);
            if let Some(known) = package.submissions.iter().find(is_it) {
                own.push(known.as_own(path.clone()));
                continue;
            }
            let found = assemble::find_solutions(
                toolchain,
                std::slice::from_ref(path),
                &[],
                &mut remarks.warnings,
            )?;
            own.extend(found.into_iter().map(Submission::own));
        }
        let mut seen = foldhash::HashSet::default();
        own.retain(|it| seen.insert(it.path.clone()));
        Ok(own)
    }

    fn inputs(&self) -> Result<Inputs, Error> {
        let generator = match self.sequel {
            Sequel::Replay(token) => token.origin.generator.is_some(),
            Sequel::Search(_) => true,
            Sequel::Nothing | Sequel::Shrink(_) => false,
        };
        let built = assemble::build(self.setup, Needs { generator, ..Needs::VALIDATOR }, 1)?;
        Ok(Inputs { stored: self.setup.stored_inputs()?, ..built.inputs })
    }

    fn follow_up(&self, Stress { trials, .. }: &Stress) -> Result<Report, Error> {
        let (inputs, settings) = (&trials[0].inputs, self.settings);
        match self.sequel {
            Sequel::Replay(token) => {
                let case = inputs.make_one(token.seed, token.case)?;
                let case = case
                    .map_err(|why| Error::new(format!("the token names no legal input: {why}")))?;
                let report = jobs::single(trials, settings, &case, Some(token.case), None);
                Ok(Report { replayed_seed: Some(token.seed), ..report })
            }
            Sequel::Shrink(file) => {
                let (name, text) = read_text(Some(file))?;
                let case = inputs.admit(&name, &text)?.map_err(Error::new)?;
                Ok(jobs::single(
                    trials,
                    settings,
                    &case,
                    None,
                    Some(file).filter(|it| it.is_file()),
                ))
            }
            Sequel::Search(_) | Sequel::Nothing => Ok(jobs::run(trials, settings)),
        }
    }
}
