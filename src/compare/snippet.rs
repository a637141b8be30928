//! Puts a difference into words, with every byte visible.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::scan::{Difference, Kind, MARK_REACH};
use super::window::Window;
use super::{Closeness, Mismatch, number};
use crate::model::{Comparison, Verdict};

/// `bytes` as text in which nothing is invisible: `\t`, `\r`, `\u{a0}`, and `\xFE` for a byte that is not UTF-8.
pub fn visible(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            if letter == ' ' || !(letter.is_whitespace() || matches!(letter.width(), None | Some(0))) {
                text.push(letter);
            } else {
                text.extend(letter.escape_default());
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    text
}

/// `index`, moved back to the start of the UTF-8 character that it lies in.
pub fn char_start(bytes: &[u8], index: usize) -> usize {
    let continues = |at: usize| bytes.get(at).is_some_and(|byte| byte & 0xC0 == 0x80);
    match (index.saturating_sub(3)..=index).rfind(|&at| !continues(at)) {
        Some(start) if start < index && bytes[start] >= 0xC0 => start,
        _ => index,
    }
}

/// A short form of `bytes` for a message, in backticks unless it is one plain word.
pub fn quoted(bytes: &[u8]) -> String {
    let end = char_start(bytes, bytes.len().min(2 * MARK_REACH + 8));
    let text = visible(&bytes[..end]) + if end < bytes.len() { "…" } else { "" };
    if text.contains(' ') || !text.contains(char::is_alphanumeric) { format!("`{text}`") } else { text }
}

/// `sides` are the answer and the output.
pub fn describe(comparison: Comparison, Difference { spans, kind }: &Difference, sides: [&Window; 2]) -> Mismatch {
    let [answer, output] = [0, 1].map(|side| sides[side].location(&spans[side]));
    let [expected, found] = [0, 1].map(|side| name(&sides[side].bytes, &spans[side], *kind));
    let [left, right] = [0, 1].map(|side| number::parse(&sides[side].bytes[spans[side].clone()]));
    let integers = match (Closeness::of(comparison), left, right) {
        (Some(closeness), Some(a), Some(b)) => a.is_integer() && b.is_integer() && closeness.is_within(a, b),
        _ => false,
    };
    let message = if sides[1].bytes.is_empty() {
        format!("expected {expected}, but the output is empty")
    } else {
        // Past its end the output has no line to name.
        let line = if spans[1].start == sides[1].bytes.len() { answer.line } else { output.line };
        let rule = if integers { " (two integers must match exactly)" } else { "" };
        format!("line {line}: expected {expected}, found {found}{rule}")
    };
    Mismatch { message, answer: Some(answer), output: Some(output), integers, verdict: Verdict::Wa }
}

fn name(bytes: &[u8], span: &Range<usize>, kind: Kind) -> String {
    let text = &bytes[char_start(bytes, span.start)..char_start(bytes, span.end)];
    match (text, kind) {
        _ if span.start == bytes.len() => "the end of the output".to_owned(),
        ([], Kind::Spacing) if span.is_empty() => "no space".to_owned(),
        ([], Kind::Tokens) if span.start == 0 || bytes[span.start - 1] == b'\n' => "an empty line".to_owned(),
        ([], Kind::Tokens) | ([b'\n'], _) => "the end of the line".to_owned(),
        ([b' '], Kind::Spacing) => "a space".to_owned(),
        (_, Kind::Spacing) if text.len() > 1 && text.iter().all(|&byte| byte == b' ') => {
            format!("{} spaces", text.len())
        }
        (_, Kind::Spacing) if text.is_empty() => quoted(&bytes[span.clone()]),
        _ => {
            // Only a long token is marked in part.
            let is_long = text.len() >= MARK_REACH - 3;
            let cut = |next: Option<&u8>| {
                if is_long && next.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte > 127) { "…" } else { "" }
            };
            format!("{}{}{}", cut(bytes[..span.start].last()), quoted(text), cut(bytes.get(span.end)))
        }
    }
}
