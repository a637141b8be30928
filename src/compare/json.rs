//! Compares JSON token by token, so that arrays and strings of any size stream.

use std::ops::Range;

use super::number::{self, Closeness};
use super::scan::{Cursor, Difference, Kind, MARK_REACH, Progress, common_prefix, is_space};
use super::value::{Letter, MAX_DEPTH, Parser, Rules, Value, in_word};

/// The members of an object of up to this many bytes may come in any order.
pub const MAX_OBJECT_BYTES: usize = 64 << 10;

/// A surrogate pair is the longest escape.
const MAX_ESCAPE_LEN: usize = 12;

pub struct JsonScanner {
    rules: Rules,
    in_string: bool,
}

impl JsonScanner {
    pub fn new(closeness: Option<Closeness>) -> JsonScanner {
        JsonScanner { rules: Rules::new(closeness), in_string: false }
    }

    /// Follows the strings in `common`. It stops before an escape or an object that may not end there.
    #[inline]
    pub fn pass(&mut self, common: &[u8]) -> usize {
        if common.len() < 32 && !common.iter().any(|byte| matches!(byte, b'"' | b'\\' | b'{')) {
            return common.len();
        }
        self.pass_slowly(common)
    }

    fn pass_slowly(&mut self, common: &[u8]) -> usize {
        let mut at = 0;
        while at < common.len() {
            let Some(first) = memchr::memchr3(b'"', b'\\', b'{', &common[at..]) else { break };
            let plain = at + first;
            let stop = memchr::memchr2(b'\\', b'{', &common[plain..]).map_or(common.len(), |size| plain + size);
            self.in_string ^= memchr::memchr_iter(b'"', &common[plain..stop]).count() % 2 == 1;
            let rest = &common[stop..];
            let size = match rest.first() {
                Some(b'\\') if self.in_string && rest.len() < MAX_ESCAPE_LEN => return stop,
                Some(b'\\') if self.in_string => Letter::read(rest).1,
                Some(b'{') if !self.in_string => match object_size(rest) {
                    Some(size) => size,
                    None if rest.len() < MAX_OBJECT_BYTES => return stop,
                    None => 1,
                },
                _ => 1,
            };
            at = stop + size;
        }
        common.len()
    }

    #[inline]
    pub fn scan(&mut self, answer: &mut Cursor<'_>, output: &mut Cursor<'_>) -> Progress {
        loop {
            let common = self.pass(&answer.rest()[..common_prefix(answer.rest(), output.rest())]);
            answer.at += common;
            output.at += common;
            if !answer.is_ready() || !output.is_ready() {
                return Progress::NeedMore;
            }
            let (expected, found) = (answer.peek(), output.peek());
            if expected.is_none() && found.is_none() {
                return Progress::Same;
            }
            if self.in_string {
                let (expected, found) = (Letter::read(answer.rest()), Letter::read(output.rest()));
                if expected.0 != found.0 {
                    return differ([string_span(answer), string_span(output)]);
                }
                answer.at += expected.1;
                output.at += found.1;
            } else if answer.is_inside(in_word) || output.is_inside(in_word) {
                if !self.pass_numbers(answer, output) {
                    return differ([answer.word(in_word, MARK_REACH), output.word(in_word, MARK_REACH)]);
                }
            } else if expected.is_some_and(is_space) || found.is_some_and(is_space) {
                answer.skip(is_space);
                output.skip(is_space);
            } else if expected == Some(b'{') && found == Some(b'{') {
                if let Some(spans) = self.pass_objects(answer, output) {
                    return differ(spans);
                }
            } else if !(expected.is_some_and(in_word)
                && found.is_some_and(in_word)
                && self.pass_numbers(answer, output))
            {
                return differ([token_span(answer), token_span(output)]);
            }
        }
    }

    /// Moves past the words at the cursors if they are the same number.
    fn pass_numbers(&self, answer: &mut Cursor<'_>, output: &mut Cursor<'_>) -> bool {
        let starts = [*answer, *output].map(|side| side.word_start(in_word, number::MAX_LEN + 1));
        if answer.at - starts[0] == output.at - starts[1]
            && let Some(expected) = number::leading(&answer.bytes[starts[0]..], in_word)
            && let Some(found) = number::leading(&output.bytes[starts[1]..], in_word)
            && expected.is_json()
            && found.is_json()
            && self.rules.same_number(expected, found)
        {
            answer.at = starts[0] + expected.text.len();
            output.at = starts[1] + found.text.len();
            return true;
        }
        false
    }

    /// Moves past two equal objects, or into two that cannot be read whole.
    fn pass_objects(&self, answer: &mut Cursor<'_>, output: &mut Cursor<'_>) -> Option<[Range<usize>; 2]> {
        let mut sizes = [1, 1];
        if let Some((expected, answer_size)) = object(answer.rest())
            && let Some((found, output_size)) = object(output.rest())
        {
            sizes = [answer_size, output_size];
            if !self.rules.same(&expected, &found) {
                return Some([answer.at..answer.at + sizes[0], output.at..output.at + sizes[1]]);
            }
        }
        answer.at += sizes[0];
        output.at += sizes[1];
        None
    }
}

fn object(bytes: &[u8]) -> Option<(Value<'_>, usize)> {
    let mut parser = Parser::new(&bytes[..object_size(bytes)?], 0, usize::MAX);
    parser.value(0).ok().map(|value| (value, parser.cursor.at))
}

/// The size of the object that opens `bytes`, if it is small and shallow enough to be read whole.
fn object_size(bytes: &[u8]) -> Option<usize> {
    let (mut depth, mut in_string, mut escaped) = (0, false, false);
    for (index, &byte) in bytes.iter().take(MAX_OBJECT_BYTES).enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'"' => in_string = !in_string,
            b'\\' => escaped = in_string,
            _ if in_string => {}
            b'{' if depth == MAX_DEPTH => return None,
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(index + 1),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn differ(spans: [Range<usize>; 2]) -> Progress {
    Progress::Differ(Difference { spans, kind: Kind::Tokens })
}

/// The string around the cursor, with its quotes if they are near.
fn string_span(side: &Cursor<'_>) -> Range<usize> {
    let Range { start, end } = side.word(|byte| byte != b'"' && byte != b'\n', MARK_REACH);
    let quote = |index: usize| usize::from(side.bytes.get(index) == Some(&b'"'));
    start - quote(start.wrapping_sub(1))..end + quote(end)
}

/// The token that starts at the cursor.
fn token_span(side: &Cursor<'_>) -> Range<usize> {
    match side.peek() {
        None => side.at..side.at,
        Some(b'"') => string_span(&Cursor { at: side.at + 1, ..*side }),
        Some(byte) if in_word(byte) => side.word(in_word, MARK_REACH),
        Some(_) => side.at..side.at + 1,
    }
}
