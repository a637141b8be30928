//! The part of a stream that is held in memory.

use std::io::{self, Read};
use std::ops::Range;

use super::number;
use super::scan::Cursor;

/// Kept before the position, so that a number that differs in its last digit can be read from its start.
const LOOKBEHIND: usize = number::MAX_LEN + 8;

/// What came before the bytes at hand.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub offset: u64,
    pub newlines: u64,
}

#[derive(Default)]
pub struct Window {
    /// Only the first `filled` bytes count; the rest is room that need not be zeroed again.
    buffer: Vec<u8>,
    filled: usize,
    pub origin: Origin,
    /// How far into the bytes the comparison has come.
    pub at: usize,
    pub ended: bool,
}

impl Window {
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.filled]
    }

    pub fn position(&self) -> u64 {
        self.origin.offset + self.at as u64
    }

    pub fn end(&self) -> u64 {
        self.origin.offset + self.filled as u64
    }

    fn index(&self, offset: u64) -> usize {
        (offset - self.origin.offset) as usize
    }

    pub fn get(&self, offsets: Range<u64>) -> Option<&[u8]> {
        self.bytes().get(self.index(offsets.start)..self.index(offsets.end))
    }

    pub fn cursor(&self, lookahead: usize) -> Cursor<'_> {
        Cursor { bytes: self.bytes(), at: self.at, reserve: if self.ended { 0 } else { lookahead } }
    }

    /// The window of a stream that is the same as this one up to `end`.
    pub fn copy_to(&self, end: u64) -> Window {
        let filled = self.index(end);
        Window { buffer: self.buffer[..filled].to_vec(), filled, origin: self.origin, at: self.at, ended: false }
    }

    pub fn append(&mut self, bytes: &[u8]) {
        self.buffer.truncate(self.filled);
        self.buffer.extend_from_slice(bytes);
        self.filled = self.buffer.len();
    }

    /// Reads until the window reaches `end` or the stream is over.
    pub fn fill_to(&mut self, reader: &mut impl Read, end: u64) -> io::Result<()> {
        while !self.ended && self.end() < end {
            let room = self.index(end).max(self.filled + 512);
            if self.buffer.len() < room {
                self.buffer.resize(room, 0);
            }
            let size = read_some(reader, &mut self.buffer[self.filled..room])?;
            self.filled += size;
            self.ended = size == 0;
        }
        Ok(())
    }

    /// Drops what has been compared, once that is worth the copying.
    pub fn discard_compared(&mut self) {
        let dropped = self.at.saturating_sub(LOOKBEHIND);
        if dropped >= 16 * LOOKBEHIND {
            self.origin.newlines += memchr::memchr_iter(b'\n', &self.buffer[..dropped]).count() as u64;
            self.origin.offset += dropped as u64;
            self.buffer.copy_within(dropped..self.filled, 0);
            self.filled -= dropped;
            self.at -= dropped;
        }
    }
}

pub fn read_some(reader: &mut impl Read, into: &mut [u8]) -> io::Result<usize> {
    loop {
        match reader.read(into) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
