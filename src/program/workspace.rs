//! A working folder and standard streams for a program, and the results that it leaves in them.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use super::bytes::{MIB, drop_carriage_returns};
use super::file_names::{AnswerLocation, InputNames};
use super::os::{self, ResourceUsage, StderrPipe};
use super::run::{Ending, Request, Run};
use super::scratch::Scratch;

/// A larger input is dropped after its run, so that an idle server does not hold it in memory.
const MAX_KEPT_INPUT_BYTES: u64 = MIB;

/// On Windows, listing a folder costs as much as a small case. So once a server's program has left no file
/// this many times, its folder is listed only after a run that is not brief, or that may have used files.
const TRUSTED_LISTINGS: u32 = 10;
/// No run this short can write a file that exceeds the output limit.
const BRIEF_RUN: Duration = Duration::from_millis(3);

/// A run, with the facts about it that callers outside `program` do not need.
#[derive(Debug, Default)]
pub struct ObservedRun {
    pub run: Run,
    /// On the snapshot executor, a bound on the memory that it wrote to. Otherwise 0.
    pub snapshot_written_bytes: u64,
    /// What its server has spent once, and a fresh process would spend on every case.
    pub skipped: ResourceUsage,
    /// The names of the files that it made, other than those that the request collects.
    pub written_files: Vec<String>,
    /// Whether it had input on stdin and read none. Never set on the snapshot executor.
    pub has_ignored_stdin: bool,
}

struct WrittenFile {
    name: String,
    size: u64,
}

pub struct Workspace {
    folder: TempDir,
    stdin: File,
    stdout: File,
    pub stderr: StderrPipe,
    stdin_size: u64,
    /// How many times in a row the folder has been found empty after a run.
    empty_listings: u32,
}

impl Workspace {
    pub fn new(scratch: &Scratch) -> io::Result<Workspace> {
        Ok(Workspace {
            folder: TempDir::with_prefix_in("run-", scratch.path())?,
            stdin: os::stream_file(scratch.path())?,
            stdout: os::stream_file(scratch.path())?,
            stderr: StderrPipe::new()?,
            stdin_size: 0,
            empty_listings: 0,
        })
    }

    /// Gives the command this working folder and these streams.
    pub fn attach(&self, command: &mut Command) -> io::Result<()> {
        command.current_dir(self.folder.path());
        command.stdin(self.stdin.try_clone()?);
        command.stdout(self.stdout.try_clone()?);
        command.stderr(self.stderr.for_child()?);
        Ok(())
    }

    /// Writes the request's stdin and files, and offers stdin under each of `input_names` too.
    pub fn prepare(&mut self, request: &Request, input_names: &InputNames) -> io::Result<()> {
        self.stdin.rewind()?;
        self.stdin.write_all(request.stdin)?;
        self.stdin_size = request.stdin.len() as u64;
        self.stdin.set_len(self.stdin_size)?;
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
        for name in input_names.iter().filter(|name| !is_named_in(request, name)) {
            match os::alias(&self.stdin, &self.folder.path().join(name)) {
                // `clear` left it there.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                result => result?,
            }
        }
        Ok(())
    }

    /// Removes what a run left, so that the next can be prepared. Links to stdin may stay.
    pub fn clear(&mut self, input_names: &InputNames) -> io::Result<()> {
        if self.stdin_size > MAX_KEPT_INPUT_BYTES {
            self.stdin.set_len(0)?;
        }
        self.stdout.set_len(0)?;
        self.stdout.rewind()?;
        os::reset_stream_flags(&self.stdin)?;
        os::reset_stream_flags(&self.stdout)?;
        if self.empty_listings > 0 {
            return Ok(());
        }
        for entry in fs::read_dir(self.folder.path())? {
            let entry = entry?;
            let kind = entry.file_type()?;
            let is_link_to_stdin =
                kind.is_symlink() && input_names.iter().any(|name| entry.file_name() == name);
            if kind.is_dir() {
                fs::remove_dir_all(entry.path())?;
            } else if !is_link_to_stdin {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }

    /// Fails if the disk is full.
    fn check_free_space(&self) -> io::Result<()> {
        const DISK_BLOCK: [u8; 4096] = [0; 4096];
        tempfile::tempfile_in(self.folder.path())?.write_all(&DISK_BLOCK)
    }

    pub fn stdout_size(&self) -> u64 {
        os::size_of_stream(&self.stdout).unwrap_or(0)
    }

    /// Adds the answer and the collected files to a run that has ended. No file is read past
    /// `output_limit`.
    pub fn read_outputs(
        &mut self,
        mut run: Run,
        request: &Request,
        input_names: &InputNames,
        output_limit: u64,
    ) -> io::Result<ObservedRun> {
        self.stdout.rewind()?;
        run.stdout = read_up_to(&self.stdout, output_limit)?;
        let written = if self.can_skip_listing(&run, request, input_names) {
            Vec::new()
        } else {
            self.written_files(request, input_names)
        };
        if written.iter().any(|file| file.size > output_limit) {
            run.ending = Ending::OutputLimit;
        }
        let non_empty = written.iter().filter(|file| file.size > 0).map(|file| file.name.as_str());
        match input_names.locate_answer(&run.stdout, non_empty) {
            AnswerLocation::Stdout => {}
            AnswerLocation::File(name) => run.stdout = self.read_or_empty(name, output_limit),
            AnswerLocation::WrongFile(name) => {
                run.hint.get_or_insert_with(|| input_names.wrong_file_hint(name));
            }
        }
        if os::IS_WINDOWS {
            // The C library adds these, and a judge on Linux would not see them.
            drop_carriage_returns(&mut run.stdout);
        }
        run.collected =
            request.collect.iter().map(|name| self.read_or_empty(name, output_limit)).collect();
        // An answer that was cut short by a full disk must not be judged.
        if !written.is_empty() && !run.ending.is_limit() {
            self.check_free_space()?;
        }
        let written_files = written.into_iter().map(|file| file.name).collect();
        let has_ignored_stdin = !request.stdin.is_empty() && self.stdin.stream_position()? == 0;
        Ok(ObservedRun { run, written_files, has_ignored_stdin, ..ObservedRun::default() })
    }

    /// See [`TRUSTED_LISTINGS`].
    fn can_skip_listing(&self, run: &Run, request: &Request, input_names: &InputNames) -> bool {
        let may_use_files = run.stdout.is_empty()
            || !input_names.is_empty()
            || !request.files.is_empty()
            || !request.collect.is_empty();
        let is_trusted = self.empty_listings >= TRUSTED_LISTINGS;
        os::IS_WINDOWS && is_trusted && run.cpu < BRIEF_RUN && !may_use_files
    }

    /// The regular files in the working folder that we neither made nor asked for.
    fn written_files(&mut self, request: &Request, input_names: &InputNames) -> Vec<WrittenFile> {
        let mut files = Vec::new();
        let earlier_listings = std::mem::take(&mut self.empty_listings);
        // The program may have removed its own folder.
        let Ok(entries) = fs::read_dir(self.folder.path()) else { return files };
        self.empty_listings = earlier_listings.saturating_add(1);
        for entry in entries.flatten() {
            self.empty_listings = 0;
            let name = entry.file_name().to_string_lossy().into_owned();
            if is_named_in(request, &name) || input_names.contains(&name) {
                continue;
            }
            if let Ok(metadata) = entry.metadata()
                && metadata.is_file()
            {
                files.push(WrittenFile { name, size: metadata.len() });
            }
        }
        files
    }

    fn read_or_empty(&self, name: &str, limit: u64) -> Vec<u8> {
        match self.path_of(name) {
            // Only a regular file is opened, as opening a named pipe would block.
            Ok(path) if path.is_file() => {
                File::open(path).and_then(|file| read_up_to(&file, limit)).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    fn path_of(&self, name: &str) -> io::Result<PathBuf> {
        if Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            Ok(self.folder.path().join(name))
        } else {
            Err(io::Error::other(format!("{name:?} is outside the working folder")))
        }
    }
}

fn is_named_in(request: &Request, name: &str) -> bool {
    request.file(name).is_some() || request.collect.contains(&name)
}

fn read_up_to(file: &File, limit: u64) -> io::Result<Vec<u8>> {
    let size = os::size_of_stream(file)?.min(limit);
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}
