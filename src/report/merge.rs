//! Merges the JSON reports of a campaign's shards into the report of the whole.

use std::collections::{BTreeMap, BTreeSet};

use super::json::{JsonError, JsonFinding, JsonReport, JsonSolution, JsonTest};
use super::json_package::JsonPackage;
use crate::results::Status;

/// Why some reports are not the whole of one campaign, and so must not pass for it.
#[derive(Debug, thiserror::Error)]
enum ShardError {
    #[error("the shards have different seeds, {0} and {1}")]
    DifferentSeeds(String, String),
    #[error("shards {0} and {1} are of different campaigns: they differ in their {2}")]
    DifferentCampaigns(String, String, &'static str),
    #[error("shard {0} is missing")]
    Missing(String),
    #[error("shard {0} is given more than once")]
    Repeated(String),
    #[error("not every report is one of the {0} shards")]
    ExtraReport(usize),
    #[error("shard {0} was interrupted")]
    Interrupted(String),
}

impl From<ShardError> for JsonError {
    fn from(error: ShardError) -> Self {
        Self { message: error.to_string(), input: None }
    }
}

pub(crate) fn merge(parts: Vec<JsonReport>) -> JsonReport {
    let seed = parts.iter().find_map(|part| part.seed.clone());
    let mut whole = JsonReport { seed, ..JsonReport::default() };
    if let Err(error) = check_shards(&parts) {
        whole.add_error(error.into());
    }
    for part in parts {
        add_part(&mut whole, part);
    }
    if !whole.findings.is_empty() {
        whole.status = whole.status.max(Status::Failed);
    }
    let JsonReport { findings, solutions, package, .. } = &mut whole;
    findings.sort_by_key(|finding| solutions.iter().position(|solution| finding.is_of(solution)));
    // Several shards may have proposed a test. The finding that was kept says which one stands.
    for submission in package.iter_mut().flat_map(|package| &mut package.submissions) {
        let finding = findings.iter().find(|finding| finding.solution == submission.solution);
        if let (Some(_), Some(finding)) = (&submission.proposed, finding) {
            submission.proposed.clone_from(&finding.file);
        }
    }
    whole
}

/// Reports of which none is a shard can be merged freely.
fn check_shards(parts: &[JsonReport]) -> Result<(), ShardError> {
    let count_in =
        |part: &JsonReport| part.shard.as_ref()?.split_once('/')?.1.parse::<usize>().ok();
    let Some(count) = parts.iter().find_map(count_in) else { return Ok(()) };
    let seeds: Vec<_> = parts.iter().filter_map(|part| part.seed.as_ref()).collect();
    if let Some(&other) = seeds.iter().find(|&&seed| seed != seeds[0]) {
        return Err(ShardError::DifferentSeeds(seeds[0].clone(), other.clone()));
    }
    for number in 1..=count {
        let shard = format!("{number}/{count}");
        match parts.iter().filter(|part| part.shard.as_ref() == Some(&shard)).count() {
            0 => return Err(ShardError::Missing(shard)),
            1 => {}
            _ => return Err(ShardError::Repeated(shard)),
        }
    }
    if parts.len() > count {
        return Err(ShardError::ExtraReport(count));
    }
    for part in parts {
        if let Some(what) = difference(&parts[0], part) {
            let shard = |part: &JsonReport| part.shard.clone().unwrap_or_default();
            return Err(ShardError::DifferentCampaigns(shard(&parts[0]), shard(part), what));
        }
    }
    Ok(())
}

/// What shows two shards to be of different campaigns.
fn difference(one: &JsonReport, other: &JsonReport) -> Option<&'static str> {
    match (&one.campaign, &other.campaign) {
        (Some(one), Some(other)) => one.difference(other),
        // Reports of release 1 do not name their campaign.
        (None, None) => {
            let names = |report: &JsonReport| {
                let solutions = report.solutions.iter();
                solutions
                    .map(|it| (it.problem.clone(), it.solution.clone()))
                    .collect::<BTreeSet<_>>()
            };
            (names(one) != names(other)).then_some("problem or programs")
        }
        _ => Some("version of duipai"),
    }
}

fn add_part(whole: &mut JsonReport, part: JsonReport) {
    if let (true, Some(shard)) = (part.interrupted, part.shard) {
        whole.add_error(ShardError::Interrupted(shard).into());
    }
    whole.status = whole.status.max(part.status);
    whole.cases = whole.cases.saturating_add(part.cases);
    whole.compared = whole.compared.saturating_add(part.compared);
    whole.discarded = whole.discarded.saturating_add(part.discarded);
    // Every shard runs all the stored inputs, and they run side by side.
    whole.replayed = whole.replayed.max(part.replayed);
    whole.seconds = whole.seconds.max(part.seconds);
    whole.interrupted |= part.interrupted;
    for finding in part.findings {
        add_finding(&mut whole.findings, finding);
    }
    for solution in part.solutions {
        add_solution(&mut whole.solutions, solution);
    }
    for disagreement in part.disagreements {
        if !whole.disagreements.iter().any(|known| known.input == disagreement.input) {
            whole.disagreements.push(disagreement);
        }
    }
    add_tests(&mut whole.tests, part.tests);
    add_new(&mut whole.warnings, part.warnings);
    for error in part.errors {
        whole.add_error(error);
    }
    match (&mut whole.package, part.package) {
        (Some(known), Some(package)) => add_package(known, package),
        (None, package) => whole.package = package,
        (Some(_), None) => {}
    }
}

/// A solution keeps its earliest finding, which is the one that a single run would have made.
fn add_finding(findings: &mut Vec<JsonFinding>, finding: JsonFinding) {
    let is_same = |known: &&mut JsonFinding| {
        known.problem == finding.problem && known.solution == finding.solution
    };
    match findings.iter_mut().find(is_same) {
        Some(known) if finding.position < known.position => *known = finding,
        Some(_) => {}
        None => findings.push(finding),
    }
}

fn add_solution(solutions: &mut Vec<JsonSolution>, solution: JsonSolution) {
    let is_same = |known: &&mut JsonSolution| {
        known.problem == solution.problem && known.solution == solution.solution
    };
    let Some(known) = solutions.iter_mut().find(is_same) else { return solutions.push(solution) };
    known.status = known.status.max(solution.status);
    known.cases = known.cases.saturating_add(solution.cases);
    known.compared = known.compared.saturating_add(solution.compared);
    known.highest_measure = known.highest_measure.max(solution.highest_measure);
    known.seconds += solution.seconds;
    known.times.extend(solution.times);
    if solution.slowest_seconds > known.slowest_seconds {
        known.slowest_seconds = solution.slowest_seconds;
        known.slowest_file = solution.slowest_file;
        known.slowest_recipe = solution.slowest_recipe;
    }
    known.peak_memory = known.peak_memory.max(solution.peak_memory);
    // Sentences about one shard do not hold for the whole, and cannot be added up.
    known.coverage.clear();
}

/// Every shard runs a package's tests. A test keeps its first row, unless that is a pass and a later is not.
fn add_tests(known: &mut Vec<JsonTest>, tests: Vec<JsonTest>) {
    let key = |test: &JsonTest| (test.problem.clone(), test.solution.clone(), test.name.clone());
    let positions: BTreeMap<_, _> = known.iter().map(key).zip(0..).collect();
    for test in tests {
        match positions.get(&key(&test)) {
            None => known.push(test),
            Some(&at) if known[at].verdict == "passed" && test.verdict != "passed" => {
                known[at] = test
            }
            Some(_) => {}
        }
    }
}

/// Each submission keeps its worst row, so that the rows agree with the status of the whole.
fn add_package(known: &mut JsonPackage, package: JsonPackage) {
    known.time_limit = known.time_limit.or(package.time_limit);
    known.memory_limit = known.memory_limit.or(package.memory_limit);
    known.reference = known.reference.take().or(package.reference);
    add_new(&mut known.skipped, package.skipped);
    add_new(&mut known.unsupported, package.unsupported);
    for row in package.submissions {
        let same = known.submissions.iter_mut().find(|other| other.solution == row.solution);
        let Some(known_row) = same else {
            known.submissions.push(row);
            continue;
        };
        let seconds = known_row.seconds.max(row.seconds);
        let proposed = known_row.proposed.clone().or(row.proposed.clone());
        if row.status > known_row.status {
            *known_row = row;
        }
        known_row.seconds = seconds;
        known_row.proposed = proposed;
    }
}

fn add_new(known: &mut Vec<String>, more: Vec<String>) {
    for item in more {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}
