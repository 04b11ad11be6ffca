//! The progress bar, on a terminal only, and Ctrl-C.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::campaign::{Progress, Settings};
use crate::program;
use crate::text::{counted, grouped};

const REDRAW_EVERY: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

/// The first Ctrl-C ends the job with a summary; the second ends the process.
pub(super) fn stop_on_interrupt(progress: Arc<Progress>) {
    // Without a handler the process still ends, only without its summary.
    let _ = ctrlc::set_handler(move || {
        if progress.is_interrupted() {
            std::process::exit(130);
        }
        progress.interrupt();
        crate::interrupt::request();
        program::kill_all();
    });
}

/// Runs `work` while showing how it goes.
pub(super) fn watching<T>(settings: &Settings, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let (bar, mut search_began) = (ProgressBar::new(STEPS), None);
            while finished.recv_timeout(REDRAW_EVERY) == Err(RecvTimeoutError::Timeout) {
                draw(&bar, settings, &mut search_began);
            }
            bar.finish_and_clear();
        });
        let result = work();
        drop(working);
        result
    })
}

fn draw(bar: &ProgressBar, settings: &Settings, search_began: &mut Option<Instant>) {
    let progress = &settings.progress;
    let restyle = |template| {
        bar.set_style(
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
        )
    };
    let trials = progress.searching.load(Ordering::Relaxed) as u64;
    if trials == 0 {
        restyle("{spinner} {wide_msg}");
        bar.set_message(match progress.shrinking.load(Ordering::Relaxed) {
            0 => "building and replaying".to_owned(),
            findings => format!("shrinking {}", counted(findings as u64, "finding")),
        });
        return bar.tick();
    }
    let elapsed =
        (search_began.get_or_insert_with(Instant::now).elapsed() + REDRAW_EVERY / 2).as_secs_f64();
    let cases = progress.cases.load(Ordering::Relaxed);
    let by_time = settings.time.map_or(0.0, |time| elapsed / time.as_secs_f64());
    let by_cases = settings
        .cases
        .map_or(0.0, |all| cases as f64 * settings.shard.1 as f64 / (all as f64 * trials as f64));
    let done = by_time.max(by_cases).clamp(1e-6, 1.0);
    restyle("{bar:24} {wide_msg}");
    bar.set_position((done * STEPS as f64) as u64);
    let (rate, left) =
        (grouped((cases as f64 / elapsed) as u64), (elapsed / done - elapsed).ceil() as u64);
    let left = humantime::format_duration(Duration::from_secs(left));
    bar.set_message(format!(
        "{}, {rate}/s, {left} left, seed {}",
        counted(cases, "case"),
        settings.seed
    ));
}
