//! Keeps a sample of the inputs that a search runs, as candidates for a test set.
//!
//! Inputs are sorted into kinds by where they came from, their length and their answer, and a few of
//! each kind are kept. Which ones is decided by their hashes, so the order of the runs does not matter.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use foldhash::HashSet;

use super::scope::TestScope;
use crate::campaign::AnswerKinds;
use crate::case::{Case, Origin};
use crate::error::Error;
use crate::evaluation::{Evaluation, Failure, RunMode, Trace};
use crate::input::fingerprint;
use crate::subject::{Subject, Traits};
use crate::sync::lock;
use crate::warning::Warning;

// These numbers are tuned by hand and not critical.

const INPUTS_OF_A_KIND: usize = 2;
const MAX_KINDS: usize = 1500;
/// Past this, no more inputs longer than `SHORT_INPUT_BYTES` are kept.
const MAX_POOL_BYTES: usize = 256 << 20;
const SHORT_INPUT_BYTES: usize = 4096;
const MAX_INPUTS_WITH_NEW_EDGES: usize = 300;
const SLOWEST_INPUTS: usize = 2;

/// The source of an input, about how long it is, and the features of its answer.
type InputKind = (u8, u32, Vec<u64>);

#[derive(Default)]
pub(super) struct InputPool {
    answer_kinds: AnswerKinds,
    /// The inputs of each kind, by their hashes.
    by_kind: BTreeMap<InputKind, BTreeMap<u64, Arc<Case>>>,
    bytes: usize,
    edges_seen: HashSet<u64>,
    with_new_edges: Vec<Arc<Case>>,
    stored: Vec<Arc<Case>>,
    /// The slowest comes first.
    slowest: Vec<(Duration, Arc<Case>)>,
}

/// An edge of a program's control flow, with about how often a run took it.
pub(super) fn edge_features(trace: &Trace) -> impl Iterator<Item = u64> {
    let bucket = |count: u64| if count < 4 { count } else { 4 + u64::from(count.ilog2() / 3) };
    trace.edges.iter().map(move |&(edge, count)| u64::from(edge) << 8 | bucket(count))
}

/// Where an input came from, and about how long it is.
pub(super) fn source_and_length(case: &Case) -> (u8, u32) {
    let source = match &case.origin {
        Origin::Generated(id) => id.class.id(),
        Origin::Recipe(_) => u8::MAX,
        _ => u8::MAX - 1,
    };
    (source, case.text().len().max(1).ilog2() / 2)
}

impl InputPool {
    fn add(&mut self, case: &Case, evaluation: &Evaluation) {
        let kept = || Arc::new(Case { answer: None, ..case.clone() });
        if case.origin.file().is_some() {
            return self.stored.push(kept());
        }
        let time = evaluation.cost.time;
        let place = self.slowest.partition_point(|&(known, _)| known >= time);
        if place < SLOWEST_INPUTS
            && self.slowest.iter().all(|(_, known)| known.text() != case.text())
        {
            self.slowest.insert(place, (time, kept()));
            self.slowest.truncate(SLOWEST_INPUTS);
        }
        if case.text().len() > SHORT_INPUT_BYTES && self.bytes > MAX_POOL_BYTES {
            return;
        }
        let known_edges = self.edges_seen.len();
        self.edges_seen.extend(evaluation.traces.solution.iter().flat_map(|it| edge_features(it)));
        if self.edges_seen.len() > known_edges
            && self.with_new_edges.len() < MAX_INPUTS_WITH_NEW_EDGES
        {
            self.bytes += case.text().len();
            self.with_new_edges.push(kept());
        }

        let (source, length) = source_and_length(case);
        let kind = (source, length, self.answer_kinds.of(evaluation).features);
        if self.by_kind.len() >= MAX_KINDS && !self.by_kind.contains_key(&kind) {
            // Answers of endless variety must not keep out the later sizes.
            return self.add_to_kind((source, length, Vec::new()), case);
        }
        self.add_to_kind(kind, case);
    }

    fn add_to_kind(&mut self, kind: InputKind, case: &Case) {
        let alike = self.by_kind.entry(kind).or_default();
        let hash = fingerprint(case.text());
        let has_room = alike.len() < INPUTS_OF_A_KIND;
        if alike.contains_key(&hash) || !(has_room || alike.keys().any(|&known| hash < known)) {
            return;
        }
        if !has_room && let Some((_, dropped)) = alike.pop_last() {
            self.bytes -= dropped.text().len();
        }
        self.bytes += case.text().len();
        alike.insert(hash, Arc::new(case.clone()));
    }

    pub fn stored(&self) -> &[Arc<Case>] {
        &self.stored
    }

    pub fn slowest(&self) -> impl Iterator<Item = Arc<Case>> {
        self.slowest.iter().map(|(_, case)| case.clone())
    }

    pub fn others(&self) -> impl Iterator<Item = Arc<Case>> {
        self.by_kind.values().flat_map(BTreeMap::values).chain(&self.with_new_edges).cloned()
    }
}

/// A subject that adds to a pool each input of its scope that it passes.
pub(super) struct PooledSubject {
    pub inner: Box<dyn Subject>,
    pub pool: Arc<Mutex<InputPool>>,
    pub scope: TestScope,
}

impl Subject for PooledSubject {
    fn traits(&self) -> Traits {
        self.inner.traits()
    }

    fn evaluate(&self, cases: &[Case], mode: RunMode) -> Result<Vec<Evaluation>, Error> {
        let evaluations = self.inner.evaluate(cases, mode)?;
        for (case, evaluation) in cases.iter().zip(&evaluations) {
            if !evaluation.is_failure() && self.scope.holds(case.text()) {
                lock(&self.pool).add(case, evaluation);
            }
        }
        Ok(evaluations)
    }

    fn explain(&self, case: &Case, failure: &mut Failure) -> Result<(), Error> {
        self.inner.explain(case, failure)
    }

    fn check_reference(&self, case: &Case, failure: &Failure) -> Result<(), Error> {
        self.inner.check_reference(case, failure)
    }

    fn sources(&self) -> Vec<&[u8]> {
        self.inner.sources()
    }

    fn doubt(&self) -> Option<Error> {
        self.inner.doubt()
    }

    fn warnings(&self) -> Vec<Warning> {
        self.inner.warnings()
    }
}
