//! Finds and measures a launcher's descendants through `/proc`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::{DirEntryExt, MetadataExt};
use std::time::Duration;

use rustix::param::page_size;

use crate::exec::job::MAX_PROCESSES;
use crate::exec::meter::{Probe, Sample};
use crate::exec::unix::signals;
use crate::model::Bytes;

/// The unit of the times in `/proc`.
const CLOCK_TICK: Duration = Duration::from_millis(10);
/// Adding up several processes' memory is slow, so while that is under the limit it is done once in this many samples.
const SAMPLES_PER_SUM: u32 = 8;
/// Nor is it done then while one process is this many times as large as the rest, as a compiler's main part is.
const DOMINANCE: u64 = 16;

/// The start of a small file in `/proc`.
fn read(path: &str) -> Option<String> {
    let mut buffer = [0; 1024];
    let length = File::open(path).ok()?.read(&mut buffer).ok()?;
    Some(String::from_utf8_lossy(&buffer[..length]).into_owned())
}

/// The numbered entries of a folder, with their inodes.
fn numbered(dir: &str) -> impl Iterator<Item = (i32, u64)> + use<> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.ino())))
}

/// Each thread's copy of a file.
fn of_threads(pid: i32, file: &str) -> impl Iterator<Item = String> {
    numbered(&format!("/proc/{pid}/task")).filter_map(move |(tid, _)| read(&format!("/proc/{pid}/task/{tid}/{file}")))
}

struct Stat {
    is_waiting: bool,
    parent: i32,
    group: i32,
    own_cpu: Duration,
    children_cpu: Duration,
    threads: usize,
    address_space: u64,
    resident: u64,
}

impl Stat {
    fn parse(text: &str) -> Option<Stat> {
        // The name before the last parenthesis is the program's own choice. The state is field 3 in proc(5).
        let fields: Vec<&str> = text.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Stat {
            is_waiting: !matches!(fields[0], "R" | "D"),
            parent: field(4)? as i32,
            group: field(5)? as i32,
            own_cpu: CLOCK_TICK * (field(14)? + field(15)?) as u32,
            children_cpu: CLOCK_TICK * (field(16)? + field(17)?) as u32,
            threads: field(20)? as usize,
            address_space: field(23)?,
            resident: field(24)? * page_size() as u64,
        })
    }

    fn of(pid: i32) -> Option<Stat> {
        let mut stat = Stat::parse(&read(&format!("/proc/{pid}/stat"))?)?;
        if stat.address_space == 0 && stat.threads > 1 {
            // The first thread has left, and only the others show the memory.
            let threads = of_threads(pid, "stat").filter_map(|text| Stat::parse(&text));
            stat.resident = threads.map(|thread| thread.resident).max().unwrap_or(0);
        }
        Some(stat)
    }
}

/// Tells one process's descendants from the rest.
#[derive(Default)]
struct Scanner {
    /// Processes known to be someone else's. The inode tells a reused id from its former holder.
    unrelated: BTreeMap<i32, u64>,
}

impl Scanner {
    /// Adds the descendants of `root` to `members`, calling `found` on each new one until it returns false.
    fn scan(&mut self, root: i32, members: &mut BTreeSet<i32>, mut found: impl FnMut(i32, &Stat) -> bool) {
        let listed: BTreeMap<i32, u64> = numbered("/proc").collect();
        self.unrelated.retain(|pid, inode| listed.get(pid) == Some(inode));
        let is_new = |pid: &i32| *pid != root && !members.contains(pid) && !self.unrelated.contains_key(pid);
        let mut pending: Vec<i32> = listed.keys().copied().filter(is_new).collect();
        // Ids wrap around, so a child may be listed before its parent, and wait for another pass.
        loop {
            let mut undecided = Vec::new();
            for &pid in &pending {
                let Some(stat) = Stat::of(pid) else { continue };
                if stat.parent == root || members.contains(&stat.parent) {
                    members.insert(pid);
                    if !found(pid, &stat) {
                        return;
                    }
                } else if stat.parent == 0 || self.unrelated.contains_key(&stat.parent) {
                    self.unrelated.insert(pid, listed[&pid]);
                } else {
                    undecided.push(pid);
                }
            }
            if undecided.len() == pending.len() {
                return;
            }
            pending = undecided;
        }
    }
}

/// The processes of the program that this launcher is running.
#[derive(Default)]
pub struct Tree {
    scanner: Scanner,
    /// The process that they descend from.
    root: i32,
    members: BTreeSet<i32>,
    /// The newest process id on the machine at the last scan. Until it changes, nobody has forked.
    newest: Option<i32>,
    own_cpu: BTreeMap<i32, Duration>,
    departed_cpu: Duration,
    samples: u32,
    last_sum: u64,
}

impl Tree {
    /// Forgets the last program.
    pub fn follow(&mut self, leader: i32) {
        self.follow_children(std::process::id() as i32);
        (self.members, self.newest) = ([leader].into(), Some(leader));
    }

    /// Follows whatever descends from `root`.
    pub fn follow_children(&mut self, root: i32) {
        // A launcher is unrelated to its fork server, but not to itself.
        let scanner = if root == self.root { std::mem::take(&mut self.scanner) } else { Scanner::default() };
        *self = Tree { scanner, root, ..Tree::default() };
    }

    pub fn resident_memory(pid: i32) -> u64 {
        Stat::of(pid).map_or(0, |stat| stat.resident)
    }

    /// Resident memory, with pages that several processes share counted once.
    fn memory(&mut self, stats: &BTreeMap<i32, Stat>, cap: Bytes) -> u64 {
        let largest = stats.values().map(|stat| stat.resident).max().unwrap_or(0);
        let at_most: u64 = stats.values().map(|stat| stat.resident).sum();
        let is_due = self.samples.is_multiple_of(SAMPLES_PER_SUM) && (at_most - largest) * DOMINANCE > largest;
        if at_most == largest || (at_most <= cap.0 && !is_due) {
            return largest;
        }
        // Between `vfork` and `exec` a child shows its parent's memory as its own.
        let is_borrowed = |stat: &Stat| {
            let parent = stats.get(&stat.parent);
            parent.is_some_and(|it| (it.address_space, it.resident) == (stat.address_space, stat.resident))
        };
        let share = |pid: i32| {
            let text = read(&format!("/proc/{pid}/smaps_rollup"))?;
            Some(Bytes::kib(text.split_once("\nPss:")?.1.split_whitespace().next()?.parse().ok()?).0)
        };
        let owners = stats.iter().filter(|(_, stat)| !is_borrowed(stat));
        let sum = owners.map(|(&pid, stat)| share(pid).or_else(|| Some(Stat::of(pid)?.resident.min(stat.resident))));
        let sum = sum.flatten().sum::<u64>();
        // Shares shift while they are being read, so a sum counts only once the next one confirms it.
        largest.max(sum.min(std::mem::replace(&mut self.last_sum, sum)))
    }

    /// Kills every descendant, also those that have left the program's group.
    pub fn kill_descendants(&mut self) {
        self.follow_children(std::process::id() as i32);
        self.scanner.scan(self.root, &mut BTreeSet::new(), |pid, stat| {
            // A group that a descendant leads holds only its own descendants.
            if stat.group == pid {
                signals::kill_group(pid);
            }
            signals::kill(pid);
            true
        });
    }
}

impl Probe for Tree {
    fn sample(&mut self, ended_cpu: Duration, memory_cap: Bytes) -> Sample {
        self.samples += 1;
        let newest = read("/proc/loadavg").and_then(|load| load.split_whitespace().nth(4)?.parse().ok());
        // An id is taken a moment before its process is listed, so now and then `/proc` is scanned regardless.
        if newest != self.newest || self.samples.is_multiple_of(SAMPLES_PER_SUM) {
            self.newest = newest;
            self.members.retain(|pid| fs::exists(format!("/proc/{pid}")).unwrap_or(true));
            let mut count = self.members.len();
            self.scanner.scan(self.root, &mut self.members, |_, _| {
                count += 1;
                count <= MAX_PROCESSES
            });
            if count > MAX_PROCESSES {
                return Sample { processes: count, ..Sample::default() };
            }
        }
        let stats: BTreeMap<i32, Stat> = self.members.iter().filter_map(|&pid| Some((pid, Stat::of(pid)?))).collect();
        let departed = self.own_cpu.iter().filter(|(pid, _)| !stats.contains_key(pid));
        self.departed_cpu += departed.map(|(_, cpu)| *cpu).sum::<Duration>();
        self.own_cpu = stats.iter().map(|(&pid, stat)| (pid, stat.own_cpu)).collect();
        self.members.retain(|pid| stats.contains_key(pid));
        let waited_for: Duration = stats.values().map(|stat| stat.own_cpu + stat.children_cpu).sum();
        // When a parent ignores its children's ends, the kernel forgets their time, and only what was seen remains.
        let ever_seen = self.departed_cpu + self.own_cpu.values().sum::<Duration>();
        Sample {
            cpu: ever_seen.max(ended_cpu + waited_for),
            memory: self.memory(&stats, memory_cap),
            processes: stats.len(),
            threads: stats.values().map(|stat| stat.threads).sum(),
        }
    }

    fn unnamed_file_bytes(&self) -> u64 {
        let descriptors = self.members.iter().flat_map(|pid| {
            numbered(&format!("/proc/{pid}/fd"))
                .filter_map(move |(fd, _)| fs::metadata(format!("/proc/{pid}/fd/{fd}")).ok())
        });
        let unnamed = descriptors.filter(|file| file.is_file() && file.nlink() == 0);
        unnamed.map(|file| (file.ino(), file.len())).collect::<BTreeMap<_, _>>().values().sum()
    }

    fn time_queued(&self) -> Duration {
        longest_queued(self.members.iter().flat_map(|&pid| of_threads(pid, "schedstat")))
    }

    fn is_mostly_stack(&self) -> bool {
        let maps = self.members.iter().filter_map(|pid| fs::read_to_string(format!("/proc/{pid}/smaps")).ok());
        maps.into_iter().any(|map| is_mostly_stack(&map))
    }
}

/// Whether one stack holds most of the resident memory in a process's `smaps`.
fn is_mostly_stack(smaps: &str) -> bool {
    const MAX_GUARD: u64 = 256;
    let kib = |line: &str, name: &str| line.strip_prefix(name)?.split_whitespace().next()?.parse::<u64>().ok();
    let (mut total, mut stack, mut size) = (0, 0, 0);
    let (mut is_stack, mut is_closed) = (false, false);
    for line in smaps.lines() {
        if let Some(own_size) = kib(line, "Size:") {
            size = own_size;
        } else if let Some(resident) = kib(line, "Rss:") {
            total += resident;
            stack = stack.max(if is_stack { resident } else { 0 });
        } else if line.split(' ').next().is_some_and(|range| range.contains('-')) {
            // A thread's stack has no name, but lies above a small closed mapping that guards it.
            is_stack = line.ends_with("[stack]") || (is_closed && size <= MAX_GUARD);
            is_closed = line.contains(" ---p ");
        }
    }
    stack > total / 2
}

/// The longest wait for a core in these `schedstat` files.
pub fn longest_queued(files: impl IntoIterator<Item = String>) -> Duration {
    Duration::from_nanos(files.into_iter().filter_map(|text| text.split(' ').nth(1)?.parse().ok()).max().unwrap_or(0))
}

/// The ids of all the threads of `launcher`'s descendants.
pub fn threads_below(launcher: i32) -> Vec<i32> {
    let mut members = BTreeSet::new();
    Scanner::default().scan(launcher, &mut members, |_, _| true);
    members.iter().flat_map(|pid| numbered(&format!("/proc/{pid}/task"))).map(|(id, _)| id).collect()
}

/// Whether `launcher` has descendants, and all their threads are waiting.
pub fn is_asleep_below(launcher: i32) -> bool {
    let threads =
        threads_below(launcher).into_iter().filter_map(|id| Stat::parse(&read(&format!("/proc/{id}/task/{id}/stat"))?));
    // A program that has ended but is not yet reported has no memory, and is not waiting for input.
    let living: Vec<Stat> = threads.filter(|thread| thread.address_space > 0).collect();
    !living.is_empty() && living.iter().all(|thread| thread.is_waiting)
}
