//! Safe wrappers for the calls of Windows that `std` lacks.
//!
//! Unless a comment says more, a call is safe because its handles are open, as their types guarantee,
//! and its pointers are null or to locals of the size that is passed.

use std::ffi::{OsString, c_void};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::io::{AsRawHandle, BorrowedHandle, FromRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{
    FILETIME, HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation, WAIT_TIMEOUT,
};
use windows_sys::Win32::Storage::FileSystem::{GetFileSizeEx, GetShortPathNameW};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetThreadTimes, OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_VM_READ, ResumeThread,
    THREAD_QUERY_INFORMATION, THREAD_SUSPEND_RESUME, WaitForSingleObject,
};

/// These bound the cost of looking at a program that starts processes or threads without end.
const MAX_PROCESSES: usize = 256;
const MAX_THREADS: usize = 256;
const NANOSECONDS_PER_TICK: u64 = 100;
/// The longest path, in UTF-16 units.
const MAX_PATH_LENGTH: usize = 32_768;

#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    /// The documented way to list threads lists those of the whole system, which takes longer than a case.
    fn NtGetNextThread(
        process: HANDLE,
        previous: HANDLE,
        access: u32,
        attributes: u32,
        flags: u32,
        next: *mut HANDLE,
    ) -> i32;
}

/// Turns Windows' convention of 0 and a last error into a `Result`.
fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` must be null, or open and owned by nothing else.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    check((!handle.is_null()).into())?;
    // SAFETY: as the caller promises.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// A process with all its descendants. They are killed when this is dropped, or when duipai ends.
pub struct JobObject(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one.
#[repr(C)]
struct ProcessIdList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_PROCESSES],
}

impl JobObject {
    pub fn new() -> io::Result<JobObject> {
        // SAFETY: nothing else owns the new handle.
        let job = unsafe { owned(CreateJobObjectW(null(), null())) }?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: see the top of the file.
        check(unsafe {
            SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size)
        })?;
        Ok(JobObject(job))
    }

    pub fn add(&self, process: BorrowedHandle) -> io::Result<()> {
        // SAFETY: see the top of the file.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle()) })
    }

    pub fn kill(&self) {
        // SAFETY: see the top of the file.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    /// Of all the processes that it has had. Wine always says 0.
    pub fn cpu(&self) -> Duration {
        let mut totals = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the class is that of the type.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut totals) };
        duration_of((totals.TotalUserTime + totals.TotalKernelTime) as u64)
    }

    pub fn processes(&self) -> Vec<OwnedHandle> {
        let mut list = ProcessIdList { assigned: 0, listed: 0, ids: [0; MAX_PROCESSES] };
        // SAFETY: the class is that of the type.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        let access = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ;
        // SAFETY: nothing else owns the new handle.
        let open = |&id: &usize| unsafe { owned(OpenProcess(access, 0, id as u32)) }.ok();
        list.ids.iter().take(list.listed as usize).filter_map(open).collect()
    }

    /// Leaves `answer` as it is if the call fails.
    ///
    /// # Safety
    /// `T` must be the structure that belongs to `class`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let answer: *mut c_void = (&raw mut *answer).cast();
        let size = size_of::<T>() as u32;
        // SAFETY: see the top of the file.
        unsafe {
            QueryInformationJobObject(self.0.as_raw_handle(), class, answer, size, null_mut())
        };
    }
}

fn threads_of(process: BorrowedHandle) -> Vec<OwnedHandle> {
    let access = THREAD_QUERY_INFORMATION | THREAD_SUSPEND_RESUME;
    let mut threads: Vec<OwnedHandle> = Vec::new();
    while threads.len() < MAX_THREADS {
        let previous = threads.last().map_or(null_mut(), AsRawHandle::as_raw_handle);
        let mut next = null_mut();
        // SAFETY: see the top of the file.
        if unsafe { NtGetNextThread(process.as_raw_handle(), previous, access, 0, 0, &mut next) }
            < 0
        {
            break;
        }
        // SAFETY: nothing else owns the new handle.
        threads.push(unsafe { OwnedHandle::from_raw_handle(next) });
    }
    threads
}

/// Starts a process that was created suspended.
pub fn resume(process: BorrowedHandle) -> io::Result<()> {
    let threads = threads_of(process);
    // SAFETY: see the top of the file.
    let resume =
        |thread: &&OwnedHandle| unsafe { ResumeThread(thread.as_raw_handle()) } != u32::MAX;
    check((threads.iter().filter(resume).count() > 0).into())
}

/// The CPU time of its living threads.
pub fn cpu_of_threads(process: BorrowedHandle) -> Duration {
    let ticks =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    let cpu_of = |thread: &OwnedHandle| {
        let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
        // SAFETY: see the top of the file.
        unsafe {
            GetThreadTimes(thread.as_raw_handle(), &mut start, &mut end, &mut kernel, &mut user)
        };
        duration_of(ticks(kernel) + ticks(user))
    };
    threads_of(process).iter().map(cpu_of).sum()
}

/// Peak resident bytes, or 0 if they are unknown. The process may have ended.
pub fn peak_memory(process: BorrowedHandle) -> u64 {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: see the top of the file.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    counters.PeakWorkingSetSize as u64
}

/// Waits for at most `timeout`, and says whether the process has ended.
pub fn wait(process: BorrowedHandle, timeout: Duration) -> bool {
    let milliseconds = timeout.as_millis().min(i32::MAX as u128) as u32;
    // SAFETY: see the top of the file.
    unsafe { WaitForSingleObject(process.as_raw_handle(), milliseconds) != WAIT_TIMEOUT }
}

/// Children inherit this. A crash or a missing library would otherwise wait for a click on a dialog.
pub fn turn_off_error_dialogs() {
    // SAFETY: takes no pointers.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
}

/// Every child that is started while the handle is open gets a copy, with the same number.
pub fn let_inherit(handle: BorrowedHandle) -> io::Result<()> {
    // SAFETY: see the top of the file.
    check(unsafe {
        SetHandleInformation(handle.as_raw_handle(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT)
    })
}

pub fn pipe(capacity: u32) -> io::Result<(PipeReader, PipeWriter)> {
    let (mut reader, mut writer) = (null_mut(), null_mut());
    // SAFETY: nothing else owns the new handles.
    unsafe {
        check(CreatePipe(&mut reader, &mut writer, null(), capacity))?;
        Ok((owned(reader)?.into(), owned(writer)?.into()))
    }
}

/// How many can be read without waiting.
pub fn bytes_in(pipe: &PipeReader) -> u32 {
    let mut count = 0;
    // SAFETY: see the top of the file.
    unsafe {
        PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, null_mut(), &mut count, null_mut())
    };
    count
}

/// This takes one call, and `File::metadata` several.
pub fn size_of_stream(stream: &File) -> io::Result<u64> {
    let mut size = 0;
    // SAFETY: see the top of the file.
    check(unsafe { GetFileSizeEx(stream.as_raw_handle(), &mut size) }).map(|()| size as u64)
}

/// With names of the form `ABCDEF~1.CPP`. `None` if there is no such file.
pub fn short_path(path: &Path) -> Option<PathBuf> {
    let long: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
    let mut short = vec![0; MAX_PATH_LENGTH];
    // SAFETY: `long` ends with a zero, and the length is that of `short`.
    let length =
        unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    let short = short.get(..length as usize).filter(|short| !short.is_empty())?;
    Some(OsString::from_wide(short).into())
}

fn duration_of(ticks: u64) -> Duration {
    Duration::from_nanos(ticks.saturating_mul(NANOSECONDS_PER_TICK))
}
