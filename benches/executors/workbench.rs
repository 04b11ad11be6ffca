//! A temporary folder with the benchmark's programs built, and the three ways of testing them.

use std::fs;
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
        // The bulky program's files are the loop's own, under the names that it opens.
        bench.bash(
            "(echo '#define BULKY'; cat fast.cpp) > bulky.cpp; ln -s in sum.in; ln -s out sum.out
             for name in fast other bulky gen; do c++ -O2 -o $name $name.cpp; done",
        );
        // A first campaign of each fills the build cache.
        bench.campaign("small.spec -s fast.cpp -s bulky.cpp -r other.cpp", 1);
        bench
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    fn bash(&self, script: &str) -> String {
        let output = self.command("bash").args(["-ec", script]).output().expect("bash runs");
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// The interpreter itself: a version manager's shim would slow the loop down unfairly.
    pub fn python(&self) -> String {
        self.bash("python3 -c 'import sys; print(sys.executable)'")
    }

    pub fn start(&self, arguments: &str, seconds: u32) -> Child {
        let arguments = format!("run {arguments} --seed 1 --sampler 1 --json --time {seconds}s");
        let mut command = self.command(env!("CARGO_BIN_EXE_duipai"));
        command.args(arguments.split(' ')).stdout(Stdio::piped()).spawn().expect("duipai runs")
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

    /// Cases a second of the usual loop, where `body` turns `in` into `out` and `ans`.
    pub fn bash_loop(&self, body: &str, seconds: u32) -> f64 {
        let started = Instant::now();
        let cases = self.bash(&format!(
            "for ((i = 0; SECONDS < {seconds}; i++)); do ./gen $i >in; {body}; diff out ans; done; echo $i"
        ));
        cases.parse::<f64>().expect("a count") / started.elapsed().as_secs_f64()
    }

    /// Cases a second of oj's generate-input, generate-output and test, if it is installed.
    pub fn oj(&self, cases: u32) -> Option<f64> {
        let (python, count) = (self.python(), cases.to_string());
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
