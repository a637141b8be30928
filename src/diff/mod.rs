//! Bounded excerpts that explain a mismatch.

use std::io::{self, Read, Seek};

use crate::compare::Mismatch;
use crate::model::{Comparison, Diff, Excerpt};

/// The lines around `mismatch`, the number that differ, and hints.
pub fn explain(
    _comparison: Comparison,
    _mismatch: &Mismatch,
    _answer: &mut (impl Read + Seek),
    _output: &mut (impl Read + Seek),
) -> io::Result<Diff> {
    todo!()
}

/// The start of `text`, whose whole size is `bytes`.
pub fn excerpt(_text: impl Read, _bytes: u64) -> io::Result<Excerpt> {
    todo!()
}
