//! The comparisons by lines, by tokens, by bytes, and as Kattis does it.

use super::number::{self, Closeness};
use super::scan::{Cursor, Difference, Kind, MARK_REACH, Progress, common_prefix, in_token, is_blank, is_space};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    /// Any whitespace stands for any other.
    Free,
    /// Whitespace counts, except at the end of a line and of the stream.
    Lines,
    Exact,
}

/// What both sides must hold next. A run of whitespace can outlast the bytes at hand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaiting {
    SameBytes,
    LineEnd,
    StreamEnd,
}

pub struct TextScanner {
    spacing: Spacing,
    any_case: bool,
    closeness: Option<Closeness>,
    awaiting: Awaiting,
}

impl TextScanner {
    pub fn new(spacing: Spacing, any_case: bool, closeness: Option<Closeness>) -> TextScanner {
        TextScanner { spacing, any_case, closeness, awaiting: Awaiting::SameBytes }
    }

    #[inline]
    pub fn scan(&mut self, answer: &mut Cursor<'_>, output: &mut Cursor<'_>) -> Progress {
        loop {
            if self.awaiting != Awaiting::SameBytes {
                match self.reach_end(answer, output) {
                    Some(progress) => return progress,
                    None => continue,
                }
            }
            let common = common_prefix(answer.rest(), output.rest());
            answer.at += common;
            output.at += common;
            if !answer.is_ready() || !output.is_ready() {
                return Progress::NeedMore;
            }
            let (expected, found) = (answer.peek(), output.peek());
            let at_space = expected.is_some_and(is_space) || found.is_some_and(is_space);
            if at_space && !answer.is_inside(in_token) && !output.is_inside(in_token) {
                match self.spacing {
                    Spacing::Free => {
                        answer.skip(is_space);
                        output.skip(is_space);
                        let alike = alike_prefix(answer.rest(), output.rest());
                        answer.at += alike;
                        output.at += alike;
                    }
                    Spacing::Lines => self.awaiting = Awaiting::LineEnd,
                    Spacing::Exact => {
                        return spacing(answer, output, |side| side.at..side.at + side.rest().len().min(1));
                    }
                }
            } else if expected.is_none() && found.is_none() {
                return Progress::Same;
            } else if !self.pass_tolerated(answer, output) {
                return tokens(answer, output);
            }
        }
    }

    /// Skips the whitespace that `lines` ignores. None means that the comparison goes on.
    #[inline]
    fn reach_end(&mut self, answer: &mut Cursor<'_>, output: &mut Cursor<'_>) -> Option<Progress> {
        let in_line = self.awaiting == Awaiting::LineEnd;
        let ignored = |byte| if in_line { is_blank(byte) } else { is_space(byte) };
        answer.skip(ignored);
        output.skip(ignored);
        if !answer.is_ready() || !output.is_ready() {
            return Some(Progress::NeedMore);
        }
        match (answer.peek(), output.peek()) {
            (Some(b'\n'), Some(b'\n')) => {
                answer.at += 1;
                output.at += 1;
                self.awaiting = Awaiting::SameBytes;
            }
            (None, None) => return Some(Progress::Same),
            (None, Some(b'\n')) | (Some(b'\n'), None) => self.awaiting = Awaiting::StreamEnd,
            (Some(expected), Some(found)) if in_token(expected) && in_token(found) => {
                let word = |side: &Cursor<'_>| side.bytes[side.word(in_token, MARK_REACH)].to_vec();
                let blanks = |side: &Cursor<'_>| side.word_start(is_blank, MARK_REACH)..side.at;
                let is_same_word = word(answer) == word(output);
                return Some(if is_same_word { spacing(answer, output, blanks) } else { tokens(answer, output) });
            }
            _ => return Some(tokens(answer, output)),
        }
        None
    }

    /// Moves past a difference within a token, if the comparison allows it.
    #[inline]
    fn pass_tolerated(&self, answer: &mut Cursor<'_>, output: &mut Cursor<'_>) -> bool {
        if self.any_case
            && let (Some(expected), Some(found)) = (answer.peek(), output.peek())
            && expected.eq_ignore_ascii_case(&found)
        {
            answer.at += 1;
            output.at += 1;
            return true;
        }
        let Some(closeness) = &self.closeness else { return false };
        if pass_agreeing_decimals(answer, output, closeness.sure_places) {
            return true;
        }
        // A token that has begun has begun alike on both sides.
        let has_begun = answer.is_inside(in_token) || output.is_inside(in_token);
        let behind = if has_begun { answer.at - answer.word_start(in_token, number::MAX_LEN + 1) } else { 0 };
        if let Some(expected) = number::leading(&answer.bytes[answer.at - behind..], in_token)
            && let Some(found) = number::leading(&output.bytes[output.at - behind..], in_token)
            && closeness.accepts(expected, found)
        {
            answer.at = answer.at - behind + expected.text.len();
            output.at = output.at - behind + found.text.len();
            return true;
        }
        false
    }
}

/// Moves past two plain decimals that are the same up to here, at least `places` after the point. Most numbers
/// within a tolerance are, and this spares parsing them.
#[inline]
fn pass_agreeing_decimals(answer: &mut Cursor<'_>, output: &mut Cursor<'_>, places: usize) -> bool {
    const MAX_DIGITS: usize = 20;
    let digits_ending =
        |bytes: &[u8]| bytes.iter().rev().take(MAX_DIGITS).take_while(|byte| byte.is_ascii_digit()).count();
    let digits_left = |side: &Cursor<'_>| {
        let count = side.rest().iter().take(MAX_DIGITS).take_while(|byte| byte.is_ascii_digit()).count();
        if is_space(*side.rest().get(count)?) { Some(count) } else { None }
    };
    let before = &answer.bytes[..answer.at];
    let agreed = digits_ending(before);
    if agreed < places {
        return false;
    }
    let Some(whole) = before[..before.len() - agreed].strip_suffix(b".") else { return false };
    let signed = &whole[..whole.len() - digits_ending(whole)];
    let start = signed.strip_suffix(b"-").unwrap_or(signed).len();
    let starts_token =
        |side: &Cursor<'_>| side.at.checked_sub(answer.at - start + 1).is_some_and(|gap| is_space(side.bytes[gap]));
    if !(starts_token(answer) && starts_token(output) && output.bytes[..output.at].ends_with(&before[start..])) {
        return false;
    }
    let (Some(expected), Some(found)) = (digits_left(answer), digits_left(output)) else { return false };
    answer.at += expected;
    output.at += found;
    true
}

/// The size of the whole blocks at the start in which the sides differ only in the kind of whitespace.
/// It has no branch within a block, so that it compiles to vector instructions.
#[inline]
fn alike_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 16;
    let is_alike = |(a, b): &(&[u8; BLOCK], &[u8; BLOCK])| {
        a.iter().zip(*b).fold(true, |all, (&a, &b)| all & ((a == b) | (is_space(a) & is_space(b))))
    };
    BLOCK * a.as_chunks().0.iter().zip(b.as_chunks().0).take_while(is_alike).count()
}

#[cold]
fn tokens(answer: &Cursor<'_>, output: &Cursor<'_>) -> Progress {
    let is_split = answer.is_inside(in_token) || output.is_inside(in_token);
    let span = |side: &Cursor<'_>| {
        if is_split || side.peek().is_some_and(in_token) { side.word(in_token, MARK_REACH) } else { side.at..side.at }
    };
    Progress::Differ(Difference { spans: [span(answer), span(output)], kind: Kind::Tokens })
}

#[cold]
fn spacing(answer: &Cursor<'_>, output: &Cursor<'_>, span: impl Fn(&Cursor<'_>) -> std::ops::Range<usize>) -> Progress {
    Progress::Differ(Difference { spans: [span(answer), span(output)], kind: Kind::Spacing })
}
