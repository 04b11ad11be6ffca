//! One case's result, as the snapshot server writes it, and its conversion to a `Run`.

use std::time::Duration;

use super::wire::WireReader;
use crate::program::file_names::{AnswerLocation, InputNames};
use crate::program::run::{Ending, Request, Run};
use crate::program::runtime::protocol;

/// It borrows from the buffer of results, so that reading it allocates nothing.
pub struct SnapshotResult<'a> {
    /// `None` if the server declined the case.
    exit_code: Option<u8>,
    /// The number of the system call that made the server decline the case, if one did.
    pub declined_call: Option<u64>,
    /// A bound on the memory that the case wrote to.
    pub written_bytes: u64,
    pub elapsed: Duration,
    /// The time spent on page faults and on restoring memory.
    pub overhead: Duration,
    /// What a process would also have spent: on the prefix, and on real system calls.
    pub skipped_time: Duration,
    stdout: &'a [u8],
    stderr_start: &'a [u8],
    stderr: &'a [u8],
    /// The files that the case wrote, still encoded.
    encoded_files: &'a [u8],
}

#[derive(Clone, Copy)]
struct ResultFile<'a> {
    name: &'a str,
    contents: &'a [u8],
}

impl<'a> ResultFile<'a> {
    fn read(reader: &mut WireReader<'a>) -> Option<ResultFile<'a>> {
        let name = str::from_utf8(reader.blob()?).unwrap_or("?");
        let contents = reader.blob()?;
        Some(ResultFile { name, contents })
    }
}

impl<'a> SnapshotResult<'a> {
    /// `None` if the bytes are not a whole result.
    pub fn read(reader: &mut WireReader<'a>) -> Option<SnapshotResult<'a>> {
        let words: [u64; protocol::RESULT_WORDS] = reader.words()?;
        let status = words[protocol::RESULT_STATUS];
        let is_declined = status == protocol::DECLINED as u64;
        let exit_code = if is_declined { None } else { Some(u8::try_from(status).ok()?) };
        let stdout = reader.blob()?;
        let stderr_start = reader.blob()?;
        let stderr = reader.blob()?;
        let file_count = reader.word()?;
        let from_files_on = reader.unread();
        for _ in 0..file_count {
            ResultFile::read(reader)?;
        }
        let encoded_files = &from_files_on[..from_files_on.len() - reader.unread().len()];
        Some(SnapshotResult {
            exit_code,
            declined_call: Some(words[protocol::RESULT_OPEN_CALL])
                .filter(|&call| is_declined && call != protocol::NO_CALL as u64),
            written_bytes: words[protocol::RESULT_WRITTEN_BYTES],
            elapsed: Duration::from_nanos(words[protocol::RESULT_RUNNING_NANOSECONDS]),
            overhead: Duration::from_nanos(words[protocol::RESULT_OVERHEAD_NANOSECONDS]),
            skipped_time: Duration::from_nanos(words[protocol::RESULT_SKIPPED_NANOSECONDS]),
            stdout,
            stderr_start,
            stderr,
            encoded_files,
        })
    }

    /// Overwrites `run`, reusing its buffers, and returns true. Returns false for a case that needs
    /// a real process: it was declined, it exceeded the output limit, or its answer is in doubt.
    pub fn copy_if_usable(
        &self,
        request: &Request,
        input_names: &InputNames,
        output_limit: u64,
        run: &mut Run,
    ) -> bool {
        let Some(exit_code) = self.exit_code else { return false };
        let is_too_long = |bytes: &[u8]| bytes.len() as u64 > output_limit;
        if is_too_long(self.stdout) || self.files().any(|file| is_too_long(file.contents)) {
            return false;
        }
        let Some(answer) = self.answer(request, input_names) else { return false };

        run.ending = Ending::Exited(exit_code.into());
        answer.clone_into(&mut run.stdout);
        self.stderr.clone_into(&mut run.stderr);
        self.stderr_start.clone_into(&mut run.stderr_start);
        // Only in a dialogue can a case wait, so its elapsed time is its CPU time or more.
        run.cpu = self.elapsed;
        run.memory = 0;
        run.collected.resize(request.collect.len(), Vec::new());
        for (collected, name) in run.collected.iter_mut().zip(request.collect) {
            let contents = self.file(name).or_else(|| request.file(name)).unwrap_or_default();
            contents.clone_into(collected);
        }
        run.hint = None;
        run.is_as_on_a_judge = false;
        run.search_build_run = None;
        true
    }

    /// `None` if the files written call for a hint, or may tell of an input name that is not known
    /// yet. The other executors handle both.
    fn answer(&self, request: &Request, input_names: &InputNames) -> Option<&'a [u8]> {
        let may_be_answer =
            |file: &ResultFile| !file.name.contains('/') && !request.collect.contains(&file.name);
        let candidates = self.files().filter(may_be_answer);
        let non_empty = candidates.clone().filter(|file| !file.contents.is_empty());
        match input_names.locate_answer(self.stdout, non_empty.map(|file| file.name)) {
            AnswerLocation::File(name) if !input_names.is_empty() => self.file(name),
            AnswerLocation::File(_) | AnswerLocation::WrongFile(_) => None,
            AnswerLocation::Stdout => {
                // An empty `x.out` and nothing printed may mean that it found no `x.in`.
                let may_have_missed_input =
                    self.stdout.is_empty() && input_names.is_empty() && candidates.count() > 0;
                if may_have_missed_input { None } else { Some(self.stdout) }
            }
        }
    }

    fn files(&self) -> impl Iterator<Item = ResultFile<'a>> + Clone {
        let mut reader = WireReader::new(self.encoded_files);
        std::iter::from_fn(move || ResultFile::read(&mut reader))
    }

    fn file(&self, name: &str) -> Option<&'a [u8]> {
        self.files().find(|file| file.name == name).map(|file| file.contents)
    }
}
