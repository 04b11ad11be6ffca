//! How a child process finds its parent's campaign.

use std::cell::Cell;
use std::process::Command;
use std::{env, io, thread};

/// Holds a [`CampaignAddress::id`] in a child process.
const VARIABLE: &str = "DUIPAI_CHILD_OF";

thread_local! {
    static EARLIER_CAMPAIGNS: Cell<u64> = const { Cell::new(0) };
}

/// Tells one run of a campaign from the others of this process.
#[derive(Clone)]
pub(crate) struct CampaignAddress {
    /// Rust's test harness names each test's thread after the test.
    thread: Option<String>,
    id: String,
}

/// What this process is to a campaign.
pub(crate) enum ProcessRole {
    Parent,
    /// A child that was started for this campaign.
    Child,
    /// A child that is on its way to a later one.
    ChildOfAnother,
}

impl CampaignAddress {
    /// The address of a campaign that starts now, on this thread.
    pub fn next(problem: &str) -> Self {
        let number = EARLIER_CAMPAIGNS.replace(EARLIER_CAMPAIGNS.get() + 1);
        let thread = thread::current().name().map(str::to_owned);
        Self { id: format!("{thread:?} {number} {problem:?}"), thread }
    }

    pub fn role(&self) -> ProcessRole {
        match env::var_os(VARIABLE) {
            None => ProcessRole::Parent,
            Some(id) if *id == *self.id => ProcessRole::Child,
            Some(_) => ProcessRole::ChildOfAnother,
        }
    }

    /// The command that starts a child for this campaign.
    pub(super) fn command(&self) -> io::Result<Command> {
        let mut command = Command::new(env::current_exe()?);
        match self.thread.as_deref() {
            Some("main") => command.args(env::args_os().skip(1)),
            Some(test) => command.args([test, "--exact", "--include-ignored", "--nocapture"]),
            None => {
                return Err(io::Error::other(
                    "the campaign must be run on the thread of a test or of `main`",
                ));
            }
        };
        command.env(VARIABLE, &self.id).env("RUST_BACKTRACE", "0");
        Ok(command)
    }
}
