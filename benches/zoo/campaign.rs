//! One run of the `duipai` binary on one program.

use std::path::Path;
use std::process::Command;

use serde::Deserialize;

use crate::{Result, catalog};

#[derive(Clone, Copy)]
pub enum Sampler {
    Default,
    /// The baseline: small inputs, drawn uniformly.
    Uniform,
}

impl Sampler {
    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Uniform => "uniform",
        }
    }

    fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::Default => &["--time", "10s"],
            Self::Uniform => &["--sampler", "uniform", "--time", "300ms"],
        }
    }
}

#[derive(Deserialize)]
struct Report {
    findings: Vec<Finding>,
}

#[derive(Deserialize)]
pub struct Finding {
    /// The shrunk input.
    pub input: String,
    /// The number of the first failing case, from 1.
    pub position: u64,
    pub verdict: String,
}

/// What a campaign on one core finds in `program`. A campaign that could not be run is an error, not a miss.
pub fn run(
    problem: &str,
    program: &Path,
    sampler: Sampler,
    (seed, shrink_time): (u64, &str),
) -> Result<Option<Finding>> {
    // A shared corpus would hand each seed the finding of the one before.
    let corpus = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_duipai"));
    command.arg("run").args(catalog::problem_arguments(problem)).arg("-s").arg(program);
    command.args(["--seed", &seed.to_string()]).args(sampler.arguments());
    command.args(["--jobs", "1", "--shrink-time", shrink_time]);
    command.arg("--corpus").arg(corpus.path()).arg("--json");
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;

    let report = serde_json::from_slice::<Report>(&output.stdout);
    let cause = match (output.status.code(), report) {
        (Some(0), Ok(report)) if report.findings.is_empty() => return Ok(None),
        (Some(1), Ok(report)) if !report.findings.is_empty() => {
            return Ok(report.findings.into_iter().next());
        }
        (Some(0 | 1), Err(error)) => format!("unreadable report: {error}"),
        _ => output.status.to_string(),
    };
    let (stdout, stderr) = (excerpt(&output.stdout), excerpt(&output.stderr));
    Err(format!("{command:?}: {cause}\n{stderr}\n{stdout}").into())
}

/// The start of a text that may hold megabytes of input.
pub fn excerpt(text: &[u8]) -> String {
    String::from_utf8_lossy(text).trim_end().chars().take(2000).collect()
}
