//! The JSON report. Programs depend on its fields, so they are only ever added to, and a report of
//! any earlier release must still be read.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::coverage::{coverage_facts, describe_usage, score_fact};
use super::finding::full_message;
use super::json_package::JsonPackage;
use super::json_suite::JsonSuite;
use super::scoreboard::{ScoreEntry, Scoreboard};
use super::style::Reproduce;
use crate::error::Error;
use crate::results::{
    CampaignId, Disagreement, Finding, JobKind, Points, ProblemResult, RecipeNote, Report,
    SolutionResult, Status, TestRow,
};

/// Outputs are cut here. Inputs are always whole.
const MAX_OUTPUT_BYTES: usize = 64 << 10;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct JsonReport {
    pub status: Status,
    /// A string, since JSON readers round large numbers.
    pub seed: Option<String>,
    pub cases: u64,
    #[serde(default)]
    pub compared: u64,
    #[serde(default)]
    pub replayed: u64,
    #[serde(default)]
    pub discarded: u64,
    #[serde(default)]
    pub seconds: f64,
    #[serde(default)]
    pub interrupted: bool,
    /// `K/N`
    #[serde(default)]
    pub shard: Option<String>,
    /// The same for all the shards of one campaign.
    #[serde(default)]
    pub campaign: Option<CampaignId>,
    pub findings: Vec<JsonFinding>,
    #[serde(default)]
    pub solutions: Vec<JsonSolution>,
    #[serde(default)]
    pub tests: Vec<JsonTest>,
    /// Where solutions without a judge give different answers.
    #[serde(default)]
    pub disagreements: Vec<JsonDisagreement>,
    #[serde(default)]
    pub warnings: Vec<String>,
    #[serde(default)]
    pub errors: Vec<JsonError>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<JsonPackage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<JsonSuite>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct JsonFinding {
    pub problem: String,
    pub solution: String,
    pub verdict: String,
    pub message: String,
    pub input: String,
    /// Its trees, graphs and grids, for people.
    pub drawing: Option<String>,
    pub replay: Option<String>,
    pub file: Option<String>,
    pub reproduce: Option<String>,
    pub position: Option<u64>,
    pub evaluations: u64,
    pub flaky: bool,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// The end of stderr, a picture or a dialogue.
    pub details: Option<String>,
    /// The generator's own failing input, and its file, if `input` was shrunk from that.
    pub generated_input: Option<String>,
    pub generated_file: Option<String>,
    /// How the input was built before it was shrunk, if it came from a recipe.
    pub recipe: Option<JsonRecipe>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct JsonRecipe {
    /// For people. Their wording may change.
    pub lines: Vec<String>,
    /// Such as `about n^2`.
    pub growth: Option<String>,
}

impl From<&RecipeNote> for JsonRecipe {
    fn from(recipe: &RecipeNote) -> Self {
        Self {
            lines: recipe.lines.clone(),
            growth: recipe.growth.as_ref().map(ToString::to_string),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct JsonSolution {
    pub problem: String,
    pub solution: String,
    pub status: Status,
    pub cases: u64,
    pub compared: u64,
    pub executor: Option<String>,
    /// The highest measure of any right answer, under the name that it was released with.
    #[serde(rename = "most_moves")]
    pub highest_measure: Option<u64>,
    /// The time spent on running and judging it, on all threads together.
    pub seconds: f64,
    /// The time of its slowest case, and its peak memory in bytes, if it has not failed.
    pub slowest_seconds: Option<f64>,
    pub peak_memory: Option<u64>,
    /// With `--slowest`: the file of its slowest input, and how that was built.
    pub slowest_file: Option<String>,
    pub slowest_recipe: Option<JsonRecipe>,
    /// In a contest, whose it is.
    pub contestant: Option<String>,
    /// Where tests are worth points.
    pub score: Option<f64>,
    pub full_score: Option<f64>,
    pub subtasks: Vec<JsonSubtask>,
    /// In seconds.
    pub time_limit: Option<f64>,
    /// The bytes and the seconds of the search's slowest case among those of about each length.
    pub times: Vec<(u64, f64)>,
    /// Sentences for people. Their wording may change.
    pub coverage: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct JsonSubtask {
    pub name: String,
    pub score: f64,
    pub full_score: Option<f64>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct JsonTest {
    pub problem: String,
    pub solution: String,
    pub name: String,
    pub verdict: String,
    pub seconds: f64,
    /// In bytes.
    pub memory: Option<u64>,
    pub input_bytes: u64,
    pub score: Option<f64>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct JsonDisagreement {
    pub problem: String,
    pub input: String,
    pub file: Option<String>,
    pub groups: Vec<JsonAnswerGroup>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct JsonAnswerGroup {
    pub solutions: Vec<String>,
    pub output: String,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct JsonError {
    pub message: String,
    pub input: Option<String>,
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn output_text(output: &[u8]) -> String {
    text(&output[..output.len().min(MAX_OUTPUT_BYTES)])
}

impl JsonReport {
    pub fn new(report: &Report, reproduce: Reproduce) -> Self {
        let mut json = Self {
            status: report.status(),
            discarded: report.total(|solution| solution.generated.discards.attempts),
            seconds: report.search_time.as_millis() as f64 / 1000.0,
            interrupted: report.interrupted,
            warnings: report.warnings.as_slice().iter().map(ToString::to_string).collect(),
            errors: report.distinct_errors().into_iter().map(JsonError::from).collect(),
            suite: report.problems.iter().find_map(JsonSuite::new),
            package: report.problems.iter().find_map(JsonPackage::new),
            ..Self::default()
        };
        json.cases = report.total(|solution| cases_of(solution, &report.job));
        json.compared = report.total(|solution| compared_of(solution, &report.job));
        match &report.job {
            JobKind::Search { seed, shard, campaign } => {
                json.campaign.clone_from(campaign);
                json.seed = Some(seed.to_string());
                json.replayed = report.replayed();
                json.shard = shard.map(|shard| format!("{}/{}", shard.index + 1, shard.count));
            }
            JobKind::Replay { seed, .. } => json.seed = Some(seed.to_string()),
            JobKind::Check | JobKind::Shrink => {}
        }
        for problem in &report.problems {
            let disagreements = problem.cross_check.iter().flat_map(|it| &it.disagreements);
            json.disagreements.extend(disagreements.map(|it| JsonDisagreement::new(problem, it)));
            for solution in &problem.solutions {
                json.solutions.push(JsonSolution::new(problem, solution, &report.job));
                json.tests
                    .extend(solution.tests.iter().map(|row| JsonTest::new(problem, solution, row)));
                if let Some(finding) = solution.finding() {
                    json.findings.push(JsonFinding::new(problem, solution, finding, reproduce));
                }
            }
        }
        json
    }

    pub(super) fn scoreboard(&self) -> Scoreboard {
        let entries = self.solutions.iter().map(|solution| ScoreEntry {
            contestant: solution.contestant.as_ref().unwrap_or(&solution.solution),
            task: &solution.problem,
            points: solution.score.map(Points),
            status: solution.status.name(),
        });
        Scoreboard::new(&entries.collect::<Vec<_>>())
    }

    pub fn add_error(&mut self, error: JsonError) {
        self.status = Status::Error;
        if !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }
}

/// The cases of a search are the generated ones. Any other job has only given ones.
fn cases_of(solution: &SolutionResult, job: &JobKind) -> u64 {
    if matches!(job, JobKind::Search { .. }) {
        solution.generated.cases
    } else {
        solution.given_cases()
    }
}

fn compared_of(solution: &SolutionResult, job: &JobKind) -> u64 {
    if matches!(job, JobKind::Search { .. }) {
        solution.generated.compared
    } else {
        solution.given_compared()
    }
}

impl JsonSolution {
    fn new(problem: &ProblemResult, solution: &SolutionResult, job: &JobKind) -> Self {
        let mut coverage = Vec::new();
        let is_contest = problem.suite.as_ref().is_some_and(|suite| suite.is_contest);
        if let Some(grading) = &solution.grading
            && let Some(unmet) = &grading.unmet
        {
            coverage.push(match is_contest {
                true => unmet.reason.clone(),
                false => format!("claims {}, but {}", grading.expected, unmet.reason),
            });
        }
        coverage.extend(score_fact(solution));
        coverage.extend(coverage_facts(solution));
        coverage.extend(solution.usage.as_ref().map(describe_usage));
        let slowest = solution.slowest_input.as_ref();
        let highest = solution.usage.map(|usage| usage.highest);
        let score = solution.score.as_ref();
        let subtasks = score.iter().flat_map(|score| score.subtasks()).map(|subtask| JsonSubtask {
            name: subtask.name.clone(),
            score: subtask.points.0,
            full_score: subtask.full.map(|full| full.0),
        });
        let times = solution.generated.times.runs();
        Self {
            problem: problem.name.clone(),
            solution: solution.name.clone(),
            status: solution.status(),
            cases: cases_of(solution, job),
            compared: compared_of(solution, job),
            executor: solution.executor.clone(),
            highest_measure: solution.highest_measure().map(|measure| measure.value),
            seconds: solution.elapsed().as_millis() as f64 / 1000.0,
            slowest_seconds: highest.map(|cost| rounded_seconds(cost.time)),
            peak_memory: highest.map(|cost| cost.memory).filter(|&bytes| bytes > 0),
            slowest_file: slowest.and_then(|it| Some(it.file.as_ref()?.display().to_string())),
            slowest_recipe: slowest.and_then(|it| it.recipe.as_ref().map(JsonRecipe::from)),
            contestant: solution.grading.as_ref().filter(|_| is_contest).map(|it| it.label.clone()),
            score: score.map(|score| score.total.points.0),
            full_score: score.and_then(|score| score.total.full).map(|full| full.0),
            subtasks: subtasks.collect(),
            time_limit: solution.time_limit.map(|limit| limit.as_secs_f64()),
            times: times.map(|(bytes, time)| (bytes, rounded_seconds(time))).collect(),
            coverage,
        }
    }
}

/// To the microsecond.
fn rounded_seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

impl JsonTest {
    fn new(problem: &ProblemResult, solution: &SolutionResult, row: &TestRow) -> Self {
        let mut earned = solution.score.iter().flat_map(|score| &score.tests);
        Self {
            problem: problem.name.clone(),
            solution: solution.name.clone(),
            name: row.name.clone(),
            verdict: row.verdict.to_string(),
            seconds: rounded_seconds(row.cost.time),
            memory: Some(row.cost.memory).filter(|&bytes| bytes > 0),
            input_bytes: row.input_bytes,
            score: earned.find(|(name, _)| *name == row.name).map(|(_, points)| points.0),
        }
    }
}

impl JsonFinding {
    fn new(
        problem: &ProblemResult,
        solution: &SolutionResult,
        finding: &Finding,
        reproduce: Reproduce,
    ) -> Self {
        let failure = &finding.failure;
        let mut details = Vec::new();
        for exhibit in &failure.exhibits {
            details.push(format!("{}:\n{}", exhibit.kind.title(), output_text(&exhibit.text)));
        }
        Self {
            problem: problem.name.clone(),
            solution: solution.name.clone(),
            verdict: failure.verdict.to_string(),
            message: full_message(finding),
            input: text(&finding.input),
            drawing: finding.drawing.clone(),
            replay: finding.replay_token(),
            file: finding.file.as_ref().map(|file| file.display().to_string()),
            reproduce: reproduce(problem, solution, finding),
            position: finding.position,
            evaluations: finding.evaluations(),
            flaky: failure.flaky,
            expected: failure.expected.as_deref().map(output_text),
            actual: failure.actual.as_deref().map(output_text),
            generated_input: finding.generators_file.as_ref().map(|_| text(&finding.original)),
            generated_file: finding.generators_file.as_ref().map(|file| file.display().to_string()),
            recipe: finding.recipe.as_ref().map(JsonRecipe::from),
            details: if details.is_empty() { None } else { Some(details.join("\n")) },
        }
    }

    pub fn is_of(&self, solution: &JsonSolution) -> bool {
        self.problem == solution.problem && self.solution == solution.solution
    }
}

impl JsonDisagreement {
    fn new(problem: &ProblemResult, disagreement: &Disagreement) -> Self {
        let Disagreement { finding, groups } = disagreement;
        let groups = groups.iter().map(|group| JsonAnswerGroup {
            solutions: group.solutions.clone(),
            output: output_text(&group.output),
        });
        Self {
            problem: problem.name.clone(),
            input: text(&finding.input),
            file: finding.file.as_ref().map(|file| file.display().to_string()),
            groups: groups.collect(),
        }
    }
}

impl From<&Error> for JsonError {
    fn from(error: &Error) -> Self {
        Self { message: error.message(), input: error.input().map(text) }
    }
}
