//! Steps through the words, strings and lines of an input, in plain text or JSON.

use super::outline::Span;
use crate::model::text::clip;

/// What is wrong with an input, and at which byte.
#[derive(Debug)]
pub struct Flaw {
    pub at: usize,
    pub reason: String,
}

pub type Read<T> = Result<T, Flaw>;

pub fn flaw<T>(at: usize, reason: impl Into<String>) -> Read<T> {
    Err(Flaw { at, reason: reason.into() })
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

    /// Passes spaces, and gives the place after them.
    pub fn skip_blanks(&mut self) -> usize {
        self.at += self.rest().bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r')).count();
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

    /// The flaw of finding something else at byte `at`.
    pub fn expected<T>(&self, at: usize, what: &str) -> Read<T> {
        let mut ahead = Cursor { at, json: false, ..*self };
        let found = match ahead.word().1 {
            "" if ahead.is_finished() => "the end of the input".to_owned(),
            "" => "the end of the line".to_owned(),
            word => format!("`{}`", clip(word, 24).replace(char::is_control, "?")),
        };
        flaw(at, format!("expected {what}, found {found}"))
    }

    pub fn sign(&mut self, sign: char) -> Read<()> {
        let at = self.skip_blanks();
        if !self.rest().starts_with(sign) {
            return self.expected(at, &format!("`{sign}`"));
        }
        self.at += 1;
        Ok(())
    }

    pub fn end_line(&mut self) -> Read<()> {
        let at = self.skip_blanks();
        match self.rest().bytes().next() {
            None => {}
            Some(b'\n') => self.at += 1,
            Some(_) => return self.expected(at, "the end of the line"),
        }
        Ok(())
    }

    /// The letters of a string: one in quotes, a word, or with `spaced` up to so many letters of the line.
    pub fn letters(&mut self, spaced: Option<usize>) -> Read<Vec<(Span, char)>> {
        let (start, word) = match spaced {
            _ if self.json => return self.quoted(),
            Some(most) => {
                let is_after_value = !self.text[..self.at].ends_with(['\n', '\u{feff}']) && self.at > 0;
                self.at += usize::from(is_after_value && self.rest().starts_with(' '));
                let letters = self.rest().chars().take(most).take_while(|letter| !matches!(letter, '\n' | '\r'));
                (self.at, &self.rest()[..letters.map(char::len_utf8).sum()])
            }
            None => (self.skip_blanks(), self.word().1),
        };
        self.at = start + word.len();
        Ok(word.char_indices().map(|(at, letter)| (start + at..start + at + letter.len_utf8(), letter)).collect())
    }

    fn quoted(&mut self) -> Read<Vec<(Span, char)>> {
        self.sign('"')?;
        let mut letters = Vec::new();
        loop {
            let (start, rest) = (self.at, self.rest());
            let (length, letter) = match rest.chars().next() {
                None | Some('\n') => return flaw(start, "the string is never closed"),
                Some('"') => return self.sign('"').map(|()| letters),
                Some('\\') => {
                    // An escape is `\n`, `\u0041`, or a surrogate pair.
                    let decoded = |length| serde_json::from_str(&format!("\"{}\"", rest.get(..length)?)).ok();
                    let escape = [2, 6, 12].into_iter().find_map(|length| Some((length, decoded(length)?)));
                    escape.map_or_else(|| flaw(start, "this escape is not JSON"), Ok)?
                }
                Some(letter) => (letter.len_utf8(), letter),
            };
            self.at += length;
            letters.push((start..self.at, letter));
        }
    }

    /// How many items the list that starts here has: a JSON list, the words of the line, or all remaining lines.
    pub fn count_ahead(&self, lines: bool) -> usize {
        if !self.json {
            let line = self.rest().lines().next().unwrap_or("");
            return if lines {
                self.rest().trim_ascii_end().lines().count()
            } else {
                line.split_ascii_whitespace().count()
            };
        }
        let (mut depth, mut commas, mut is_empty, mut is_quoted) = (0usize, 0, true, false);
        let mut bytes = self.rest().trim_ascii_start().bytes();
        while let Some(byte) = bytes.next() {
            is_empty &= depth == 0 || byte == b']' || byte.is_ascii_whitespace();
            match byte {
                b'\n' => break,
                b'"' => is_quoted = !is_quoted,
                b'\\' => drop(bytes.next()),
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
