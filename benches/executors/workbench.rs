//! A temporary folder with the benchmark's programs built, and the three ways of testing them.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

/// Runs oj without its look-up of newer releases, which would be timed too.
const OJ: &str = "import sys, onlinejudge_command.main as oj
oj.update_checking.run = lambda: True
oj.main(sys.argv[1:])";

pub struct Workbench(TempDir);

pub fn report(campaign: Child) -> Value {
    let output = campaign.wait_with_output().expect("it was started");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    serde_json::from_slice(&output.stdout).expect("a JSON report")
}

impl Workbench {
    pub fn new() -> Self {
        let bench = Self(TempDir::new().expect("a temporary folder"));
        let programs = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/executors/programs");
        for entry in fs::read_dir(programs).expect("the programs").flatten() {
            fs::copy(entry.path(), bench.0.path().join(entry.file_name())).expect("a copy");
        }
        bench.bash("c++ -O2 -o gen gen.cpp");
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    /// What the script prints, or what it complains of.
    pub fn try_bash(&self, script: &str) -> Result<String, String> {
        let output = self.command("bash").args(["-ec", script]).output().expect("bash runs");
        let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }

    pub fn bash(&self, script: &str) -> String {
        self.try_bash(script).unwrap_or_else(|complaint| panic!("{script}\n{complaint}"))
    }

    pub fn duipai(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_duipai"));
        command.args(arguments.split(' '));
        command
    }

    pub fn start(&self, arguments: &str, seconds: u32) -> Child {
        let arguments = format!("run {arguments} --seed 1 --sampler 1 --json --time {seconds}s");
        self.duipai(&arguments).stdout(Stdio::piped()).spawn().expect("duipai runs")
    }

    /// Compared cases a second, and the executor that ran them.
    pub fn campaign(&self, arguments: &str, seconds: u32) -> (f64, String) {
        let report = report(self.start(arguments, seconds));
        let number = |key: &str| report[key].as_f64().expect("a number");
        (
            number("compared") / number("seconds"),
            report["solutions"][0]["executor"].as_str().unwrap_or_default().to_owned(),
        )
    }

    /// Cases a second of the usual loop, where `body` tests the file `in`.
    pub fn bash_loop(&self, body: &str, seconds: u32) -> f64 {
        let started = Instant::now();
        let cases = self.bash(&format!(
            "for ((i = 0; SECONDS < {seconds}; i++)); do ./gen $i >in; {body}; done; echo $i"
        ));
        cases.parse::<f64>().expect("a count") / started.elapsed().as_secs_f64()
    }

    /// Cases a second of oj's generate-input, generate-output and test, if it is installed.
    pub fn oj(&self, cases: u32) -> Option<f64> {
        self.bash("c++ -O2 -o fast fast.cpp; c++ -O2 -o other other.cpp");
        let python = self.bash("python3 -c 'import sys; print(sys.executable)'");
        let count = cases.to_string();
        let steps: [&[&str]; 3] = [
            &["generate-input", "./gen", &count],
            &["generate-output", "-c", "./other"],
            &["test", "-c", "./fast"],
        ];
        let time = |arguments: &[&str]| {
            let started = Instant::now();
            let output = self.command(&python).args(["-c", OJ]).args(arguments).output().ok()?;
            output.status.success().then(|| started.elapsed().as_secs_f64())
        };
        // Its start-up is paid once a campaign, not once a case, so it is left out.
        let start_up = time(&["--help"])?;
        let all: f64 =
            steps.into_iter().map(|step| Some(time(step)? - start_up)).sum::<Option<_>>()?;
        Some(f64::from(cases) / all)
    }
}
