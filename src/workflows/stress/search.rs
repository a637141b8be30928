//! Tries input after input on every core. The earliest run that finds something wins, whichever ends first.
//! What counts as a find is for the caller to say.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use itertools::Itertools;
use parking_lot::{Mutex, MutexGuard};

use super::answers::AnswerDigest;
use super::corpus::Lesson;
use super::source::{Candidate, InputSource};
use crate::model::{Activity, Error, Event, Result};

/// A search with no set number of runs ends early once this many, and nine tenths of all, have only repeated inputs.
const MAX_REPEATS: usize = 10_000;

#[derive(Clone, Copy)]
pub struct SearchBudget {
    pub runs: Option<usize>,
    pub time: Option<Duration>,
}

/// What came of running programs on one input.
pub enum Observation<T> {
    Found(T),
    Nothing(Seen),
}

#[derive(Default)]
pub struct Seen {
    pub weight: Weight,
    pub answer: Option<AnswerDigest>,
    pub coverage: Vec<u64>,
}

/// How much it says that nothing was found on an input.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Weight {
    #[default]
    Full,
    /// There was no answer to compare with, so only crashes and limits were checked.
    Unanswered,
    /// The input is probably not valid.
    Skipped,
    /// The trusted programs do not agree on it.
    Disputed,
}

impl<T> Observation<T> {
    pub fn only(weight: Weight) -> Observation<T> {
        Observation::Nothing(Seen { weight, ..Seen::default() })
    }
}

/// One distinct input.
pub struct Tried {
    /// The first run that had it.
    pub run: usize,
    pub bytes: usize,
    pub weight: Weight,
    pub answer: Option<AnswerDigest>,
    pub is_generated: bool,
}

pub struct Searched<T> {
    pub found: Option<T>,
    pub runs: usize,
    /// How many of the runs had a generator's input.
    pub generated_runs: usize,
    pub tried: Vec<Tried>,
}

/// Runs programs on an input. Its second argument says whether the run still matters, or an earlier one has won.
pub type Examine<'a, T> = &'a (dyn Fn(&Candidate, &dyn Fn() -> bool) -> Result<Observation<T>> + Sync);

struct Search<'a, T> {
    source: &'a InputSource<'a>,
    examine: Examine<'a, T>,
    deadline: Option<Instant>,
    state: Mutex<State<T>>,
}

struct State<T> {
    next: usize,
    /// No run from this one on is needed.
    end: usize,
    /// By the input's hash, and by whether it steers: a run that does must not depend on one that does not.
    tried: HashMap<(blake3::Hash, bool), Tried>,
    generated_runs: Vec<usize>,
    /// The latest run whose input was new.
    last_new: usize,
    /// The earliest run that found something or could not be made, which is the last before `end`.
    stopped: Option<Result<T>>,
}

pub fn search<T: Send>(source: &InputSource, budget: SearchBudget, examine: Examine<T>) -> Result<Searched<T>> {
    let (end, deadline) = (budget.runs.unwrap_or(usize::MAX), budget.time.map(|time| Instant::now() + time));
    let state = State { next: 0, end, tried: HashMap::new(), generated_runs: Vec::new(), last_new: 0, stopped: None };
    let search = Search { source, examine, deadline, state: Mutex::new(state) };
    source.schedule.makers.request.on_every_job(|| search.work());
    let State { next, end, tried, generated_runs, mut stopped, .. } = search.state.into_inner();
    let mut runs = next.min(end);
    if stopped.take_if(|result| result.as_ref().is_err_and(Error::is_interrupted)).is_some() {
        runs -= 1;
    }
    let tried = tried.into_iter().filter(|(_, tried)| tried.run < runs).sorted_by_key(|(_, tried)| tried.run);
    let tried = tried.unique_by(|((hash, _), _)| *hash).map(|(_, tried)| tried).collect();
    let generated_runs = generated_runs.into_iter().filter(|&run| run < runs).count();
    Ok(Searched { found: stopped.transpose()?, runs, generated_runs, tried })
}

impl<T> Search<'_, T> {
    /// A run that is taken is finished, so the runs that count are always the first so many.
    fn work(&self) {
        let mut state = self.state.lock();
        while state.next < state.end && (state.next == 0 || self.deadline.is_none_or(|at| Instant::now() < at)) {
            let run = state.next;
            if state.end == usize::MAX && run > MAX_REPEATS + 10 * state.last_new {
                return;
            }
            state.next += 1;
            let result = MutexGuard::unlocked(&mut state, || self.attempt(run).transpose());
            if result.is_some() && run < state.end {
                (state.end, state.stopped) = (run + 1, result);
            }
            self.source.learn(run, None);
        }
    }

    fn attempt(&self, run: usize) -> Result<Option<T>> {
        let request = self.source.schedule.makers.request;
        request.cancel.check()?;
        let Some(candidate) = self.source.candidate(run)? else { return Ok(None) };
        let key = (blake3::hash(&candidate.input), candidate.steers);
        let is_generated = self.source.is_generated(candidate.origin);
        {
            let mut state = self.state.lock();
            state.generated_runs.extend(is_generated.then_some(run));
            if state.tried.get(&key).is_some_and(|earlier| earlier.run < run) {
                return Ok(None);
            }
            state.last_new = state.last_new.max(run);
        }
        request.notify(Event::Working(Activity::Searching { input: run + 1 }));
        if !self.source.is_valid(&candidate)? {
            return Ok(None);
        }
        let (found, Seen { weight, answer, coverage }) =
            match (self.examine)(&candidate, &|| run < self.state.lock().end)? {
                Observation::Found(found) => (Some(found), Seen::default()),
                Observation::Nothing(seen) => (None, seen),
            };
        let (bytes, answer_kind) = (candidate.input.len(), answer.as_ref().map_or(0, |answer| answer.kind));
        if candidate.steers && weight == Weight::Full {
            self.source.learn(run, Some(Lesson { input: candidate.input, coverage, answer_kind }));
        }
        let tried = &mut self.state.lock().tried;
        if tried.get(&key).is_none_or(|other| other.run > run) {
            tried.insert(key, Tried { run, bytes, weight, answer, is_generated });
        }
        Ok(found)
    }
}
