//! Shrinks a failing input. Nothing here runs a program: an oracle says which candidates still fail.
//!
//! Candidates are tried in a fixed order and the first that fails is kept, so the result does not depend on how
//! many are tried at once.

mod loose;
mod passes;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::rc::Rc;
use std::time::Instant;

use super::cuts::{Edit, apply};
use super::description::Description;
use super::guess::guess;
use super::items::count_tokens;
use super::outline::Outline;
use crate::model::{Error, Result};
use crate::parallel;

/// Cuts that ignore the description are tried only on inputs of at most this many tokens.
const MAX_LOOSE_TOKENS: usize = 60;

/// What is known about the form of a valid input.
pub struct Guide<'a> {
    stated: Option<&'a Description>,
    guessed: Option<Description>,
    /// Set when nothing can tell a valid input, so that candidates must stay like the generator's own.
    seen: Option<loose::SeenRanges>,
}

impl<'a> Guide<'a> {
    /// `samples` are inputs from the generator, the failing one among them.
    pub fn new(stated: Option<&'a Description>, has_validator: bool, samples: &[Vec<u8>]) -> Guide<'a> {
        let guessed = if stated.is_none() { guess(samples) } else { None };
        let seen = if stated.is_none() && !has_validator { Some(loose::seen_ranges(samples)) } else { None };
        Guide { stated, guessed, seen }
    }

    /// The parts of `input` by the description, or by the look of it where no description fits.
    pub(super) fn outline(&self, input: &[u8]) -> Outline {
        let described = self.stated.or(self.guessed.as_ref()).and_then(|description| description.outline(input));
        described.unwrap_or_else(|| loose::outline(input, self.seen.as_ref()))
    }

    /// Whether `input` may be valid. A validator, if there is one, has the last word.
    pub(super) fn admits(&self, input: &[u8]) -> bool {
        self.binding().is_none_or(|description| description.validate(input).is_ok())
    }

    /// A guess binds only where there is no validator to overrule it.
    fn binding(&self) -> Option<&Description> {
        if self.seen.is_some() { self.guessed.as_ref() } else { self.stated }
    }

    /// Whether the bounds in an outline are only a hint.
    fn has_soft_bounds(&self) -> bool {
        self.stated.is_none() && self.seen.is_none()
    }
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
    /// How many candidates to try at once, on the current rayon pool.
    jobs: usize,
    deadline: Instant,
    input: Rc<[u8]>,
    outline: Rc<Outline>,
    /// Set while the outline comes from the look of the input, whatever the description says.
    is_loose: bool,
    /// Candidates that have been decided. None is tried twice, so no pass can undo another for ever.
    decided: HashSet<blake3::Hash>,
    is_late: bool,
}

pub fn shrink(input: &[u8], guide: &Guide, oracle: Oracle, jobs: usize, deadline: Instant) -> Result<Shrunk> {
    let (decided, input, outline) = (HashSet::from([blake3::hash(input)]), Rc::from(input), Rc::default());
    let mut shrinker =
        Shrinker { guide, oracle, jobs, deadline, input, outline, is_loose: false, decided, is_late: false };
    shrinker.update_outline(false);
    // Each stage costs more than the last, and waits until those before it find nothing more.
    let stages = [Shrinker::cut_and_simplify, Shrinker::cut_loosely, Shrinker::combine];
    let mut stage = 0;
    while stage < stages.len() && !shrinker.is_late {
        let before = shrinker.input.clone();
        stages[stage](&mut shrinker)?;
        stage = if shrinker.input == before { stage + 1 } else { 0 };
    }
    Ok(Shrunk { input: shrinker.input.to_vec(), is_minimal: !shrinker.is_late })
}

impl Shrinker<'_> {
    fn update_outline(&mut self, is_loose: bool) {
        self.is_loose = is_loose;
        let (guide, input) = (self.guide, &self.input);
        self.outline =
            Rc::new(if is_loose { loose::outline(input, guide.seen.as_ref()) } else { guide.outline(input) });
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
        if self.guide.seen.is_none() && count_tokens(&self.input) <= MAX_LOOSE_TOKENS {
            self.update_outline(true);
            self.cut(usize::MAX)?;
            self.update_outline(false);
        }
        Ok(())
    }

    /// Keeps the first set of edits after which `input` still fails, and gives its tag.
    fn first<T: Sync>(&mut self, input: &[u8], mut changes: impl Iterator<Item = (T, Vec<Edit>)>) -> Result<Option<T>> {
        loop {
            let mut batch: Vec<(T, Vec<u8>, blake3::Hash)> = Vec::new();
            while batch.len() < self.jobs.max(1) {
                self.is_late |= Instant::now() >= self.deadline;
                if self.is_late {
                    return Ok(None);
                }
                let Some((tag, edits)) = changes.next() else { break };
                let candidate = apply(input, edits);
                let hash = blake3::hash(&candidate);
                let is_new = !self.decided.contains(&hash) && batch.iter().all(|(_, _, other)| *other != hash);
                if is_new && self.guide.admits(&candidate) {
                    batch.push((tag, candidate, hash));
                }
            }
            if batch.is_empty() {
                return Ok(None);
            }
            let oracle = self.oracle;
            let answers: Vec<Result<bool>> = parallel::map(&batch, |(_, candidate, _)| oracle(candidate)).collect();
            // Answers after the first failure are dropped: with fewer jobs they would not have been asked for.
            for ((tag, candidate, hash), fails) in batch.into_iter().zip(answers) {
                self.decided.insert(hash);
                let is_interrupted = fails.as_ref().is_err_and(Error::is_interrupted);
                self.is_late |= is_interrupted;
                if !is_interrupted && fails? {
                    self.input = Rc::from(candidate);
                    self.update_outline(self.is_loose);
                    return Ok(Some(tag));
                }
            }
        }
    }

    /// Tries each set of edits to `input` as a candidate, and says whether one was kept.
    fn try_edits(&mut self, input: &[u8], changes: impl IntoIterator<Item = Vec<Edit>>) -> Result<bool> {
        Ok(self.first(input, changes.into_iter().map(|edits| ((), edits)))?.is_some())
    }
}
