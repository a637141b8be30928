//! A job object: a set of processes that is measured as one and dies with its last handle.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::Child;
use std::time::{Duration, Instant};
use std::{io, mem, ptr, thread};

use windows_sys::Win32::Foundation::{FILETIME, HANDLE, INVALID_HANDLE_VALUE, WAIT_TIMEOUT};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS,
    JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    GetThreadTimes, OpenProcess, OpenThread, PROCESS_QUERY_LIMITED_INFORMATION, ResumeThread, THREAD_QUERY_INFORMATION,
    THREAD_SUSPEND_RESUME, WaitForSingleObject,
};

use crate::exec::job::MAX_PROCESSES;
use crate::exec::meter::{Probe, Sample};
use crate::model::Bytes;

/// The system refuses processes beyond this, which is past the count that stops a program.
const PROCESS_BACKSTOP: usize = 2 * MAX_PROCESSES;
/// How long killed processes get to let go of their files.
const KILL_TIMEOUT: Duration = Duration::from_secs(5);

fn checked(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` must come straight from a call that opens one.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    checked(i32::from(!handle.is_null() && handle != INVALID_HANDLE_VALUE))?;
    // SAFETY: it is open, and nobody else has it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; PROCESS_BACKSTOP],
}

pub struct JobObject {
    handle: OwnedHandle,
    first_thread: Option<OwnedHandle>,
}

impl JobObject {
    pub fn new() -> io::Result<JobObject> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.ActiveProcessLimit = PROCESS_BACKSTOP as u32;
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the structure is the one for its class, with its true size.
        unsafe {
            let handle = owned(CreateJobObjectW(ptr::null(), ptr::null()))?;
            checked(SetInformationJobObject(handle.as_raw_handle(), class, (&raw const limits).cast(), size))?;
            Ok(JobObject { handle, first_thread: None })
        }
    }

    /// Takes in a process that was created suspended, and lets it run.
    pub fn adopt_and_resume(&mut self, child: &Child) -> io::Result<()> {
        let mut entry = THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
        // SAFETY: all handles are open, and the entry states its size.
        unsafe {
            checked(AssignProcessToJobObject(self.handle.as_raw_handle(), child.as_raw_handle()))?;
            // The standard library keeps the first thread's handle to itself.
            let threads = owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
            checked(Thread32First(threads.as_raw_handle(), &mut entry))?;
            while entry.th32OwnerProcessID != child.id() {
                checked(Thread32Next(threads.as_raw_handle(), &mut entry))?;
            }
            let thread = owned(OpenThread(THREAD_SUSPEND_RESUME | THREAD_QUERY_INFORMATION, 0, entry.th32ThreadID))?;
            let thread = self.first_thread.insert(thread);
            checked(i32::from(ResumeThread(thread.as_raw_handle()) != u32::MAX))
        }
    }

    /// # Safety
    /// `T` must be the structure for `class`. It is all zeros if the query fails.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS) -> T {
        // SAFETY: these structures hold only numbers, and the true size is passed.
        unsafe {
            let mut answer: T = mem::zeroed();
            let (place, size) = ((&raw mut answer).cast(), size_of::<T>() as u32);
            QueryInformationJobObject(self.handle.as_raw_handle(), class, place, size, ptr::null_mut());
            answer
        }
    }

    fn accounts(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        // SAFETY: the structure is the one for its class.
        unsafe { self.query(JobObjectBasicAccountingInformation) }
    }

    /// The time of every process that was ever in the job. Wine keeps no such total, only each thread's own time.
    pub fn cpu(&self) -> Duration {
        let accounts = self.accounts();
        let total = (accounts.TotalUserTime + accounts.TotalKernelTime) as u64;
        Duration::from_nanos(100 * total.max(self.first_thread.as_ref().map_or(0, thread_time)))
    }

    pub fn kill_all(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        checked(unsafe { TerminateJobObject(self.handle.as_raw_handle(), 1) })?;
        let began = Instant::now();
        while self.accounts().ActiveProcesses > 0 && began.elapsed() < KILL_TIMEOUT {
            thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }
}

impl Probe for JobObject {
    fn sample(&mut self, _ended_cpu: Duration, _memory_cap: Bytes) -> Sample {
        // SAFETY: the structure is the one for its class, with a longer list.
        let list: ProcessList = unsafe { self.query(JobObjectBasicProcessIdList) };
        // SAFETY: each handle comes straight from opening.
        let open = |&id: &usize| unsafe { owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id as u32)) }.ok();
        let peaks = list.ids.iter().take(list.listed as usize).filter_map(open).map(|process| peak_memory(&process));
        Sample { cpu: self.cpu(), memory: peaks.max().unwrap_or(0), processes: list.assigned as usize, threads: 0 }
    }
}

/// In units of 100 ns, or 0 if the query fails.
fn thread_time(thread: &OwnedHandle) -> u64 {
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open, and each pointer is to a structure of its own.
    unsafe { GetThreadTimes(thread.as_raw_handle(), &mut created, &mut ended, &mut kernel, &mut user) };
    [kernel, user].iter().map(|time| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime)).sum()
}

pub fn peak_memory(process: &impl AsRawHandle) -> u64 {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the handle is open, and the true size is passed.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size_of_val(&counters) as u32) };
    counters.PeakWorkingSetSize as u64
}

pub fn ends_within(child: &Child, time: Duration) -> bool {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(child.as_raw_handle(), time.as_millis() as u32) != WAIT_TIMEOUT }
}
