//! Gathers the candidates for the tests of one scope, by running campaigns as any other command does.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::pool::{self, InputPool, PooledSubject};
use super::programs::SetPrograms;
use super::scope::TestScope;
use super::selection::{Candidate, FeatureKind};
use crate::campaign::{
    self, Action, AnswerKinds, Generated, Inputs, PreparedProblem, PreparedSolution, SearchKind,
    Settings,
};
use crate::case::{Case, Origin};
use crate::engine::prepare;
use crate::error::{Error, Interrupted};
use crate::evaluation::{RunMode, Tracing, Wanted};
use crate::input::{CaseId, Class, Size, fingerprint};
use crate::results::{Report, TestReason};
use crate::sync::{lock, parallel_map};
use crate::user_program::UserProgram;
use crate::warning::Warning;
use crate::{corpus, subject};

/// The most important comes first.
const BOUNDS: [(Class, u64); 6] = [
    // The largest counts with the highest values, and the smallest input.
    (Class::Extreme(Size::Max), 0),
    (Class::Exhaustive, 0),
    // The largest counts with the lowest values, and with random ones.
    (Class::Extreme(Size::Max), 1),
    (Class::Extreme(Size::Max), 2),
    // The smallest counts with the highest and the lowest values.
    (Class::Extreme(Size::Tiny), 0),
    (Class::Extreme(Size::Tiny), 1),
];

/// Of the time for the reference, what goes to the search for slow inputs. Tuned by hand; not critical.
const SLOWEST_SEARCH_SHARE: f64 = 0.3;

/// Shrinking only gives one more candidate, so it is not worth waiting for.
const SHRINK_TIME: Duration = Duration::from_secs(2);
/// Candidates longer than this are traced only until their bytes add up to the next number.
const LONG_INPUT_BYTES: usize = 100_000;
const MAX_BYTES_OF_LONG_INPUTS: usize = 100 << 20;

pub(super) struct CandidateFinder<'a> {
    pub programs: &'a SetPrograms<'a>,
    pub scope: &'a TestScope,
    /// With the time of this scope.
    pub settings: &'a Settings,
}

impl CandidateFinder<'_> {
    /// Those that a search on the reference meets, with their features. `time_share` is of the scope's time.
    pub fn by_reference(&self, time_share: f64) -> Result<Vec<Candidate>, Error> {
        let model = self.programs.model;
        let has_recipes = model.generator.is_none();
        let pool = Arc::new(Mutex::new(InputPool::default()));
        let slowest_share = if has_recipes { time_share * SLOWEST_SEARCH_SHARE } else { 0.0 };
        self.fill(&pool, SearchKind::Guided, time_share - slowest_share)?;
        if has_recipes {
            self.fill(&pool, SearchKind::Slowest, slowest_share)?;
        }
        let pool = lock(&pool);
        let mut candidates = Vec::new();
        for case in pool.stored() {
            let is_saved =
                case.origin.file().is_some_and(|it| corpus::is_saved_finding(it, case.text()));
            candidates.push(Candidate::new(
                case.clone(),
                if is_saved { TestReason::Failure } else { TestReason::Sample },
            ));
        }
        let mut bounds = match has_recipes {
            true => self.bounds()?,
            false => Vec::from_iter(pool.others().max_by_key(|case| case.text().len())),
        };
        bounds.extend(pool.others().min_by_key(|case| case.text().len()));
        candidates.extend(bounds.into_iter().map(|case| Candidate::new(case, TestReason::Bounds)));
        candidates.extend(pool.slowest().map(|case| Candidate::new(case, TestReason::Slowest)));
        candidates.extend(
            within_budget(pool.others()).map(|case| Candidate::new(case, TestReason::Variety)),
        );
        let mut seen = foldhash::HashSet::default();
        candidates.retain(|candidate| seen.insert(fingerprint(candidate.case.text())));
        self.add_features(&mut candidates)?;
        // The largest answer is the one that overflows, or that lies past the end of a binary search.
        let largest = candidates.iter_mut().max_by(|a, b| a.magnitude.total_cmp(&b.magnitude));
        if let Some(candidate) = largest.filter(|it| it.reason == TestReason::Variety) {
            candidate.reason = TestReason::Bounds;
        }
        Ok(candidates)
    }

    fn problem(&self, inputs: Inputs, solutions: Vec<PreparedSolution>) -> PreparedProblem {
        let model = self.programs.model;
        // A package's other tests are what the new ones are to replace.
        let samples =
            model.suite.iter().flat_map(|suite| &suite.tests).filter(|test| test.is_sample);
        let mut stored: Vec<_> =
            samples.map(|test| test.input.clone()).chain(model.stored.iter().cloned()).collect();
        stored.retain(|path| corpus::load_input(path).is_ok_and(|text| self.scope.holds(&text)));
        PreparedProblem {
            inputs,
            solutions,
            stored,
            suite_inputs: Vec::new(),
            corpus: None,
            ..prepare::without_solutions(model)
        }
    }

    fn search(
        &self,
        problem: PreparedProblem,
        kind: SearchKind,
        time_share: f64,
    ) -> Result<Report, Error> {
        let time = self.settings.time.map(|time| time.mul_f64(time_share));
        let settings = Settings { time, kind, shrink_time: SHRINK_TIME, ..self.settings.clone() };
        let report = campaign::run(&[problem], &Action::Search, &settings)?;
        if report.interrupted { Err(Interrupted.into()) } else { Ok(report) }
    }

    fn fill(
        &self,
        pool: &Arc<Mutex<InputPool>>,
        kind: SearchKind,
        time_share: f64,
    ) -> Result<(), Error> {
        let subject = PooledSubject {
            inner: self.programs.reference_as_subject()?,
            pool: pool.clone(),
            scope: self.scope.clone(),
        };
        let source = &self.programs.reference_source;
        let solution = PreparedSolution::new(
            source.name.clone(),
            Some(source.path.clone()),
            Box::new(subject),
        );
        let problem = self.problem(self.scope.inputs(self.programs.model)?, vec![solution]);
        let report = self.search(problem, kind, time_share)?;
        if let Some(finding) = report.findings().next() {
            return Err(self.programs.reference_fails(&finding.failure, &finding.input));
        }
        // A sample that is illegal would otherwise be missing from the set without a word.
        let illegal = report.warnings.as_slice().iter().find_map(|warning| match warning {
            Warning::IllegalStoredInput(error) => Some(error),
            _ => None,
        });
        report.errors().chain(illegal).next().cloned().map_or(Ok(()), Err)
    }

    fn bounds(&self) -> Result<Vec<Arc<Case>>, Error> {
        let inputs = self.scope.inputs(self.programs.model)?;
        let mut cases = Vec::new();
        for (class, index) in BOUNDS {
            if let Generated::Legal(case) =
                inputs.generate_one(self.settings.seed, CaseId { class, index })?
                && self.scope.holds(case.text())
            {
                cases.push(Arc::new(case));
            }
        }
        Ok(cases)
    }

    fn add_features(&self, candidates: &mut [Candidate]) -> Result<(), Error> {
        let reference = self.programs.reference_as_subject()?;
        let wanted =
            Wanted { judgement: false, tracing: Tracing { solution: true, reference: false } };
        let mode = RunMode::Search { reference_time: Duration::MAX, wanted };
        let evaluations = parallel_map(self.settings.jobs, candidates, |it| {
            reference.evaluate_one(&it.case, mode)
        });
        let mut answer_kinds = AnswerKinds::default();
        for (candidate, evaluation) in candidates.iter_mut().zip(evaluations) {
            let evaluation = evaluation?;
            let (source, length) = pool::source_and_length(&candidate.case);
            let kind = answer_kinds.of(&evaluation);
            candidate.magnitude = kind.magnitude;
            let answer = kind.features.into_iter();
            let edges =
                evaluation.traces.solution.iter().flat_map(|trace| pool::edge_features(trace));
            let features = &mut candidate.features;
            features.extend(answer.map(|feature| (FeatureKind::Answer, feature)));
            features.extend(edges.map(|feature| (FeatureKind::Edge, feature)));
            // A source fits in a byte, so no length is taken for one.
            let origins = [source.into(), (1 << u8::BITS) + u64::from(length)];
            features.extend(origins.map(|feature| (FeatureKind::Origin, feature)));
        }
        Ok(())
    }

    /// The inputs on which a search finds `solutions` to fail, before and after shrinking.
    pub fn by_failures(
        &self,
        solutions: &[&UserProgram],
        time_share: f64,
    ) -> Result<Vec<Candidate>, Error> {
        let SetPrograms { model, limits, .. } = self.programs;
        let judge = self.programs.judge_by_reference(solutions.len())?;
        let prepared = solutions.iter().map(|&solution| {
            let subject = subject::of_program(solution.clone(), judge.clone(), *limits);
            PreparedSolution::new(
                solution.name.clone(),
                Some(solution.name.clone().into()),
                subject,
            )
        });
        let mut inputs = self.scope.inputs(model)?;
        if self.scope.subtask.is_some() {
            inputs.add_validator(self.scope.clone());
        }
        // Any error that matters is met again when the solutions are run on the set.
        let report =
            self.search(self.problem(inputs, prepared.collect()), SearchKind::Guided, time_share)?;

        let inputs = self.scope.inputs(model)?;
        let mut candidates = Vec::new();
        for finding in report.findings() {
            let origin = finding
                .token
                .as_ref()
                .map_or(Origin::Derived, |token| Origin::Generated(token.case));
            let mut texts = vec![(&finding.original, origin)];
            // Shrinking may have broken a guarantee that only the generator knows.
            if finding.was_shrunk() && model.generator.is_none() {
                texts.push((&finding.input, Origin::Shrunk));
            }
            for (text, origin) in texts {
                let case = inputs.admit("a failing input", text, origin)?.into_case()?;
                candidates.push(Candidate::new(Arc::new(case), TestReason::Failure));
            }
        }
        self.add_features(&mut candidates)?;
        Ok(candidates)
    }
}

/// All the short ones, and as many of the long ones as there is time to run. They are taken in the order
/// of their hashes, so that no kind is favoured.
fn within_budget(cases: impl Iterator<Item = Arc<Case>>) -> impl Iterator<Item = Arc<Case>> {
    let mut cases: Vec<_> = cases.collect();
    cases.sort_by_cached_key(|case| fingerprint(case.text()));
    let mut bytes = 0;
    cases.into_iter().filter(move |case| {
        let is_long = case.text().len() > LONG_INPUT_BYTES;
        bytes += if is_long { case.text().len() } else { 0 };
        !is_long || bytes <= MAX_BYTES_OF_LONG_INPUTS
    })
}
