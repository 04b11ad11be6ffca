//! The commands and their arguments. Scripts depend on every name here.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::formats::{ExportFormat, Options, TemplateKind, units};
use crate::input::Size;
use crate::results::Shard;

const EXAMPLES: &str = "\
Examples:
  duipai run                                     find and shrink a failing input, with the files here
  duipai run sum.spec -s fast.cpp -r brute.cpp   the same, with each file named
  duipai test                                    run the samples and the saved failures
  duipai watch                                   do both again on every save
  duipai run ball -s my.cpp                      a built-in problem needs no reference
  duipai run --gen gen.py -s a.cpp -r b.py       with the generator you already have
  duipai init sum                                start a problem folder

PROBLEM is a built-in name (duipai list), a .spec file, a problem folder or a package.
Exit codes: 0 nothing wrong, 1 a failure was found, 2 the job could not be done.";

/// Finds the smallest input on which a program disagrees with a slow, trusted one
#[derive(Parser)]
#[command(name = "duipai", version, after_help = EXAMPLES)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Replay the corpus, then search; shrink and save what fails
    #[command(after_help = "\
Examples:
  duipai run                                     the files here, or else every built-in solver
  duipai run sum.spec -s fast.cpp -r brute.cpp
  duipai run ball -s submissions/ --time 2m      a whole class
  duipai run --seed 7 --cases 1e6 --shard 2/8 --json > 2.json
  duipai run path/to/kattis-package")]
    Run(RunArgs),
    /// Run the one generated case that a report named, and shrink it if it fails
    #[command(after_help = "Example:\n  duipai replay ball:v1:42:small:7 -s my.cpp")]
    Replay(ReplayArgs),
    /// Shrink a failing input that you bring
    #[command(after_help = "\
Examples:
  duipai shrink sum.spec big.in -s fast.cpp -r brute.cpp
  duipai shrink ball --artifact fuzz/artifacts/ball/crash-1f0c")]
    Shrink(ShrinkArgs),
    /// Run the samples, the saved failures or a folder of tests, with a row for each
    #[command(
        visible_alias = "test",
        after_help = "\
Examples:
  duipai test                                    the solution here, on its samples and saved failures
  duipai check test/ -s main.cpp
  duipai check --junit report.xml                the whole corpus, as in CI"
    )]
    Check(CheckArgs),
    /// On every save: run the samples and the saved failures, then search
    #[command(after_help = "\
Examples:
  duipai watch
  duipai watch sum.spec -s fast.cpp -r brute.cpp --time 1m")]
    Watch(WatchArgs),
    /// Write a set of tests that fails every wrong solution it can, for a judge
    #[command(after_help = "\
Examples:
  duipai suite sum.spec -r std.cpp -s wrong/ --count 20 --out data
  duipai suite sum.spec -r std.cpp --format hydro --out testdata
  duipai suite sum.spec -r std.cpp --from data --out again

Here -s names the wrong solutions. It exits with 1 if one of them passes every test.")]
    Suite(SuiteArgs),
    /// Print an input
    #[command(after_help = "Example:\n  duipai gen sum.spec --seed 1 --size max > big.in")]
    Gen(GenerateArgs),
    /// Say whether an input is legal, and where it is not
    #[command(after_help = "Example:\n  duipai validate sum.spec big.in")]
    Validate(ValidateArgs),
    /// Print the optimized solver's answer
    #[command(
        after_help = "Example:\n  duipai gen sliding --seed 1 | duipai solve sliding --moves"
    )]
    Solve(SolveArgs),
    /// Judge an answer file
    #[command(after_help = "Example:\n  duipai judge ball ball.in ball.out")]
    Judge(JudgeArgs),
    /// List the built-in problems
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Print a draft of a spec that accepts some samples
    #[command(after_help = "Example:\n  duipai infer samples/ --statement problem.md > input.spec")]
    Infer {
        /// A sample's input, or a folder of NAME.in files
        #[arg(value_name = "SAMPLE", required = true)]
        samples: Vec<PathBuf>,
        /// The statement, for names and bounds: text, Markdown or LaTeX, in English or Chinese
        #[arg(long, value_name = "FILE")]
        statement: Option<PathBuf>,
    },
    /// Write a problem folder, with any samples and programs that it has
    #[command(after_help = "\
Examples:
  duipai init sum && cd sum && duipai run
  duipai init --with checker,generator --language python")]
    Init(InitArgs),
    /// Write a folder for each problem that the Competitive Companion browser extension sends
    Listen {
        /// Where the folders go
        #[arg(default_value = ".")]
        folder: PathBuf,
        /// [default: the first free one of those that the extension sends to]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
    },
    /// Show each setting, and where it comes from
    Config {
        /// A built-in name, a .spec file or a problem folder [default: the files here]
        problem: Option<PathBuf>,
    },
    /// Merge the JSON reports of a campaign's shards, and print the whole
    #[command(after_help = "Example:\n  duipai merge shard-*.json --junit report.xml > all.json")]
    Merge(MergeArgs),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  duipai completions bash > ~/.local/share/bash-completion/completions/duipai"
    )]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub fn report_options(&self) -> Option<&ReportOptions> {
        match self {
            Command::Run(RunArgs { reports, .. })
            | Command::Replay(ReplayArgs { reports, .. })
            | Command::Shrink(ShrinkArgs { reports, .. })
            | Command::Suite(SuiteArgs { reports, .. })
            | Command::Check(CheckArgs { reports, .. }) => Some(reports),
            _ => None,
        }
    }
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reports")]
pub(super) struct ReportOptions {
    /// Print one JSON object instead of the report for people
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub files: ReportFiles,
}

#[derive(Args, Clone, Default)]
pub(super) struct ReportFiles {
    /// Also write JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Also write one page with the tests, a plot of the times and the findings
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also write the scoreboard as CSV
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
}

/// How a command that has no report prints its answer.
#[derive(Clone, Copy)]
pub(super) enum OutputStyle {
    Text,
    Json,
}

/// From the flag `--json`.
impl From<bool> for OutputStyle {
    fn from(json: bool) -> Self {
        if json { OutputStyle::Json } else { OutputStyle::Text }
    }
}

/// What every command that tests solutions takes.
#[derive(Args)]
pub(super) struct CommonArgs {
    /// Threads to use [default: all cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub jobs: Option<u16>,
    /// Stop shrinking a finding after this long; the unshrunk input is saved first
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = units::duration)]
    pub shrink_time: Duration,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum SamplerChoice {
    /// Version 1, beside a search that learns from samples, sources and runs
    Guided,
    /// Version 1 alone: exhaustive, then biased towards bounds, ties and shapes
    #[value(name = "1", alias = "v1")]
    V1,
    /// Small and uniform, as a baseline
    Uniform,
}

/// What every command that searches takes.
#[derive(Args)]
pub(super) struct SearchArgs {
    /// A built-in name, a .spec file, a problem folder or a package [default: the files here]
    pub problem: Option<PathBuf>,
    /// [default: random, and printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Stop after this many cases of each problem; the seed alone then decides what is found
    #[arg(long, value_name = "N", value_parser = units::count)]
    pub cases: Option<u64>,
    /// Stop searching after this long [default: 10s, unless --cases is given]
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    pub time: Option<Duration>,
    /// Generate only cases of these sizes
    #[arg(long, value_name = "SIZES", value_delimiter = ',')]
    pub size: Vec<Size>,
}

#[derive(Args)]
pub(super) struct WatchArgs {
    #[command(flatten)]
    pub search: SearchArgs,
    #[command(flatten)]
    pub common: CommonArgs,
}

#[derive(Args)]
pub(super) struct RunArgs {
    #[command(flatten)]
    pub search: SearchArgs,
    /// Run part K of N of the campaign; K counts from 1
    #[arg(long, value_name = "K/N", value_parser = units::shard, requires = "seed")]
    pub shard: Option<Shard>,
    /// How inputs are drawn
    #[arg(long, default_value = "guided")]
    pub sampler: SamplerChoice,
    /// Spend the whole budget on finding a slow input, and save the slowest even within the limit
    #[arg(long, conflicts_with_all = ["sampler", "size"])]
    pub slowest: bool,
    #[command(flatten)]
    pub common: CommonArgs,
    #[command(flatten)]
    pub reports: ReportOptions,
}

#[derive(Args)]
pub(super) struct ReplayArgs {
    /// From a report
    pub token: String,
    /// Where the token's problem is now, if it has moved
    pub problem: Option<PathBuf>,
    #[command(flatten)]
    pub common: CommonArgs,
    #[command(flatten)]
    pub reports: ReportOptions,
}

#[derive(Args)]
pub(super) struct ShrinkArgs {
    /// A built-in name, a .spec file or a problem folder
    pub problem: PathBuf,
    /// The failing input; - for standard input
    pub file: PathBuf,
    /// FILE is an artifact of a fuzzer
    #[arg(long)]
    pub artifact: bool,
    #[command(flatten)]
    pub common: CommonArgs,
    #[command(flatten)]
    pub reports: ReportOptions,
}

#[derive(Args)]
pub(super) struct CheckArgs {
    /// A problem, or a folder of tests [default: the files here, or else the whole corpus]
    pub problem: Option<PathBuf>,
    #[command(flatten)]
    pub common: CommonArgs,
    #[command(flatten)]
    pub reports: ReportOptions,
}

#[derive(Args)]
pub(super) struct SuiteArgs {
    /// A .spec file, a problem folder or a package [default: the problem folder here]
    pub problem: Option<PathBuf>,
    /// The folder to write, which must be new or empty
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// How many tests
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub count: u16,
    /// The judge whose layout and configuration to write
    #[arg(long, default_value = "plain")]
    pub format: ExportFormat,
    /// Replace the set that is in the folder
    #[arg(long)]
    pub force: bool,
    /// Make the same tests as this manifest or its folder records, with no search
    #[arg(long, value_name = "MANIFEST", conflicts_with_all = ["count", "seed", "cases", "time"])]
    pub from: Option<PathBuf>,
    /// [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Stop each of its searches after this many cases
    #[arg(long, value_name = "N", value_parser = units::count)]
    pub cases: Option<u64>,
    /// The time for all its searches together [default: 30s, unless --cases is given]
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    pub time: Option<Duration>,
    #[command(flatten)]
    pub common: CommonArgs,
    #[command(flatten)]
    pub reports: ReportOptions,
}

#[derive(Args)]
pub(super) struct GenerateArgs {
    /// A built-in name, a .spec file or a problem folder
    pub problem: Option<PathBuf>,
    /// [default: random, and printed on standard error]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[arg(long, default_value = "small")]
    pub size: Size,
    /// Which case of that size: with --size max, 0 is uniform, 1 highest and 2 lowest
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub index: u32,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub(super) struct ValidateArgs {
    /// A built-in name, a .spec file or a problem folder
    pub problem: PathBuf,
    /// [default: standard input]
    pub file: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub(super) struct SolveArgs {
    /// A built-in name; or a .spec file or problem folder, whose solution is then run
    pub problem: PathBuf,
    /// [default: standard input]
    pub file: Option<PathBuf>,
    /// For the sliding puzzle: also print the moves of the blank that solve it
    #[arg(long = "moves")]
    pub with_steps: bool,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub(super) struct JudgeArgs {
    /// A built-in name, a .spec file or a problem folder
    pub problem: PathBuf,
    pub input: PathBuf,
    /// The answer to judge; - for standard input
    pub output: PathBuf,
    /// For the sliding puzzle: OUTPUT has moves, as from `solve --moves`
    #[arg(long = "moves")]
    pub with_steps: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Args)]
pub(super) struct InitArgs {
    /// It is made if it is not there
    #[arg(default_value = ".")]
    pub folder: PathBuf,
    /// Also write these programs, to start from
    #[arg(long, value_name = "PROGRAMS", value_delimiter = ',')]
    pub with: Vec<TemplateKind>,
    /// Of the programs that are written [default: your own templates, or else cpp]
    #[arg(long)]
    pub language: Option<TemplateLanguage>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum TemplateLanguage {
    #[value(alias = "c++")]
    Cpp,
    #[value(alias = "py")]
    Python,
}

#[derive(Args)]
pub(super) struct MergeArgs {
    #[arg(required = true)]
    pub reports: Vec<PathBuf>,
    /// Accepted for symmetry: the output is always JSON
    #[arg(long, hide = true)]
    pub json: bool,
    #[command(flatten)]
    pub files: ReportFiles,
}
