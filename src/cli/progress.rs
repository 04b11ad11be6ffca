//! What happens while a job runs: the progress bar, on a terminal only, and Ctrl-C.

use std::io::IsTerminal;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::campaign::Settings;
use crate::text::{counted, grouped, printable_path};
use crate::{interrupt, program};

const REDRAW_EVERY: Duration = Duration::from_millis(100);
const BAR_STEPS: u64 = 1000;
/// What a shell gives a process that SIGINT has ended.
const INTERRUPTED_EXIT_CODE: i32 = 130;

/// From now on, the first Ctrl-C ends the job with a summary, and the second ends the process.
pub(super) fn handle_interrupts() {
    // Without a handler Ctrl-C still ends the process, only without its summary.
    let _ = ctrlc::set_handler(|| {
        if interrupt::is_requested() {
            std::process::exit(INTERRUPTED_EXIT_CODE);
        }
        interrupt::request();
        program::kill_all();
    });
}

/// Runs `job` while showing how it goes. The job must suspend the bar to print anything.
pub(super) fn supervise<T>(settings: &Settings, job: impl FnOnce(&ProgressBar) -> T) -> T {
    handle_interrupts();
    if !std::io::stderr().is_terminal() {
        return job(&ProgressBar::hidden());
    }
    // Nothing is sent. The drawing thread learns that the job is over when the sender is dropped.
    let (running, finished) = mpsc::channel::<()>();
    let bar = &ProgressBar::new(BAR_STEPS);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut line = ProgressLine { bar: bar.clone(), search_started: None };
            while finished.recv_timeout(REDRAW_EVERY) == Err(RecvTimeoutError::Timeout) {
                line.draw(settings);
            }
            line.bar.finish_and_clear();
        });
        let result = job(bar);
        drop(running);
        result
    })
}

struct ProgressLine {
    bar: ProgressBar,
    search_started: Option<Instant>,
}

impl ProgressLine {
    fn draw(&mut self, settings: &Settings) {
        let solutions = settings.progress.searching.load(Ordering::Relaxed);
        if solutions > 0 {
            return self.draw_search(settings, solutions);
        }
        self.set_template("{spinner} {wide_msg}");
        let findings = settings.progress.shrinking.load(Ordering::Relaxed);
        self.bar.set_message(match building() {
            _ if findings > 0 => format!("shrinking {}", counted(findings as u64, "finding")),
            Some(building) => building,
            None => "running stored inputs".to_owned(),
        });
        self.bar.tick();
    }

    fn draw_search(&mut self, settings: &Settings, solutions: usize) {
        // The search began at some time since the last drawing.
        let started = *self.search_started.get_or_insert_with(Instant::now);
        let seconds = (started.elapsed() + REDRAW_EVERY / 2).as_secs_f64();
        let cases = settings.progress.cases.load(Ordering::Relaxed);
        let shards = settings.shard.map_or(1, |shard| shard.count);
        let part_of_time = settings.time.map_or(0.0, |time| seconds / time.as_secs_f64());
        let part_of_cases = settings.cases.map_or(0.0, |all_cases| {
            cases as f64 / (all_cases as f64 * solutions as f64 / shards as f64)
        });
        // It is never zero, since it is divided by.
        let part_done = part_of_time.max(part_of_cases).clamp(1e-6, 1.0);
        let left = Duration::from_secs((seconds / part_done - seconds).ceil() as u64);
        self.set_template("{bar:24} {wide_msg}");
        self.bar.set_position((part_done * BAR_STEPS as f64) as u64);
        self.bar.set_message(format!(
            "{}, {}/s, {} left, seed {}{}",
            counted(cases, "case"),
            grouped((cases as f64 / seconds) as u64),
            humantime::format_duration(left),
            settings.seed,
            building().map_or(String::new(), |building| format!(", {building}"))
        ));
    }

    fn set_template(&self, template: &str) {
        let style = ProgressStyle::with_template(template);
        self.bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    }
}

/// Such as "building a.cpp, brute.cpp".
fn building() -> Option<String> {
    let mut names: Vec<_> = program::programs_being_built()
        .iter()
        .map(|path| printable_path(path).to_string())
        .collect();
    names.sort();
    names.dedup();
    (!names.is_empty()).then(|| format!("building {}", names.join(", ")))
}
