//! Compares a running program with its limits, on any platform.

use std::time::{Duration, Instant};

use super::folder::Growth;
use super::job::{Job, MAX_PROCESSES, MAX_THREADS};
use crate::model::{Bytes, Ending, Execution, Stop};

/// How often a running program is measured.
pub const TICK: Duration = Duration::from_millis(10);
/// Time spent waiting for a free core is not idleness, so it stretches the wall limit, up to this many times.
const WALL_STRETCH: u32 = 4;
const SAMPLES_PER_QUEUE_CHECK: u32 = 16;
/// Measuring files is followed by a pause this many times as long, and of at least a few ticks.
const FILE_CHECK_PAUSE: u32 = 20;

/// All of a program's processes at one moment.
#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    pub processes: usize,
    pub threads: usize,
}

/// A platform's view of a program's processes.
pub trait Probe {
    /// `ended_cpu` is the time of the processes that the caller has waited for.
    fn sample(&mut self, ended_cpu: Duration, memory_cap: Bytes) -> Sample;

    /// The size of the files that were deleted but are still open.
    fn unnamed_file_bytes(&self) -> u64 {
        0
    }

    /// The longest that any thread has waited for a core.
    fn time_queued(&self) -> Duration {
        Duration::ZERO
    }

    /// Whether a stack holds most of the memory.
    fn is_mostly_stack(&self) -> bool {
        false
    }
}

pub struct Meter<'a> {
    job: &'a Job,
    started: Instant,
    cpu: Duration,
    memory: u64,
    is_mostly_stack: bool,
    samples: u32,
    queued: Duration,
    files: Growth,
    next_file_check: Instant,
}

impl<'a> Meter<'a> {
    pub fn new(job: &'a Job, started: Instant) -> Meter<'a> {
        let (cpu, memory, is_mostly_stack, samples, queued, files) = Default::default();
        Meter { job, started, cpu, memory, is_mostly_stack, samples, queued, files, next_file_check: started }
    }

    /// Takes in figures that the program is known to have reached.
    pub fn record(&mut self, cpu: Duration, memory: u64) {
        self.cpu = self.cpu.max(cpu);
        self.memory = self.memory.max(memory);
    }

    pub fn exceeded_limit(&mut self, probe: &mut impl Probe, ended_cpu: Duration) -> Option<Stop> {
        let caps = self.job.caps;
        let sample = probe.sample(ended_cpu, caps.memory);
        self.record(sample.cpu, sample.memory);
        self.samples += 1;
        let overtime = self.started.elapsed().saturating_sub(caps.wall);
        // A thread takes its waits with it when it ends, so they are noted along the way.
        if !overtime.is_zero() || self.samples.is_multiple_of(SAMPLES_PER_QUEUE_CHECK) {
            self.queued = self.queued.max(probe.time_queued());
        }
        if sample.processes > MAX_PROCESSES || sample.threads > MAX_THREADS {
            Some(Stop::Processes)
        } else if self.memory > caps.memory.0 {
            self.is_mostly_stack = probe.is_mostly_stack();
            Some(Stop::Memory)
        } else if self.cpu > caps.cpu {
            Some(Stop::Cpu)
        } else if self.wrote_too_much(probe) {
            Some(Stop::Files)
        } else if overtime > self.queued.min(caps.wall * (WALL_STRETCH - 1)) {
            Some(Stop::Wall)
        } else {
            None
        }
    }

    fn wrote_too_much(&mut self, probe: &impl Probe) -> bool {
        let began = Instant::now();
        if began < self.next_file_check {
            return false;
        }
        let is_excessive = self.files.is_excessive(self.job, probe.unnamed_file_bytes());
        self.next_file_check = began + (began.elapsed() * FILE_CHECK_PAUSE).clamp(3 * TICK, 50 * TICK);
        is_excessive
    }

    pub fn finish(self, ending: Ending, wall: Duration) -> Execution {
        let Meter { cpu, memory, is_mostly_stack, .. } = self;
        Execution { ending, cpu, wall, memory: Bytes(memory), is_mostly_stack, stderr: Vec::new() }
    }
}
