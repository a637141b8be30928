//! The end of an exchange, with each line marked by the side that wrote it.

use crate::exec::capture::Tail;

const TRANSCRIPT_CAP: usize = 64 << 10;

#[derive(Default)]
pub struct Transcript {
    tail: Tail<TRANSCRIPT_CAP>,
    /// The mark of the side whose line is unfinished.
    open_line: Option<u8>,
}

impl Transcript {
    pub fn record(&mut self, mark: u8, bytes: &[u8]) {
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            match self.open_line {
                Some(open) if open == mark => {}
                Some(_) => self.tail.push(&[b'\n', mark]),
                None => self.tail.push(&[mark]),
            }
            self.tail.push(line);
            self.open_line = if line.ends_with(b"\n") { None } else { Some(mark) };
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        if self.open_line.is_some() {
            self.tail.push(b"\n");
        }
        let (dropped, mut bytes) = self.tail.finish();
        if dropped > 0 {
            bytes.splice(..memchr::memchr(b'\n', &bytes).map_or(0, |newline| newline + 1), "…\n".bytes());
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transcript_marks_every_line_and_keeps_whole_lines_of_its_end() {
        let mut transcript = Transcript::default();
        transcript.record(b'<', &[b'.'; TRANSCRIPT_CAP]);
        for (mark, text) in [(b'<', "long ago\n"), (b'>', "? "), (b'>', "5"), (b'<', "no\nx")] {
            transcript.record(mark, text.as_bytes());
        }
        assert_eq!(transcript.finish(), "…\n>? 5\n<no\n<x\n".as_bytes());
    }
}
