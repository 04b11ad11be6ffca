//! The build cache: folders, called entries, each named by a hash of all that went into it.
//!
//! An entry is made under a temporary name and renamed when complete, and never changes after. So
//! a kill, a full disk or a second duipai cannot leave a broken one. Locks only save work. A power
//! cut or a cleaning tool still can, so an entry that does not match its manifest is made again.
//!
//! A compiler can list the headers that it read only afterwards. Such a build gets a *tracked*
//! entry. A file named after the build's key lists the headers, and the entry's own name is a hash
//! of that key and of the headers as they are now.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use tempfile::{NamedTempFile, TempDir};
use tracing::debug;

use super::manifest;
use crate::files;
use crate::program::error::{IoContext, ProgramError, check_interrupt};
use crate::program::os;
use crate::sync::lock;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// An entry is deleted once it has been unused for this long.
const ENTRY_LIFETIME: Duration = DAY.saturating_mul(30);
const LOCK_POLL_INTERVAL: Duration = Duration::from_millis(10);

/// The prefix of files and folders that are still being written.
const UNFINISHED: &str = "unfinished-";
/// A file in each entry, which is rewritten daily while the entry is in use.
const LAST_USE: &str = ".used";

/// A hash of everything that decides what a build step makes.
#[derive(Clone)]
pub struct CacheKey {
    kind: &'static str,
    hasher: blake3::Hasher,
}

impl CacheKey {
    /// `kind` says what the entry holds, such as "object".
    pub fn new(kind: &'static str) -> CacheKey {
        CacheKey { kind, hasher: blake3::Hasher::new() }.bytes(kind.as_bytes())
    }

    /// The length is hashed too, so that "ab", "c" and "a", "bc" give different keys.
    pub fn bytes(mut self, bytes: &[u8]) -> CacheKey {
        self.hasher.update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
        self
    }

    /// Adds a list, and a mark for its end.
    pub fn words<T: AsRef<OsStr>>(mut self, words: impl IntoIterator<Item = T>) -> CacheKey {
        for word in words {
            self = self.bytes(word.as_ref().as_encoded_bytes());
        }
        self.bytes(b"\0")
    }

    fn file_name(&self) -> String {
        self.hasher.finalize().to_hex()[..32].to_owned()
    }

    /// Adds the state of each file, whose path may be relative to `base`. `None` if one is gone.
    fn with_files(&self, base: &Path, files: &[PathBuf]) -> Option<CacheKey> {
        let mut key = self.clone();
        for file in files {
            // The hundreds of system headers are too many to read each time.
            let state = if os::is_system_file(file) {
                size_and_time(file)?.into_bytes()
            } else {
                fs::read(base.join(file)).ok()?
            };
            key = key.words([file]).bytes(&state);
        }
        Some(key)
    }
}

pub struct BuildCache {
    root: PathBuf,
    /// The entries that have been found intact. Each is read once, as some are very large.
    verified: Mutex<HashSet<PathBuf>>,
}

impl BuildCache {
    pub fn open(folder: &Path) -> Result<BuildCache, ProgramError> {
        // A folder of our own, as old files in it are deleted. The number is its layout's version.
        let root = std::path::absolute(folder.join("builds-1")).path_context("find", folder)?;
        let trial_file = fs::create_dir_all(&root).and_then(|()| tempfile::tempfile_in(&root));
        trial_file.path_context("write to the build cache", folder)?;
        let cache = BuildCache { root, verified: Mutex::default() };
        let is_first_use_today = record_use(&cache.root);
        if is_first_use_today {
            cache.prune();
        }
        Ok(cache)
    }

    /// The entry for `key`. If there is none, `make` fills an empty folder.
    pub fn find_or_make(
        &self,
        key: &CacheKey,
        make: impl FnOnce(&Path) -> Result<(), ProgramError>,
    ) -> Result<PathBuf, ProgramError> {
        if let Some(entry) = self.find(key) {
            return Ok(entry);
        }
        let _lock = self.lock(key)?;
        if let Some(entry) = self.find(key) {
            return Ok(entry);
        }
        debug!("cache miss for {}", key.kind);
        let folder = self.unfinished_folder()?;
        make(folder.path())?;
        self.publish(folder, key)
    }

    /// Like `find_or_make`, for a tracked entry. `make` returns the files that it read, whose paths
    /// may be relative to `base`.
    pub fn find_or_make_tracked(
        &self,
        key: &CacheKey,
        base: &Path,
        make: impl FnOnce(&Path) -> Result<Vec<PathBuf>, ProgramError>,
    ) -> Result<PathBuf, ProgramError> {
        if let Some(entry) = self.find_tracked(key, base) {
            return Ok(entry);
        }
        let _lock = self.lock(key)?;
        if let Some(entry) = self.find_tracked(key, base) {
            return Ok(entry);
        }
        debug!("cache miss for {}", key.kind);
        let folder = self.unfinished_folder()?;
        let started = SystemTime::now();
        let inputs = make(folder.path())?;
        if let Some(full_key) = key.with_files(base, &inputs)
            && !inputs.is_empty()
            && !was_any_edited_since(started, base, &inputs)
        {
            self.save_input_list(key, &inputs).path_context("write to", &self.root)?;
            return self.publish(folder, &full_key);
        }
        // We cannot tell what was compiled, so nobody may find this entry again.
        debug!("this {} is not reused, as its inputs are unknown or have changed", key.kind);
        let unique_key = key.clone().words([folder.path()]);
        self.publish(folder, &unique_key)
    }

    pub fn find(&self, key: &CacheKey) -> Option<PathBuf> {
        let entry = self.root.join(key.file_name());
        if !self.is_intact(&entry) {
            return None;
        }
        debug!("cache hit for {}: {}", key.kind, entry.display());
        record_use(&entry);
        Some(entry)
    }

    pub fn find_tracked(&self, key: &CacheKey, base: &Path) -> Option<PathBuf> {
        let list = fs::read(self.input_list_path(key)).ok()?;
        let inputs: Vec<_> = list.split(|&byte| byte == 0).map(os::path_from_bytes).collect();
        self.find(&key.with_files(base, &inputs)?)
    }

    fn is_intact(&self, entry: &Path) -> bool {
        if lock(&self.verified).contains(entry) && entry.is_dir() {
            return true;
        }
        let is_intact = manifest::is_intact(entry);
        if is_intact {
            lock(&self.verified).insert(entry.to_owned());
        }
        is_intact
    }

    fn input_list_path(&self, key: &CacheKey) -> PathBuf {
        self.root.join(key.file_name() + ".inputs")
    }

    fn save_input_list(&self, key: &CacheKey, inputs: &[PathBuf]) -> io::Result<()> {
        let paths: Vec<_> = inputs.iter().map(|path| path.as_os_str().as_encoded_bytes()).collect();
        let mut file = NamedTempFile::with_prefix_in(UNFINISHED, &self.root)?;
        file.write_all(&paths.join(&0))?;
        let path = self.input_list_path(key);
        if path.is_dir() {
            self.discard(&path);
        }
        files::rename(&file.keep()?.1, &path)
    }

    fn unfinished_folder(&self) -> Result<TempDir, ProgramError> {
        TempDir::with_prefix_in(UNFINISHED, &self.root).path_context("write to", &self.root)
    }

    /// Makes the folder the entry for `key`, unless someone else has just made that entry.
    fn publish(&self, folder: TempDir, key: &CacheKey) -> Result<PathBuf, ProgramError> {
        let entry = self.root.join(key.file_name());
        manifest::write(folder.path(), key.file_name().as_ref()).path_context("write", &entry)?;
        record_use(folder.path());
        if entry.symlink_metadata().is_ok() && !manifest::is_intact(&entry) {
            debug!("replacing a damaged {}: {}", key.kind, entry.display());
            self.discard(&entry);
        }
        match files::rename(folder.path(), &entry) {
            Err(error) if !manifest::is_intact(&entry) => Err(error).path_context("write", &entry),
            _ => Ok(entry),
        }
    }

    /// Waits for whoever is making the same entry. A system without locks just builds it twice.
    fn lock(&self, key: &CacheKey) -> Result<Option<File>, ProgramError> {
        let path = self.root.join(key.file_name() + ".lock");
        let Ok(file) = File::create(&path) else { return Ok(None) };
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            check_interrupt()?;
            std::thread::sleep(LOCK_POLL_INTERVAL);
        }
        Ok(Some(file))
    }

    /// Deletes old entries, old lock files, and what killed builds left.
    fn prune(&self) {
        let Ok(items) = fs::read_dir(&self.root) else { return };
        for item in items.flatten() {
            let path = item.path();
            let name = item.file_name().to_string_lossy().into_owned();
            let is_temporary = name.starts_with(UNFINISHED) || name.ends_with(".lock");
            let lifetime = if is_temporary { DAY } else { ENTRY_LIFETIME };
            let unused_for = age(&path.join(LAST_USE)).or_else(|| age(&path));
            if unused_for.is_none_or(|unused_for| unused_for < lifetime) {
                continue;
            }
            self.discard(&path);
        }
    }

    /// Deletes a file or a folder. It is renamed first, so that nobody finds it half deleted.
    fn discard(&self, path: &Path) {
        let Ok(unique) = self.unfinished_folder() else { return };
        let trash = unique.path().with_extension("old");
        if fs::rename(path, &trash).is_ok() {
            let _ = fs::remove_dir_all(&trash).or_else(|_| fs::remove_file(&trash));
        }
    }
}

/// A text that changes when an installed file is replaced.
pub fn size_and_time(file: &Path) -> Option<String> {
    let metadata = file.metadata().ok()?;
    Some(format!("{} {:?}", metadata.len(), metadata.modified().ok()?))
}

/// A time in the future does not count, as it comes from a wrong clock and not from an edit.
fn was_any_edited_since(start: SystemTime, base: &Path, files: &[PathBuf]) -> bool {
    let since_start = start..=SystemTime::now();
    let mut times = files.iter().filter_map(|file| modified(&base.join(file)));
    times.any(|time| since_start.contains(&time))
}

/// Records a use of the folder, and says whether it was the first for a day.
fn record_use(folder: &Path) -> bool {
    let mark = folder.join(LAST_USE);
    if age(&mark).is_some_and(|age| age <= DAY) {
        return false;
    }
    fs::write(mark, "\n").is_ok()
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

fn age(path: &Path) -> Option<Duration> {
    Some(modified(path)?.elapsed().unwrap_or_default())
}
