//! The list of our children's jobs, so that all can be killed at once. If duipai itself is killed,
//! Windows ends them.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, Weak};

use super::sys::{self, JobObject};
use crate::sync::lock;

pub struct ChildRegistry {
    jobs: Mutex<Vec<Weak<JobObject>>>,
}

impl ChildRegistry {
    pub fn start(_scratch: &Path) -> io::Result<ChildRegistry> {
        sys::turn_off_error_dialogs();
        Ok(ChildRegistry { jobs: Mutex::default() })
    }

    pub fn kill_all(&self) {
        lock(&self.jobs).iter().filter_map(Weak::upgrade).for_each(|job| job.kill());
    }

    pub(super) fn new_job(&self) -> io::Result<Arc<JobObject>> {
        let job = Arc::new(JobObject::new()?);
        let mut jobs = lock(&self.jobs);
        jobs.retain(|other| other.strong_count() > 0);
        jobs.push(Arc::downgrade(&job));
        Ok(job)
    }
}
