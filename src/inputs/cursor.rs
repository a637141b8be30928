//! Steps through the words, strings and lines of an input, in plain text or JSON.

use super::outline::Span;
use crate::model::text::clip;

/// What is wrong with an input, and at which byte.
pub struct ReadError {
    pub at: usize,
    pub reason: String,
}

pub type Read<T> = Result<T, ReadError>;

pub fn fail<T>(at: usize, reason: impl Into<String>) -> Read<T> {
    Err(ReadError { at, reason: reason.into() })
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    pub json: bool,
}

impl<'a> Cursor<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn after_blanks(&self) -> usize {
        self.at + self.rest().bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r')).count()
    }

    pub fn skip_blanks(&mut self) -> usize {
        self.at = self.after_blanks();
        self.at
    }

    pub fn is_finished(&self) -> bool {
        self.rest().trim_ascii_start().is_empty()
    }

    /// Ends the text before its last so many lines.
    pub fn hide_last(&mut self, lines: usize) {
        for _ in 0..lines {
            let end = self.rest().trim_ascii_end().rfind('\n').map_or(0, |newline| newline + 1);
            self.text = &self.text[..self.at + end];
        }
    }

    pub fn word(&mut self) -> (Span, &'a str) {
        let start = self.skip_blanks();
        let ends = |byte: &u8| byte.is_ascii_whitespace() || (self.json && b",[]".contains(byte));
        self.at += self.rest().bytes().take_while(|byte| !ends(byte)).count();
        (start..self.at, &self.text[start..self.at])
    }

    /// The error of finding something else at byte `at`.
    pub fn expected<T>(&self, at: usize, what: &str) -> Read<T> {
        let mut ahead = Cursor { at, json: false, ..*self };
        let found = match ahead.word().1 {
            "" if ahead.is_finished() => "the end of the input".to_owned(),
            "" => "the end of the line".to_owned(),
            word => format!("`{}`", clip(word, 24).replace(char::is_control, "?")),
        };
        fail(at, format!("expected {what}, found {found}"))
    }

    /// Passes `sign` if it comes next.
    pub fn take(&mut self, sign: char) -> bool {
        self.skip_blanks();
        let is_next = self.rest().starts_with(sign);
        self.at += usize::from(is_next);
        is_next
    }

    /// Passes a sign that JSON has here, and that plain text has not.
    pub fn sign(&mut self, sign: char) -> Read<()> {
        if !self.json || self.take(sign) { Ok(()) } else { self.expected(self.at, &format!("`{sign}`")) }
    }

    pub fn end_line(&mut self) -> Read<()> {
        if self.take('\n') || self.rest().is_empty() { Ok(()) } else { self.expected(self.at, "the end of the line") }
    }

    pub fn is_at_line_start(&self) -> bool {
        self.at == 0 || self.text[..self.at].ends_with(['\n', '\u{feff}'])
    }

    /// The letters of a string: one in quotes, or a word.
    pub fn letters(&mut self) -> Read<Vec<(Span, char)>> {
        if self.json {
            self.sign('"')?;
            return self.rest_of_string(true);
        }
        Ok(letters_at(self.skip_blanks(), self.word().1))
    }

    /// The next letters of the line, blanks included, but no more than `max`.
    pub fn letters_of_line(&self, max: usize) -> Vec<(Span, char)> {
        let letters = self.rest().chars().take(max).take_while(|letter| !matches!(letter, '\n' | '\r'));
        letters_at(self.at, &self.rest()[..letters.map(char::len_utf8).sum()])
    }

    pub fn string(&mut self) -> Read<String> {
        Ok(self.letters()?.into_iter().map(|(_, letter)| letter).collect())
    }

    /// Reads a JSON string from after its opening quote. Unless `is_strict`, a backslash may stand for itself.
    pub fn rest_of_string(&mut self, is_strict: bool) -> Read<Vec<(Span, char)>> {
        let mut letters = Vec::new();
        loop {
            let (start, rest) = (self.at, self.rest());
            let (length, letter) = match rest.chars().next() {
                None | Some('\n') => return fail(start, "the string is never closed"),
                Some('"') => return self.sign('"').map(|()| letters),
                Some('\\') => {
                    // An escape is `\n`, `\u0041`, or a surrogate pair.
                    let decoded = |length| serde_json::from_str(&format!("\"{}\"", rest.get(..length)?)).ok();
                    match [2, 6, 12].into_iter().find_map(|length| Some((length, decoded(length)?))) {
                        Some(escape) => escape,
                        None if is_strict => return fail(start, "this escape is not JSON"),
                        None => (1, '\\'),
                    }
                }
                Some(letter) => (letter.len_utf8(), letter),
            };
            self.at += length;
            letters.push((start..self.at, letter));
        }
    }

    /// How many items the list that starts here has: a JSON list, the words of the line, or all remaining lines.
    pub fn count_ahead(&self, lines: bool) -> usize {
        if !self.json && lines {
            return self.rest().trim_ascii_end().lines().count();
        } else if !self.json {
            return self.rest().lines().next().unwrap_or("").split_ascii_whitespace().count();
        }
        let (mut depth, mut commas, mut is_empty, mut is_quoted, mut is_escaped) = (0usize, 0, true, false, false);
        for byte in self.rest().trim_ascii_start().bytes() {
            is_empty &= is_escaped || depth == 0 || byte == b']' || byte.is_ascii_whitespace();
            match byte {
                _ if is_escaped => is_escaped = false,
                b'\n' => break,
                b'"' => is_quoted = !is_quoted,
                b'\\' => is_escaped = true,
                _ if is_quoted => {}
                b'[' => depth += 1,
                b']' if depth <= 1 => break,
                b']' => depth -= 1,
                b',' if depth == 1 => commas += 1,
                _ => {}
            }
        }
        if is_empty { 0 } else { commas + 1 }
    }
}

/// Each letter of `word`, which starts at byte `start`.
pub fn letters_at(start: usize, word: &str) -> Vec<(Span, char)> {
    word.char_indices().map(|(at, letter)| (start + at..start + at + letter.len_utf8(), letter)).collect()
}

pub fn spans<T>(items: &[(Span, T)]) -> Vec<Span> {
    items.iter().map(|(span, _)| span.clone()).collect()
}

/// The units and places of a number written plainly: no `+`, no exponent and no leading zero.
pub fn plain_number(word: &str) -> Option<(i128, u32)> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_plain = !whole.is_empty()
        && (whole == "0" || !whole.starts_with('0'))
        && !digits.ends_with('.')
        && word != "-0"
        && whole.len() + fraction.len() <= 31
        && whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    if !is_plain {
        return None;
    }
    let units = whole.bytes().chain(fraction.bytes()).fold(0, |units, digit| units * 10 + i128::from(digit - b'0'));
    Some((if digits.len() < word.len() { -units } else { units }, fraction.len() as u32))
}
