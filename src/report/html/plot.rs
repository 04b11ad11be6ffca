//! A plot of time against the size of the input, with the time limit. Both axes are logarithmic, so a
//! time that grows as a power is a straight line.

use std::fmt::Write;

use super::markup::{class_of, escaped};
use super::matrix::ProblemRuns;

// The picture, and the part of it that is inside the axes.
const WIDTH: f64 = 760.0;
const HEIGHT: f64 = 330.0;
const LEFT: f64 = 60.0;
const RIGHT: f64 = 740.0;
const TOP: f64 = 15.0;
const BOTTOM: f64 = 285.0;
// Values outside these are drawn at the edge.
const SECONDS: (f64, f64) = (1e-6, 1e6);
const BYTES: (f64, f64) = (1.0, 1e12);

struct PlottedRun<'a> {
    bytes: f64,
    seconds: f64,
    verdict: &'a str,
    label: String,
}

/// From one power of ten to another.
struct LogAxis {
    first_power: i32,
    last_power: i32,
    start: f64,
    end: f64,
}

impl LogAxis {
    fn new(values: impl Iterator<Item = f64> + Clone, start: f64, end: f64) -> Self {
        let first_power = values.clone().fold(f64::MAX, f64::min).log10().floor() as i32;
        let last_power = values.fold(0.0, f64::max).log10().floor() as i32 + 1;
        Self { first_power, last_power, start, end }
    }

    fn place(&self, value: f64) -> f64 {
        let powers = f64::from(self.last_power - self.first_power);
        self.start
            + (self.end - self.start) * (value.log10() - f64::from(self.first_power)) / powers
    }

    /// The place and the power of each mark.
    fn marks(&self) -> impl Iterator<Item = (f64, i32)> {
        (self.first_power..=self.last_power).map(|power| (self.place(10f64.powi(power)), power))
    }
}

/// Nothing if no run was timed.
pub(super) fn time_against_size(problem: &ProblemRuns) -> String {
    let runs = runs_of(problem);
    if runs.is_empty() {
        return String::new();
    }
    let limit = problem.solutions.iter().filter_map(|it| it.time_limit).reduce(f64::max);
    let limit = limit.map(|seconds| seconds.clamp(SECONDS.0, SECONDS.1));
    let across = LogAxis::new(runs.iter().map(|run| run.bytes), LEFT, RIGHT);
    let up = LogAxis::new(runs.iter().map(|run| run.seconds).chain(limit), BOTTOM, TOP);

    let mut svg = format!(
        "<svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" aria-label=\"time against size\">\n"
    );
    for (x, power) in across.marks() {
        svg += &line("", [x, TOP, x, BOTTOM]);
        svg += &text(x, BOTTOM + 16.0, "middle", &with_unit(power, &["B", "kB", "MB", "GB", "TB"]));
    }
    for (y, power) in up.marks() {
        svg += &line("", [LEFT, y, RIGHT, y]);
        svg += &text(LEFT - 6.0, y + 4.0, "end", &with_unit(power + 6, &["µs", "ms", "s"]));
    }
    svg += &text(
        (LEFT + RIGHT) / 2.0,
        HEIGHT - 8.0,
        "middle",
        "CPU time against the size of the input",
    );
    // A class has thousands of runs, and most of them fall on a spot that is taken.
    let mut taken = foldhash::HashSet::default();
    for run in &runs {
        let (x, y) = (across.place(run.bytes).round(), up.place(run.seconds).round());
        let class = class_of(run.verdict);
        if taken.insert((x as i32, y as i32, class)) {
            let title = escaped(&run.label);
            let _ = writeln!(
                svg,
                "<circle class=\"{class}\" cx=\"{x}\" cy=\"{y}\" r=\"3.5\"><title>{title}</title></circle>"
            );
        }
    }
    if let Some(limit) = limit {
        let y = up.place(limit);
        svg += &line("limit", [LEFT, y, RIGHT, y]);
        svg += &text(LEFT + 6.0, y - 5.0, "start", &format!("limit {limit} s"));
    }
    svg + "</svg>\n"
}

fn runs_of<'a>(problem: &ProblemRuns<'a>) -> Vec<PlottedRun<'a>> {
    let run = |bytes: u64, seconds: f64, verdict, name: String| PlottedRun {
        bytes: (bytes as f64).clamp(BYTES.0, BYTES.1),
        seconds: seconds.clamp(SECONDS.0, SECONDS.1),
        verdict,
        label: format!("{name}: {bytes} bytes, {seconds} s"),
    };
    let mut runs = Vec::new();
    for test in problem.tests.iter().filter(|test| test.input_bytes > 0) {
        runs.push(run(
            test.input_bytes,
            test.seconds,
            &test.verdict,
            format!("{} on {}", test.solution, test.name),
        ));
    }
    for solution in problem.solutions {
        for &(bytes, seconds) in &solution.times {
            let is_slow = solution.time_limit.is_some_and(|limit| seconds >= limit);
            runs.push(run(
                bytes,
                seconds,
                if is_slow { "time-limit" } else { "passed" },
                solution.solution.clone(),
            ));
        }
    }
    runs
}

/// Ten to the `power`, in the first of `units`. Each of the others is a thousand of the one before.
fn with_unit(power: i32, units: &[&str]) -> String {
    let unit = (power.max(0) as usize / 3).min(units.len() - 1);
    format!("{} {}", 10f64.powi(power - 3 * unit as i32), units[unit])
}

fn line(class: &str, [x1, y1, x2, y2]: [f64; 4]) -> String {
    format!(
        "<line class=\"{class}\" x1=\"{x1:.0}\" y1=\"{y1:.0}\" x2=\"{x2:.0}\" y2=\"{y2:.0}\"/>\n"
    )
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!("<text x=\"{x:.0}\" y=\"{y:.0}\" text-anchor=\"{anchor}\">{words}</text>\n")
}
