//! The inputs that a campaign is given: the stored ones, or the one that a command names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::batch::{BatchRunner, Stop, UntilInterrupted};
use super::error::CampaignError;
use super::examples::Examples;
use super::inputs::{Generated, GeneratedCases};
use super::problem::{PreparedProblem, Target};
use super::rows::RowCollector;
use super::settings::{Action, GivenInput, Settings};
use super::sources::CaseRequest;
use crate::case::{Case, Origin};
use crate::corpus::OriginRecord;
use crate::error::{Error, Interrupted};
use crate::evaluation::RunMode;
use crate::input::Input;
use crate::results::{Coverage, TestRow};
use crate::subject::SubjectKind;
use crate::sync::parallel_map;
use crate::warning::Warning;
use crate::{corpus, interrupt};

/// One problem's given inputs.
#[derive(Default)]
pub(super) struct GivenCases {
    /// The legal ones, shortest first, so that the first to fail is the easiest to read.
    pub requests: Vec<CaseRequest>,
    /// Why each other stored file could not be used.
    pub illegal: Vec<Error>,
    /// Whether a person or another tool wrote any of the files, which are then meant as tests.
    pub has_foreign_files: bool,
    /// Whether any of the files has an answer beside it.
    pub has_answers: bool,
    /// Empty unless the job is a search.
    pub examples: Examples,
    /// Whether the job is a check, which has a row for each input.
    is_check: bool,
    /// Files that are spaced otherwise than their format writes them.
    oddly_spaced: Vec<Arc<Path>>,
}

/// How one solution did on them.
#[derive(Default)]
pub(super) struct GivenResult {
    pub coverage: Coverage,
    pub stop: Option<Stop>,
    pub rows: Vec<TestRow>,
    pub warnings: Vec<Warning>,
    pub is_interrupted: bool,
}

/// A stored file that is a legal input.
struct LegalFile {
    path: Arc<Path>,
    bytes: usize,
    is_oddly_spaced: bool,
    is_saved_finding: bool,
    has_answer: bool,
}

impl GivenCases {
    pub fn of(
        problem: &PreparedProblem,
        action: &Action,
        settings: &Settings,
    ) -> Result<Self, Error> {
        if problem.subjects().next().is_none() {
            return Ok(Self::default());
        }
        let case = match action {
            Action::Check => return Ok(Self { is_check: true, ..Self::stored(problem, settings) }),
            Action::Search => {
                let stored = Self::stored(problem, settings);
                let files = stored.requests.iter().filter_map(CaseRequest::file);
                let tests = problem.suite_inputs.iter().map(PathBuf::as_path);
                let examples = Examples::of(&problem.inputs, files.chain(tests));
                return Ok(Self { examples, ..stored });
            }
            Action::Replay(id) => match problem.inputs.generate_one(settings.seed, *id)? {
                Generated::Legal(case) => case,
                Generated::Discarded(why) => {
                    return Err(CampaignError::TokenNamesNoInput(why).into());
                }
            },
            Action::Shrink(input) => return Self::to_shrink(problem, input),
        };
        Ok(Self { requests: vec![CaseRequest::Ready(Arc::new(case))], ..Self::default() })
    }

    fn to_shrink(problem: &PreparedProblem, input: &GivenInput) -> Result<Self, Error> {
        let mut cases = vec![case_to_shrink(problem, input)?];
        if let Some(text) = &input.other_reading {
            cases.extend(problem.inputs.admit(&input.name, text, Origin::Given)?.into_case().ok());
        }
        let requests = cases.into_iter().map(|case| CaseRequest::Ready(Arc::new(case)));
        Ok(Self { requests: requests.collect(), ..Self::default() })
    }

    /// The text of the one input that a command named.
    pub fn single_input(&self) -> Option<&[u8]> {
        match &self.requests[..] {
            [CaseRequest::Ready(case)] => Some(case.text()),
            _ => None,
        }
    }

    fn stored(problem: &PreparedProblem, settings: &Settings) -> Self {
        let mut given = Self::default();
        let mut legal = Vec::new();
        // What another shard of this campaign has just saved would end this shard before its search,
        // and the shards would then not add up to the whole.
        let paths: Vec<_> =
            problem.stored.iter().filter(|path| !is_from_other_shard(path, settings)).collect();
        let results = parallel_map(settings.jobs, &paths, |path| read_and_admit(problem, path));
        for (path, result) in paths.iter().zip(results) {
            match result {
                Ok(file) => legal.push(file),
                Err(_) if corpus::has_vanished(path) => {}
                Err(error) if error.is_interruption() => {}
                Err(error) => given.illegal.push(error),
            }
        }
        legal.sort_by_key(|file| (file.bytes, file.path.clone()));
        for file in legal {
            given.has_answers |= file.has_answer;
            given.has_foreign_files |= !file.is_saved_finding;
            if file.is_oddly_spaced {
                given.oddly_spaced.push(file.path.clone());
            }
            given.requests.push(CaseRequest::Load(file.path));
        }
        given
    }

    /// Runs the inputs in order and with every care. The first that fails is the result's `stop`.
    pub fn run(&self, target: Target, seed: u64) -> GivenResult {
        let is_program = target.subject.traits().kind != SubjectKind::RustCode;
        // Rust code that has failed may end the process on the next input, and the report with it.
        let goes_past_failure = self.is_check && is_program;
        let mut result = GivenResult::default();
        let mut rows = RowCollector::default();
        let mut rest = &self.requests[..];
        while !interrupt::is_requested() {
            let mut runner = BatchRunner {
                target,
                seed,
                mode: RunMode::Careful,
                coverage: &mut result.coverage,
                observer: if self.is_check { &mut rows } else { &mut UntilInterrupted },
            };
            let Some((at, stop)) = runner.run(rest, &mut GeneratedCases::default()) else { break };
            let is_failure = matches!(stop, Stop::Failure(_));
            if let (Stop::Error(error), Some(file)) = (&stop, rest[at].file())
                && self.is_check
                && !error.is_interruption()
            {
                rows.add_error(file);
                // A failure has been found, and an error must not hide it.
                if result.stop.is_some() {
                    result.warnings.push(Warning::OnLargerInput(error.clone()));
                }
            }
            result.stop.get_or_insert(stop);
            if !(goes_past_failure && is_failure) {
                break;
            }
            rest = &rest[at + 1..];
        }
        result.rows = rows.into_sorted();
        result.is_interrupted = interrupt::is_requested();
        if result.stop.is_none() && is_program {
            let warning = self.oddly_spaced.iter().find_map(|path| spacing_warning(target, path));
            result.warnings.extend(warning);
        }
        result
    }
}

fn is_from_other_shard(path: &Path, settings: &Settings) -> bool {
    let (Some(campaign), Some(shard)) = (&settings.campaign, settings.shard) else { return false };
    OriginRecord::load(path).is_some_and(|record| {
        record.campaign == Some(campaign.to_string()) && record.shard != Some(shard.index + 1)
    })
}

fn read_and_admit(problem: &PreparedProblem, path: &Path) -> Result<LegalFile, Error> {
    if interrupt::is_requested() {
        return Err(Interrupted.into());
    }
    let text = corpus::load_input(path)?;
    // An answer that cannot be read makes the file as useless as an illegal input does.
    let has_answer = corpus::load_answer(path)?.is_some();
    let path = Arc::<Path>::from(path);
    let name = path.display().to_string();
    let case = problem.inputs.admit(&name, &text, Origin::Stored(path.clone()))?.into_case()?;
    Ok(LegalFile {
        bytes: case.text().len(),
        is_oddly_spaced: case.text().trim_ascii_end() != text.trim_ascii_end(),
        is_saved_finding: corpus::is_saved_finding(&path, &text),
        has_answer,
        path,
    })
}

/// A file's stray spaces may be its own fault, so they cannot fail a solution. They may also be
/// what a judge will give it, so a solution that cannot read them is pointed out.
fn spacing_warning(target: Target, path: &Arc<Path>) -> Option<Warning> {
    let text = corpus::load_input(path).ok()?;
    let extent = target.problem.inputs.normalize(&text).ok()?.extent;
    let mut case = Case::new(Input { text, extent }, Origin::Stored(path.clone()));
    case.answer = corpus::load_answer(path).ok()?;
    let failure =
        target.subject.evaluate_one(&case, RunMode::Careful).ok()?.outcome.into_failure()?;
    let solution = target.name.to_owned();
    Some(Warning::FailsOnSpacing { solution, file: path.to_path_buf(), reason: failure.message })
}

fn case_to_shrink(problem: &PreparedProblem, input: &GivenInput) -> Result<Case, Error> {
    let Some(file) = &input.file else {
        return problem.inputs.admit(&input.name, &input.text, Origin::Given)?.into_case();
    };
    let origin = Origin::Stored(file.as_path().into());
    let mut case = problem.inputs.admit(&input.name, &input.text, origin)?.into_case()?;
    // Outside a folder of tests, `NAME.out` is likely the failing program's own output. It is only
    // taken for the answer if there is no other way to judge.
    let has_judge = problem.subjects().all(|subject| subject.traits().judges_new_inputs);
    if !has_judge || file.with_extension("ans").is_file() || problem.stored.contains(file) {
        case.answer = corpus::load_answer(file)?;
    }
    Ok(case)
}
