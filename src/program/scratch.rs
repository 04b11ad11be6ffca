//! What must not outlive duipai: its temporary folder and its child processes.

use std::path::Path;
use std::sync::{Arc, Mutex, Weak};

use tempfile::TempDir;

use super::error::{IoContext, ProgramError};
use super::os::ChildRegistry;
use crate::sync::lock;

static CURRENT: Mutex<Weak<Scratch>> = Mutex::new(Weak::new());

/// Kills every child and its children. Request the interrupt first, so that the runs
/// which this cuts short return `ProgramError::Interrupted` and no new child starts.
pub fn kill_all() {
    let current = lock(&CURRENT).upgrade();
    if let Some(scratch) = current {
        scratch.children.kill_all();
    }
}

/// One temporary folder for the whole process, removed when its last user is dropped.
pub(super) struct Scratch {
    folder: TempDir,
    children: Arc<ChildRegistry>,
}

impl Scratch {
    /// The folder that is in use, or else a new one.
    pub fn shared() -> Result<Arc<Scratch>, ProgramError> {
        let mut current = lock(&CURRENT);
        if let Some(scratch) = current.upgrade() {
            return Ok(scratch);
        }
        let folder = TempDir::with_prefix("duipai-")
            .path_context("make a folder in", &std::env::temp_dir())?;
        let children =
            ChildRegistry::start(folder.path()).path_context("write to", folder.path())?;
        let scratch = Arc::new(Scratch { folder, children: Arc::new(children) });
        *current = Arc::downgrade(&scratch);
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn children(&self) -> &Arc<ChildRegistry> {
        &self.children
    }
}
