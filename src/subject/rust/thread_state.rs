//! What the system knows of another thread: its CPU time, and whether it is asleep.
//!
//! Only Linux tells. Elsewhere the caller goes by elapsed time.

pub(super) use system::{ThreadStatus, cpu_time, lower_priority};

#[cfg(target_os = "linux")]
mod system {
    use std::os::unix::thread::JoinHandleExt;
    use std::path::{Path, PathBuf};
    use std::thread::JoinHandle;
    use std::time::Duration;

    pub fn cpu_time<T>(thread: &JoinHandle<T>) -> Option<Duration> {
        let mut clock = 0;
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the borrowed handle keeps the thread from being joined or detached, so its id is
        // valid, and both pointers are to live locals.
        let is_known = unsafe {
            libc::pthread_getcpuclockid(thread.as_pthread_t() as _, &raw mut clock) == 0
                && libc::clock_gettime(clock, &raw mut time) == 0
        };
        is_known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }

    /// Lets a thread run only when nothing else wants to.
    pub fn lower_priority<T>(thread: &JoinHandle<T>) {
        // SAFETY: the id is valid as above. All zeros is a valid `sched_param`, and the one that
        // `SCHED_IDLE` wants.
        unsafe {
            libc::pthread_setschedparam(
                thread.as_pthread_t() as _,
                libc::SCHED_IDLE,
                &std::mem::zeroed(),
            )
        };
    }

    /// The file in `/proc` that describes one thread.
    pub struct ThreadStatus(Option<PathBuf>);

    impl ThreadStatus {
        pub fn of_this_thread() -> Self {
            let folder = std::fs::read_link("/proc/thread-self").ok();
            Self(folder.map(|folder| Path::new("/proc").join(folder).join("stat")))
        }

        /// Whether it is known to be running, or waiting only for a processor.
        pub fn is_runnable(&self) -> bool {
            let Some(stat) = self.0.as_ref().and_then(|path| std::fs::read_to_string(path).ok())
            else {
                return false;
            };
            // The state follows the thread's name, which is in brackets and may hold any text.
            stat.rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with('R'))
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::thread::JoinHandle;
    use std::time::Duration;

    pub fn cpu_time<T>(_: &JoinHandle<T>) -> Option<Duration> {
        None
    }

    pub fn lower_priority<T>(_: &JoinHandle<T>) {}

    pub struct ThreadStatus;

    impl ThreadStatus {
        pub fn of_this_thread() -> Self {
            Self
        }

        pub fn is_runnable(&self) -> bool {
            false
        }
    }
}
