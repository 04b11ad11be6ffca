//! What must not outlive duipai: its temporary folder and its children.

use std::path::Path;
use std::sync::{Arc, Mutex, Weak};

use tempfile::TempDir;

use super::error::{Context, ProgramError};
use super::os::Janitor;
pub(super) use crate::sync::lock;

static CURRENT: Mutex<Weak<Scratch>> = Mutex::new(Weak::new());

/// Kills every child and its children. Request the interrupt first, so that the runs
/// which this cuts short return `ProgramError::Interrupted` and no new child starts.
pub fn kill_all() {
    let current = lock(&CURRENT).upgrade();
    if let Some(scratch) = current {
        scratch.janitor.kill_all();
    }
}

pub(super) fn check_interrupt() -> Result<(), ProgramError> {
    if crate::interrupt::is_requested() { Err(ProgramError::Interrupted) } else { Ok(()) }
}

/// One temporary folder for the whole process, removed when its last user is dropped.
pub(super) struct Scratch {
    folder: TempDir,
    pub janitor: Janitor,
}

impl Scratch {
    pub fn shared() -> Result<Arc<Scratch>, ProgramError> {
        let mut current = lock(&CURRENT);
        if let Some(scratch) = current.upgrade() {
            return Ok(scratch);
        }
        let folder =
            TempDir::with_prefix("duipai-").at("make a folder in", &std::env::temp_dir())?;
        let janitor = Janitor::start(folder.path()).at("write to", folder.path())?;
        let scratch = Arc::new(Scratch { folder, janitor });
        *current = Arc::downgrade(&scratch);
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}
