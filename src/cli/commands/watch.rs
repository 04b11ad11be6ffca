//! `watch`: tests again whenever a file is saved.
//!
//! Each round is a process of its own, with the same arguments. A save kills it wherever it is, and
//! nothing that one round has built or learned can be stale in the next.

use std::io::IsTerminal;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::testing;
use crate::campaign::Action;
use crate::cli::args::{ReportOptions, WatchArgs};
use crate::cli::error::CliError;
use crate::cli::{output, progress};
use crate::error::Error;
use crate::formats::{FileStamps, GuessFor, WatchedFiles};
use crate::results::Status;
use crate::text::printable_path;
use crate::{corpus, interrupt};

/// It is set in the process of a round.
const ROUND_VARIABLE: &str = "DUIPAI_INTERNAL_WATCH_ROUND";
/// The files are polled, since notifications miss saves on network drives and under WSL.
const POLL_EVERY: Duration = Duration::from_millis(100);
/// An editor may save in several steps. The files must stay the same for this long.
const SETTLE_TIME: Duration = Duration::from_millis(40);
const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";

/// It ends on Ctrl-C, with the status of the files as they are. If their round is not over, that is
/// an error.
pub(in crate::cli) fn watch(args: &WatchArgs) -> Result<Status, Error> {
    if std::env::var_os(ROUND_VARIABLE).is_some() {
        return run_round(args);
    }
    progress::handle_interrupts();
    let mut heading = None;
    loop {
        let files = WatchedFiles::of(args.search.problem.as_deref(), &args.common.options);
        let stamps = settled_stamps(&files);
        if std::io::stdout().is_terminal() {
            output::print_bytes(CLEAR_SCREEN)?;
        }
        if let Some(saved) = heading.take() {
            output::print(saved)?;
        }
        let mut round = RoundProcess::start()?;
        let mut status = None;
        while heading.is_none() {
            std::thread::sleep(POLL_EVERY);
            heading = describe_change(&stamps, &files.stamps());
            if interrupt::is_requested() {
                return Ok(status.filter(|_| heading.is_none()).unwrap_or(Status::Error));
            }
            if status.is_none() {
                status = round.status()?;
                if status.is_some() {
                    output::print("waiting for a save; Ctrl-C ends this\n")?;
                }
            }
        }
    }
}

fn settled_stamps(files: &WatchedFiles) -> FileStamps {
    let mut stamps = files.stamps();
    while !interrupt::is_requested() {
        std::thread::sleep(SETTLE_TIME);
        if std::mem::replace(&mut stamps, files.stamps()) == stamps {
            break;
        }
    }
    stamps
}

fn describe_change(before: &FileStamps, now: &FileStamps) -> Option<String> {
    let mut paths = now.keys().chain(before.keys());
    let changed = paths.find(|&path| before.get(path) != now.get(path))?;
    let path = changed.strip_prefix(".").unwrap_or(changed);
    Some(format!("{} has changed\n", printable_path(path)))
}

/// Dropping it kills the process, and with that the programs that it runs.
struct RoundProcess(Child);

impl RoundProcess {
    fn start() -> Result<Self, CliError> {
        let mut command = Command::new(std::env::current_exe().map_err(CliError::Restart)?);
        command.args(std::env::args_os().skip(1)).env(ROUND_VARIABLE, "1").stdin(Stdio::null());
        command.spawn().map(Self).map_err(CliError::Restart)
    }

    /// `None` while it runs.
    fn status(&mut self) -> Result<Option<Status>, CliError> {
        let exit = self.0.try_wait().map_err(CliError::Restart)?;
        Ok(exit.map(|exit| match exit.code() {
            Some(0) => Status::Passed,
            Some(1) => Status::Failed,
            _ => Status::Error,
        }))
    }
}

impl Drop for RoundProcess {
    fn drop(&mut self) {
        // These only fail if it has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The samples and the saved failures, and if those pass, the search.
fn run_round(args: &WatchArgs) -> Result<Status, Error> {
    let invocation =
        testing::completed(args.search.problem.as_deref(), &args.common, GuessFor::Search)?;
    let job =
        testing::search_job(invocation, &args.search, &args.common, &ReportOptions::default())?;
    let models = || job.problems.iter().map(|problem| &problem.model);
    if !models().all(|model| model.can_generate()) {
        output::remark(
            "note",
            "there is no spec or generator, so no search; `duipai init` drafts a spec",
        );
        return job.run_and_show(Action::Check);
    }
    // The search shrinks an input that an earlier round was killed over. A check would only show it.
    let mut stored = models().flat_map(|model| &model.stored).peekable();
    if stored.peek().is_some() && !stored.any(|path| corpus::is_unshrunk(path)) {
        let checked = job.run(Action::Check)?;
        let report = &checked.report;
        // The search meets any error of the check again, unless it is a lack of answers.
        if report.findings().next().is_some() || report.interrupted {
            return job.show(checked);
        }
        job.show_only_rows(&checked)?;
    }
    testing::note_lack_of_judge(&job);
    job.run_and_show(Action::Search)
}
