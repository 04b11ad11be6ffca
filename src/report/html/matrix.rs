//! One problem's table, with a row for each solution and a column for each test.

use foldhash::HashMap;

use super::markup::{class_of, element, escaped, table};
use crate::report::json::{JsonReport, JsonSolution, JsonTest};
use crate::results::Points;
use crate::text::{grouped, natural_order};

pub(super) struct ProblemRuns<'a> {
    pub solutions: &'a [JsonSolution],
    pub tests: Vec<&'a JsonTest>,
}

impl<'a> ProblemRuns<'a> {
    /// `solutions` are those of one problem, at least one.
    pub fn new(report: &'a JsonReport, solutions: &'a [JsonSolution]) -> Self {
        let tests = report.tests.iter().filter(|test| test.problem == solutions[0].problem);
        Self { solutions, tests: tests.collect() }
    }

    pub fn matrix(&self, report: &JsonReport) -> String {
        let by_names: HashMap<_, _> = self
            .tests
            .iter()
            .map(|&test| ((test.solution.as_str(), test.name.as_str()), test))
            .collect();
        let mut names: Vec<_> = self.tests.iter().map(|test| test.name.as_str()).collect();
        names.sort_by_cached_key(|name| (natural_order(name), *name));
        names.dedup();
        let is_scored = self.solutions.iter().any(|solution| solution.score.is_some());
        let is_searched = self.solutions.iter().any(|solution| !solution.times.is_empty());

        let mut header = vec!["solution", "result"];
        header.extend(is_scored.then_some("score"));
        header.extend(is_searched.then_some("cases"));
        header.extend(&names);
        header.push("notes");
        let rows = self.solutions.iter().map(|solution| {
            let name = solution.contestant.as_ref().unwrap_or(&solution.solution);
            let mut cells = element("th", name) + &result_cell(report, solution);
            if is_scored {
                cells += &element(
                    "td",
                    &solution.score.map(|it| Points(it).to_string()).unwrap_or_default(),
                );
            }
            if is_searched {
                cells += &element("td", &grouped(solution.cases));
            }
            for &test in &names {
                cells += &by_names
                    .get(&(solution.solution.as_str(), test))
                    .map_or("<td></td>".to_owned(), |it| test_cell(it));
            }
            cells + &format!("<td class=\"note\">{}</td>", escaped(&solution.coverage.join("; ")))
        });
        table(&Vec::from_iter(header.into_iter().map(str::to_owned)), rows)
    }
}

fn result_cell(report: &JsonReport, solution: &JsonSolution) -> String {
    let status = solution.status.name();
    match report.findings.iter().position(|finding| finding.is_of(solution)) {
        Some(at) => {
            let verdict = &report.findings[at].verdict;
            let link = format!("<a href=\"#finding-{at}\">{}</a>", escaped(verdict));
            format!("<td class=\"{}\">{link}</td>", class_of(verdict))
        }
        None => format!("<td class=\"{}\">{status}</td>", class_of(status)),
    }
}

fn test_cell(test: &JsonTest) -> String {
    let short = match test.verdict.as_str() {
        "passed" => "AC",
        "wrong-answer" => "WA",
        "runtime-error" => "RTE",
        "time-limit" => "TLE",
        "memory-limit" => "MLE",
        "output-limit" => "OLE",
        "undefined-behaviour" => "UB",
        other => other,
    };
    let score = test.score.map(|score| format!(" <b>{}</b>", Points(score))).unwrap_or_default();
    format!(
        "<td class=\"{}\">{}{score}<br><small>{:.3} s</small></td>",
        class_of(&test.verdict),
        escaped(short),
        test.seconds
    )
}
