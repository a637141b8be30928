//! Compares an output with an answer as bytes, while the output streams.

use std::io::{self, Read};

use crate::model::Comparison;

/// The first difference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// One short line, such as `line 1: expected 3, found 4`.
    pub message: String,
}

/// Takes the output piece by piece, and reads the answer as it goes.
pub struct Matcher<R>(R);

impl<R: Read> Matcher<R> {
    pub fn new(_comparison: Comparison, _answer: R) -> Matcher<R> {
        todo!()
    }

    /// Fails only when the answer cannot be read.
    pub fn push(&mut self, _output: &[u8]) -> io::Result<()> {
        todo!()
    }

    /// Whether all the output so far is, byte for byte, the start of the answer. Such output need not be kept.
    pub fn is_identical(&self) -> bool {
        todo!()
    }

    pub fn finish(self) -> io::Result<Option<Mismatch>> {
        todo!()
    }
}

pub fn compare(_comparison: Comparison, _answer: impl Read, _output: impl Read) -> io::Result<Option<Mismatch>> {
    todo!()
}
