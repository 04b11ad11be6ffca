//! Which runs of a solution can be left out, given its results on earlier tests.

use foldhash::HashMap;

use crate::model::{Suite, Test};

/// For each test of a suite, by its index.
pub(super) struct TestRelations {
    /// The test before it in a group that stops at a failure.
    previous_in_group: Vec<Option<usize>>,
    /// An earlier test that is the same in all but its name. A subtask often links to the tests of
    /// the easier ones.
    pub twin: Vec<Option<usize>>,
}

impl TestRelations {
    pub fn of(suite: &Suite) -> Self {
        let tests = &suite.tests;
        let index_of: HashMap<_, _> =
            tests.iter().map(|test| test.name.as_str()).zip(0..).collect();
        let mut previous_in_group = vec![None; tests.len()];
        let groups = suite.scoring.iter().flat_map(|scoring| scoring.root.all_groups());
        for group in groups.filter(|group| group.stops_at_failure) {
            let indices: Vec<usize> =
                group.tests().filter_map(|it| index_of.get(it).copied()).collect();
            for pair in indices.windows(2).filter(|pair| pair[0] < pair[1]) {
                previous_in_group[pair[1]] = Some(pair[0]);
            }
        }

        let mut first_with_files = HashMap::default();
        let mut twin = Vec::new();
        for (at, test) in tests.iter().enumerate() {
            let real =
                |path: &std::path::PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
            let files = (real(&test.input), test.answer.as_ref().map(real));
            let first = *first_with_files.entry(files).or_insert(at);
            twin.push(Some(first).filter(|&first| first < at && is_run_alike(&tests[first], test)));
        }
        Self { previous_in_group, twin }
    }

    /// The earlier tests at which a failure makes the test `at` count for nothing.
    pub fn earlier_in_group(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.previous_in_group[at], |&at| self.previous_in_group[at])
    }
}

fn is_run_alike(one: &Test, other: &Test) -> bool {
    let (rules, others) = (&one.rules, &other.rules);
    one.has_only_stdin()
        && other.has_only_stdin()
        && (one.time_limit, one.memory_limit) == (other.time_limit, other.memory_limit)
        && rules.checkers == others.checkers
        && rules.interactor == others.interactor
        && rules.comparison == others.comparison
}
