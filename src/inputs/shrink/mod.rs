//! Shrinks a failing input. Nothing here runs a program: an oracle says which candidates still fail.
//!
//! Candidates are tried in a fixed order and the first that fails is kept, so the result does not depend on how
//! many are tried at once.

mod cuts;
mod loose;
mod passes;
#[cfg(test)]
mod tests;
mod values;

use std::collections::HashSet;
use std::rc::Rc;
use std::time::Instant;

use rayon::prelude::*;

use super::guess::guess;
use super::items::count_tokens;
use crate::inputs::description::{Description, Outline};
use crate::model::{Error, Result};
use loose::Habits;

/// Cuts that ignore the description are tried only on inputs of at most this many tokens.
const LOOSE_TOKENS: usize = 60;

/// What is known about the form of a valid input.
pub struct Guide<'a> {
    stated: Option<&'a Description>,
    guessed: Option<Description>,
    /// Set when nothing can tell a valid input, so that candidates must stay like the generator's own.
    habits: Option<Habits>,
}

impl<'a> Guide<'a> {
    /// `samples` are inputs from the generator, the failing one among them.
    pub fn new(stated: Option<&'a Description>, has_validator: bool, samples: &[&[u8]]) -> Guide<'a> {
        let guessed = if stated.is_none() { guess(samples) } else { None };
        Guide { stated, guessed, habits: (stated.is_none() && !has_validator).then(|| Habits::of(samples)) }
    }

    /// A guess binds only where there is no validator to overrule it.
    fn binding(&self) -> Option<&Description> {
        self.stated.or(self.guessed.as_ref().filter(|_| self.habits.is_some()))
    }

    /// Whether the bounds in an outline are only a hint.
    fn has_soft_bounds(&self) -> bool {
        self.stated.is_none() && self.habits.is_none()
    }

    fn described(&self, input: &[u8]) -> Option<Outline> {
        self.stated.or(self.guessed.as_ref())?.outline(input)
    }
}

#[derive(Clone, Copy)]
pub struct Effort {
    /// How many candidates to try at once, on the current rayon pool.
    pub jobs: usize,
    pub deadline: Instant,
}

pub struct Shrunk {
    pub input: Vec<u8>,
    /// No single cut or simplification still fails. False when the time ran out or the user interrupted.
    pub is_minimal: bool,
}

/// Whether a candidate is valid and fails as the original did.
pub type Oracle<'a> = &'a (dyn Fn(&[u8]) -> Result<bool> + Sync);

struct Shrinker<'a> {
    guide: &'a Guide<'a>,
    oracle: Oracle<'a>,
    effort: Effort,
    input: Rc<Vec<u8>>,
    outline: Rc<Outline>,
    /// Set while the outline comes from the look of the input, whatever the description says.
    is_loose: bool,
    /// Candidates that have been decided. None is tried twice, so no pass can undo another for ever.
    decided: HashSet<blake3::Hash>,
    improvements: usize,
    is_late: bool,
}

pub fn shrink(input: &[u8], guide: &Guide<'_>, oracle: Oracle<'_>, effort: Effort) -> Result<Shrunk> {
    let mut shrinker = Shrinker {
        guide,
        oracle,
        effort,
        input: Rc::new(input.to_vec()),
        outline: Rc::default(),
        is_loose: false,
        decided: HashSet::from([blake3::hash(input)]),
        improvements: 0,
        is_late: false,
    };
    shrinker.survey(false);
    // Each stage is dearer than the last, and waits until those before it find nothing more.
    let stages = [Shrinker::cut_and_simplify, Shrinker::cut_loosely, Shrinker::combine];
    let mut stage = 0;
    while stage < stages.len() && !shrinker.is_late {
        let before = shrinker.improvements;
        stages[stage](&mut shrinker)?;
        stage = if shrinker.improvements > before { 0 } else { stage + 1 };
    }
    Ok(Shrunk { input: Rc::unwrap_or_clone(shrinker.input), is_minimal: !shrinker.is_late })
}

impl Shrinker<'_> {
    fn survey(&mut self, is_loose: bool) {
        self.is_loose = is_loose;
        let described = if is_loose { None } else { self.guide.described(&self.input) };
        self.outline = Rc::new(described.unwrap_or_else(|| loose::outline(&self.input, self.guide.habits.as_ref())));
    }

    fn cut_and_simplify(&mut self) -> Result<()> {
        // Coarse cuts of every list come before fine cuts of any, so that one stubborn list cannot use up the time.
        self.cut(4)?;
        self.cut(32)?;
        self.simplify_in_bulk()?;
        self.cut(usize::MAX)?;
        self.prune_trees()?;
        self.simplify_numbers()?;
        self.simplify_letters()
    }

    /// A description can miss a way to cut, as a guess that took a list for a fixed line does.
    fn cut_loosely(&mut self) -> Result<()> {
        if self.guide.habits.is_none() && count_tokens(&self.input) <= LOOSE_TOKENS {
            self.survey(true);
            self.cut(usize::MAX)?;
            self.survey(false);
        }
        Ok(())
    }

    /// Keeps the first candidate that still fails, and gives its tag.
    fn first<T: Sync>(&mut self, mut candidates: impl Iterator<Item = (T, Vec<u8>)>) -> Result<Option<T>> {
        loop {
            let mut batch: Vec<(T, Vec<u8>, blake3::Hash)> = Vec::new();
            while batch.len() < self.effort.jobs.max(1) {
                self.is_late = self.is_late || Instant::now() >= self.effort.deadline;
                if self.is_late {
                    return Ok(None);
                }
                let Some((tag, candidate)) = candidates.next() else { break };
                let hash = blake3::hash(&candidate);
                let is_new = !self.decided.contains(&hash) && batch.iter().all(|(_, _, other)| *other != hash);
                if is_new && self.guide.binding().is_none_or(|description| description.validate(&candidate).is_ok()) {
                    batch.push((tag, candidate, hash));
                }
            }
            if batch.is_empty() {
                return Ok(None);
            }
            let oracle = self.oracle;
            let answers: Vec<Result<bool>> = batch.par_iter().map(|(_, candidate, _)| oracle(candidate)).collect();
            // Answers after the first failure are dropped: with fewer jobs they would not have been asked for.
            for ((tag, candidate, hash), fails) in batch.into_iter().zip(answers) {
                self.decided.insert(hash);
                let is_interrupted = fails.as_ref().is_err_and(Error::is_interrupted);
                self.is_late |= is_interrupted;
                if !is_interrupted && fails? {
                    self.input = Rc::new(candidate);
                    self.improvements += 1;
                    self.survey(self.is_loose);
                    return Ok(Some(tag));
                }
            }
        }
    }

    /// Whether one of the candidates was kept.
    fn any(&mut self, candidates: impl IntoIterator<Item = Vec<u8>>) -> Result<bool> {
        Ok(self.first(candidates.into_iter().map(|candidate| ((), candidate)))?.is_some())
    }
}
