//! The inputs that showed something new, which are the ones worth mutating.
//!
//! Runs end in any order, but they are taken in here in their own, and a run sees only those well before it. What it
//! mutates is therefore the same at any number of jobs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};

use crate::inputs::description::Rng;

const MAX_KEPT: usize = 10_000;

/// An input, and what was seen when programs ran on it.
pub struct Lesson {
    pub input: Vec<u8>,
    /// Numbers for the code that it reached.
    pub coverage: Vec<u64>,
    /// A number for its kind of answer.
    pub answer_kind: u64,
}

#[derive(Default)]
pub struct Corpus {
    state: Mutex<State>,
    advanced: Condvar,
}

#[derive(Default)]
struct State {
    /// Every run before this one has been taken in.
    settled: usize,
    waiting: BTreeMap<usize, Option<Lesson>>,
    inputs: HashSet<blake3::Hash>,
    reached: HashSet<u64>,
    /// How many inputs gave each kind of answer, by the order of magnitude of their size.
    answers: HashMap<(u64, u32), usize>,
    /// Those that reached new code, and those that only gave a rare answer; with their runs, in order.
    for_code: Vec<(usize, Arc<[u8]>)>,
    for_answer: Vec<(usize, Arc<[u8]>)>,
}

impl Corpus {
    /// Must be called for every run that is begun, or later runs wait for ever. Only the first call counts.
    pub fn settle(&self, run: usize, lesson: Option<Lesson>) {
        let state = &mut *self.state.lock();
        if run >= state.settled {
            state.waiting.entry(run).or_insert(lesson);
        }
        while let Some(lesson) = state.waiting.remove(&state.settled) {
            if let Some(lesson) = lesson {
                state.take_in(lesson);
            }
            state.settled += 1;
            self.advanced.notify_all();
        }
    }

    /// One of the inputs that `run` may see.
    pub fn choose(&self, run: usize, rng: &mut Rng) -> Option<Arc<[u8]>> {
        let visible = run.saturating_sub((run / 8).clamp(32, 512));
        let mut state = self.state.lock();
        self.advanced.wait_while(&mut state, |state| state.settled < visible);
        let [for_code, for_answer] =
            [&state.for_code, &state.for_answer].map(|kept| &kept[..kept.partition_point(|(own, _)| *own < visible)]);
        let kept = if for_answer.is_empty() || (!for_code.is_empty() && rng.one_in(2)) { for_code } else { for_answer };
        // The latest have been mutated least, and were the hardest to find.
        let among = if rng.one_in(2) { kept.len().min(1 + rng.below(8)) } else { kept.len() };
        let index = kept.len().checked_sub(1 + rng.below(among))?;
        Some(kept[index].1.clone())
    }
}

impl State {
    fn take_in(&mut self, Lesson { input, coverage, answer_kind }: Lesson) {
        if self.for_code.len() + self.for_answer.len() == MAX_KEPT || !self.inputs.insert(blake3::hash(&input)) {
            return;
        }
        let reached_before = self.reached.len();
        self.reached.extend(coverage);
        let alike = self.answers.entry((answer_kind, (input.len() / 8 + 1).ilog2())).or_default();
        *alike += 1;
        // Keeping the 1st, 4th, 16th and so on gives a rare answer nearly the share of a common one.
        let is_due = alike.is_power_of_two() && alike.ilog2().is_multiple_of(2);
        if self.reached.len() > reached_before {
            self.for_code.push((self.settled, input.into()));
        } else if is_due {
            self.for_answer.push((self.settled, input.into()));
        }
    }
}
