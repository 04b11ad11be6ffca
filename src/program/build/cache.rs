//! The build cache: folders named by a hash of all that went into them.
//!
//! An entry is made under a temporary name and renamed when complete, and never changes after. So
//! a kill, a full disk or a second duipai cannot leave a broken one. Locks only save work.

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::{NamedTempFile, TempDir};

use crate::program::error::{Context, ProgramError};
use crate::program::os;
use crate::program::scratch::check_interrupt;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const UNFINISHED: &str = "unfinished-";
/// Made in each entry, and renewed daily while the entry is in use.
const LAST_USE: &str = ".used";

#[derive(Clone)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new(kind: &str) -> Key {
        Key(blake3::Hasher::new()).bytes(kind.as_bytes())
    }

    pub fn bytes(mut self, bytes: &[u8]) -> Key {
        self.0.update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
        self
    }

    pub fn words<T: AsRef<OsStr>>(self, words: impl IntoIterator<Item = T>) -> Key {
        let add = |key: Key, word: T| key.bytes(word.as_ref().as_encoded_bytes());
        words.into_iter().fold(self, add).bytes(b"\0")
    }

    fn name(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}

pub struct Cache {
    root: PathBuf,
}

impl Cache {
    pub fn open(folder: &Path) -> Result<Cache, ProgramError> {
        // A folder of our own, as old files in it are deleted.
        let root = std::path::absolute(folder.join("builds-1")).at("find", folder)?;
        let writable = fs::create_dir_all(&root).and_then(|()| tempfile::tempfile_in(&root));
        writable.at("write to the build cache", folder)?;
        let cache = Cache { root };
        if renew(&cache.root) {
            cache.prune();
        }
        Ok(cache)
    }

    /// The entry for `key`. If there is none, `make` fills an empty folder.
    pub fn entry(
        &self,
        key: &Key,
        make: impl FnOnce(&Path) -> Result<(), ProgramError>,
    ) -> Result<PathBuf, ProgramError> {
        if let Some(entry) = self.find(key) {
            return Ok(entry);
        }
        let _lock = self.lock(key)?;
        if let Some(entry) = self.find(key) {
            return Ok(entry);
        }
        let folder = self.unfinished()?;
        make(folder.path())?;
        self.publish(folder, key)
    }

    /// Like `entry`, for a build that only afterwards can list the files that it read, relative
    /// to `base`. The list is kept under `key`, and the entry under `key` and those files' state.
    pub fn tracked_entry(
        &self,
        key: &Key,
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
        let (folder, started) = (self.unfinished()?, SystemTime::now());
        let inputs = make(folder.path())?;
        let full_key = with_files(key, base, &inputs);
        let during = started..=SystemTime::now();
        let edited = |input| modified(&base.join(input)).is_some_and(|it| during.contains(&it));
        match full_key.filter(|_| !inputs.is_empty() && !inputs.iter().any(edited)) {
            Some(full_key) => {
                self.save_list(key, &inputs).at("write to", &self.root)?;
                self.publish(folder, &full_key)
            }
            // We cannot tell what was compiled, so nobody may find this entry again.
            None => {
                let unique = key.clone().words([folder.path()]);
                self.publish(folder, &unique)
            }
        }
    }

    pub fn find(&self, key: &Key) -> Option<PathBuf> {
        let entry = self.root.join(key.name());
        entry.is_dir().then(|| {
            renew(&entry);
            entry
        })
    }

    pub fn find_tracked(&self, key: &Key, base: &Path) -> Option<PathBuf> {
        let list = fs::read(self.list_path(key)).ok()?;
        let inputs: Vec<_> = list.split(|&byte| byte == 0).map(os::path_from_bytes).collect();
        self.find(&with_files(key, base, &inputs)?)
    }

    fn list_path(&self, key: &Key) -> PathBuf {
        self.root.join(key.name() + ".inputs")
    }

    fn save_list(&self, key: &Key, inputs: &[PathBuf]) -> std::io::Result<()> {
        let names: Vec<_> = inputs.iter().map(|it| it.as_os_str().as_encoded_bytes()).collect();
        let mut file = NamedTempFile::with_prefix_in(UNFINISHED, &self.root)?;
        file.write_all(&names.join(&0))?;
        file.persist(self.list_path(key))?;
        Ok(())
    }

    fn unfinished(&self) -> Result<TempDir, ProgramError> {
        TempDir::with_prefix_in(UNFINISHED, &self.root).at("write to", &self.root)
    }

    fn publish(&self, folder: TempDir, key: &Key) -> Result<PathBuf, ProgramError> {
        let entry = self.root.join(key.name());
        renew(folder.path());
        match fs::rename(folder.path(), &entry) {
            Err(error) if !entry.is_dir() => Err(error).at("write", &entry),
            _ => Ok(entry),
        }
    }

    /// Waits for whoever is making the same entry. A system without locks just builds it twice.
    fn lock(&self, key: &Key) -> Result<File, ProgramError> {
        let path = self.root.join(key.name() + ".lock");
        let file = File::create(&path).at("write", &path)?;
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            check_interrupt()?;
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(file)
    }

    /// Deletes what has not been used for a month, and what killed builds left.
    fn prune(&self) {
        for item in fs::read_dir(&self.root).into_iter().flatten().flatten() {
            let (path, name) = (item.path(), item.file_name().to_string_lossy().into_owned());
            let is_litter = name.starts_with(UNFINISHED) || name.ends_with(".lock");
            let life = if is_litter { DAY } else { 30 * DAY };
            if age(&path.join(LAST_USE)).or(age(&path)).is_none_or(|age| age < life) {
                continue;
            }
            // Moved away first, so that a half-deleted entry is never found.
            if let Ok(bin) = self.unfinished() {
                let _ = fs::rename(&path, bin.path().join(name));
            }
        }
    }
}

/// Adds the state of each file to the key; `None` if one is gone.
fn with_files(key: &Key, base: &Path, files: &[PathBuf]) -> Option<Key> {
    files.iter().try_fold(key.clone(), |key, file| {
        // The hundreds of system headers are too many to read each time.
        let state = if file.starts_with("/usr") {
            stamp(file)?.into_bytes()
        } else {
            fs::read(base.join(file)).ok()?
        };
        Some(key.words([file]).bytes(&state))
    })
}

/// Changes when an installed file is replaced.
pub fn stamp(file: &Path) -> Option<String> {
    let meta = file.metadata().ok()?;
    Some(format!("{} {:?}", meta.len(), meta.modified().ok()?))
}

/// Records a use of the folder, and says whether it was the first for a day.
fn renew(folder: &Path) -> bool {
    let mark = folder.join(LAST_USE);
    age(&mark).is_none_or(|age| age > DAY) && fs::write(mark, "\n").is_ok()
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

fn age(path: &Path) -> Option<Duration> {
    Some(modified(path)?.elapsed().unwrap_or_default())
}
