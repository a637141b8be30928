//! What the ordered comparisons share: they skip common bytes, and look closer only where the sides differ.

use std::ops::Range;

use super::json::{self, JsonScanner};
use super::modes::{Syntax, method};
use super::number::{self, Closeness};
use super::text::TextScanner;
use crate::model::Comparison;

/// How far a marked token reaches on each side of the byte that differs.
pub const MARK_REACH: usize = 32;

/// A position in the bytes at hand.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub bytes: &'a [u8],
    pub at: usize,
    /// How many bytes must lie ahead before anything is decided; none when the stream has ended.
    pub reserve: usize,
}

impl<'a> Cursor<'a> {
    pub fn whole(bytes: &'a [u8]) -> Cursor<'a> {
        Cursor { bytes, at: 0, reserve: 0 }
    }

    #[inline]
    pub fn is_ready(&self) -> bool {
        self.at + self.reserve <= self.bytes.len()
    }

    /// At a ready cursor, None is the end of the stream.
    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    #[inline]
    pub fn skip(&mut self, skipped: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&skipped) {
            self.at += 1;
        }
    }

    /// Whether the position lies between two bytes of one word.
    #[inline]
    pub fn is_inside(&self, in_word: impl Fn(u8) -> bool) -> bool {
        self.peek().is_some_and(&in_word) && self.at > 0 && in_word(self.bytes[self.at - 1])
    }

    /// Where the word at the position starts, looking back at most `reach` bytes.
    #[inline]
    pub fn word_start(&self, in_word: impl Fn(u8) -> bool, reach: usize) -> usize {
        self.at - self.bytes[..self.at].iter().rev().take(reach).take_while(|&&byte| in_word(byte)).count()
    }

    /// The word at the position, up to `reach` bytes each way.
    pub fn word(&self, in_word: impl Fn(u8) -> bool, reach: usize) -> Range<usize> {
        let after = self.rest().iter().take(reach).take_while(|&&byte| in_word(byte)).count();
        self.word_start(in_word, reach)..self.at + after
    }
}

pub enum Progress {
    /// One side needs more bytes.
    NeedMore,
    Same,
    Differ(Difference),
}

pub struct Difference {
    /// In the answer and in the output.
    pub spans: [Range<usize>; 2],
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An empty span is the end of a line or of the stream.
    Tokens,
    Spacing,
}

pub enum Scanner {
    Text(TextScanner),
    Json(JsonScanner),
}

impl Scanner {
    pub fn new(comparison: Comparison) -> Scanner {
        let (method, closeness) = (method(comparison.mode), Closeness::of(comparison));
        match method.syntax {
            Syntax::Text(spacing) => {
                Scanner::Text(TextScanner::new(spacing, method.any_case || comparison.ignore_case, closeness))
            }
            Syntax::Json => Scanner::Json(JsonScanner::new(closeness)),
        }
    }

    /// The most bytes that one decision needs to see.
    pub fn lookahead(&self) -> usize {
        match self {
            Scanner::Text(_) => number::MAX_LEN + 8,
            Scanner::Json(_) => json::MAX_OBJECT_BYTES,
        }
    }

    /// Moves over bytes that both sides hold, and says how many of them are settled.
    pub fn pass(&mut self, common: &[u8]) -> usize {
        match self {
            Scanner::Text(_) => common.len(),
            Scanner::Json(json) => json.pass(common),
        }
    }

    pub fn scan(&mut self, answer: &mut Cursor<'_>, output: &mut Cursor<'_>) -> Progress {
        // Copies stay in registers.
        let (mut left, mut right) = (*answer, *output);
        let progress = match self {
            Scanner::Text(text) => text.scan(&mut left, &mut right),
            Scanner::Json(json) => json.scan(&mut left, &mut right),
        };
        (answer.at, output.at) = (left.at, right.at);
        progress
    }
}

/// Whitespace as C's `isspace` has it.
#[inline]
pub fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(9) < 5)
}

#[inline]
pub fn is_blank(byte: u8) -> bool {
    is_space(byte) && byte != b'\n'
}

#[inline]
pub fn in_token(byte: u8) -> bool {
    !is_space(byte)
}

/// How many bytes `a` and `b` share at their start.
#[inline]
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    if let (Some(left), Some(right)) = (a.first_chunk(), b.first_chunk()) {
        let unlike = u128::from_le_bytes(*left) ^ u128::from_le_bytes(*right);
        if unlike != 0 {
            return unlike.trailing_zeros() as usize / 8;
        }
    }
    long_common_prefix(a, b)
}

fn long_common_prefix(a: &[u8], b: &[u8]) -> usize {
    fn blocks<const SIZE: usize>(a: &[u8], b: &[u8]) -> usize {
        SIZE * a.as_chunks::<SIZE>().0.iter().zip(b.as_chunks::<SIZE>().0).take_while(|(a, b)| a == b).count()
    }
    let mut size = blocks::<1024>(a, b);
    size += blocks::<16>(&a[size..], &b[size..]);
    size + a[size..].iter().zip(&b[size..]).take_while(|(a, b)| a == b).count()
}
