//! A working folder and standard streams for a program, and the results that it leaves in them.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::file_names::{Answer, InputNames};
use super::os::{self, Stderr};
use super::run::{Ending, Request, Run};
use super::scratch::Scratch;
use super::watch::Outcome;

/// A run, with the facts about it that only this module needs.
#[derive(Debug, Default)]
pub struct Observed {
    pub run: Run,
    /// On the snapshot executor, a bound on the memory that it wrote to. Otherwise 0.
    pub snapshot_written_bytes: u64,
    /// The files that it made without being asked to.
    pub written: Vec<String>,
}

pub struct Workspace {
    folder: TempDir,
    stdin: File,
    stdout: File,
    pub stderr: Stderr,
}

impl Workspace {
    pub fn new(scratch: &Scratch) -> io::Result<Workspace> {
        Ok(Workspace {
            folder: TempDir::with_prefix_in("run-", scratch.path())?,
            stdin: os::stream_file(scratch.path())?,
            stdout: os::stream_file(scratch.path())?,
            stderr: Stderr::new()?,
        })
    }

    /// Has the command run here.
    pub fn attach(&self, command: &mut Command) -> io::Result<()> {
        command.current_dir(self.folder.path());
        command.stdin(self.stdin.try_clone()?).stdout(self.stdout.try_clone()?);
        command.stderr(self.stderr.for_child()?);
        Ok(())
    }

    pub fn prepare(&mut self, request: &Request, names: &InputNames) -> io::Result<()> {
        self.stdin.rewind()?;
        self.stdin.write_all(request.stdin)?;
        self.stdin.set_len(request.stdin.len() as u64)?;
        self.stdin.rewind()?;
        for &(name, contents) in request.files {
            let path = self.path_of(name)?;
            if let Some((folder, _)) = name.rsplit_once('/') {
                fs::create_dir_all(self.folder.path().join(folder))?;
            }
            if !name.ends_with('/') {
                fs::write(path, contents)?;
            }
        }
        for name in names.iter().filter(|name| !is_requested(request, name)) {
            match os::alias(&self.stdin, &self.folder.path().join(name)) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                result => result?,
            }
        }
        Ok(())
    }

    /// Removes what a run left, so that the next can be prepared. Links to stdin may stay.
    #[cfg(target_os = "linux")]
    pub fn clear(&mut self, names: &InputNames) -> io::Result<()> {
        use std::os::fd::AsFd;

        // An idle server should not hold a large input.
        if self.stdin.metadata()?.len() > 1 << 20 {
            self.stdin.set_len(0)?;
        }
        self.stdout.set_len(0)?;
        self.stdout.rewind()?;
        for stream in [&self.stdin, &self.stdout] {
            os::linux::sys::set_status_flags(stream.as_fd(), 0)?;
        }
        for entry in fs::read_dir(self.folder.path())? {
            let entry = entry?;
            let kind = entry.file_type()?;
            if kind.is_dir() {
                fs::remove_dir_all(entry.path())?;
            } else if !(kind.is_symlink() && names.iter().any(|name| entry.file_name() == name)) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    /// Fails if the disk is full.
    pub fn probe_space(&self) -> io::Result<()> {
        tempfile::tempfile_in(self.folder.path())?.write_all(&[0; 4096])
    }

    pub fn printed(&self) -> u64 {
        self.stdout.metadata().map_or(0, |meta| meta.len())
    }

    /// Gathers the results of a run that has ended. No file is read past `output_limit`.
    pub fn harvest(
        &mut self,
        request: &Request,
        names: &InputNames,
        (outcome, stderr): (Outcome, os::CapturedStderr),
        output_limit: u64,
    ) -> io::Result<Observed> {
        let Outcome { ending, usage, hint } = outcome;
        let mut run = Run {
            ending,
            stderr: stderr.end,
            stderr_start: stderr.start,
            cpu: usage.cpu,
            memory: usage.memory,
            hint,
            ..Run::default()
        };
        let written = self.written(request, names);
        if written.iter().any(|&(_, size)| size > output_limit) {
            run.ending = Ending::OutputLimit;
        }
        self.stdout.rewind()?;
        run.stdout = read_up_to(&self.stdout, output_limit)?;
        let filled = written.iter().filter(|(_, size)| *size > 0).map(|(name, _)| name.as_str());
        match names.answer(!run.stdout.is_empty(), filled) {
            Answer::Stdout => {}
            Answer::File(name) => run.stdout = self.read(name, output_limit),
            Answer::Misplaced(name) => run.hint = run.hint.or(Some(names.misplaced_hint(name))),
        }
        run.collected = request.collect.iter().map(|name| self.read(name, output_limit)).collect();
        let written = written.into_iter().map(|(name, _)| name).collect();
        Ok(Observed { run, snapshot_written_bytes: 0, written })
    }

    /// The names and sizes of the files that the program made of its own accord.
    fn written(&self, request: &Request, names: &InputNames) -> Vec<(String, u64)> {
        let entries = fs::read_dir(self.folder.path()).into_iter().flatten().flatten();
        let files = entries.filter_map(|entry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_ours = is_requested(request, &name) || names.iter().any(|ours| ours == name);
            let meta = (!is_ours).then(|| entry.metadata().ok())??;
            meta.is_file().then_some((name, meta.len()))
        });
        files.collect()
    }

    /// Empty unless there is such a regular file: opening a pipe would block.
    fn read(&self, name: &str, limit: u64) -> Vec<u8> {
        let path = self.path_of(name).ok().filter(|path| path.is_file());
        path.and_then(|path| read_up_to(&File::open(path).ok()?, limit).ok()).unwrap_or_default()
    }

    fn path_of(&self, name: &str) -> io::Result<PathBuf> {
        if Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            Ok(self.folder.path().join(name))
        } else {
            Err(io::Error::other(format!("{name:?} is outside the working folder")))
        }
    }
}

fn is_requested(request: &Request, name: &str) -> bool {
    request.files.iter().any(|&(ours, _)| ours == name) || request.collect.contains(&name)
}

fn read_up_to(file: &File, limit: u64) -> io::Result<Vec<u8>> {
    let size = file.metadata()?.len().min(limit);
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}
