//! Sharing work and workers between threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

/// A user's input format may recurse deeply, so workers get more stack than Rust's default.
const WORKER_STACK_BYTES: usize = 16 << 20;

/// Locks even if the mutex is poisoned. That means that a panic is already on its way up, and a
/// second one would only hide it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on up to `jobs` threads at once: on fewer if the system refuses more, and on this
/// thread if it refuses all. A worker's panic is passed on.
pub(crate) fn on_threads(jobs: usize, work: impl Fn() + Sync) {
    thread::scope(|scope| {
        let mut workers = Vec::new();
        for _ in 0..jobs {
            let builder = thread::Builder::new().stack_size(WORKER_STACK_BYTES);
            let Ok(worker) = builder.spawn_scoped(scope, &work) else { break };
            workers.push(worker);
        }
        if workers.is_empty() {
            work();
        }
        for worker in workers {
            if let Err(panic) = worker.join() {
                std::panic::resume_unwind(panic);
            }
        }
    });
}

/// Maps `items` in parallel, keeping their order.
pub(crate) fn parallel_map<T: Sync, U: Send>(
    jobs: usize,
    items: &[T],
    map: impl Fn(&T) -> U + Sync,
) -> Vec<U> {
    let next_index = AtomicUsize::new(0);
    let results = Mutex::new(Vec::new());
    on_threads(jobs.min(items.len()), || {
        loop {
            let index = next_index.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { break };
            let result = map(item);
            lock(&results).push((index, result));
        }
    });
    let mut results = std::mem::take(&mut *lock(&results));
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Things that one thread uses at a time. A thread gets back the one it used last, if that is
/// free, since its memory is still in that core's cache.
pub(crate) struct Pool<T>(Mutex<Vec<(ThreadId, T)>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Pool<T> {
    /// `None` if all are in use.
    pub fn take(&self) -> Option<T> {
        let mut idle = lock(&self.0);
        let own = idle.iter().position(|(user, _)| *user == thread::current().id());
        let last = idle.len().checked_sub(1);
        let (_, item) = idle.swap_remove(own.or(last)?);
        Some(item)
    }

    pub fn put(&self, item: T) {
        lock(&self.0).push((thread::current().id(), item));
    }
}
