//! Splits a description into tokens.

use regex::regex;

use super::syntax::MAX_NUMBER;
use crate::model::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Name(String),
    /// Units of the last place, and the number of places, which is 0 for an integer.
    Number(i128, u32),
    Quoted(String),
    /// A line end is a `;`.
    Sign(&'static str),
    End,
}

/// Each comes before any shorter one that it starts with.
const SIGNS: &str = ".. <= >= == != < > = : , ( ) [ ] { } | + - * / % ^";
const ALIASES: [(&str, &str); 4] = [("**", "^"), ("≤", "<="), ("≥", ">="), ("≠", "!=")];
const MAX_TEXT_BYTES: usize = 64 << 10;
const MAX_PLACES: u32 = 18;

/// The ASCII form of what a Chinese keyboard or a web page gives.
fn to_ascii(letter: char) -> char {
    match letter {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(letter as u32 - 0xfee0).unwrap_or(letter),
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        '−' | '–' => '-',
        '×' | '·' | '⋅' => '*',
        '【' => '[',
        '】' => ']',
        '\r' => '\n',
        '\u{feff}' | '\u{200b}' => ' ',
        _ => letter,
    }
}

/// Each token with its offset. The last is [`Token::End`].
pub fn tokens(text: &str) -> Result<Vec<(usize, Token)>> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Error::usage(format!("the input description is longer than {} KiB", MAX_TEXT_BYTES >> 10))
            .help("write a generator for an input this intricate"));
    }
    let (mut found, mut at, mut open) = (Vec::new(), 0, 0usize);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let until = |stop: fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
        let mistake = |message: &str, help: &str| Error::usage(message).at(text, at).help(help);
        let (length, token) = match to_ascii(first) {
            '\n' | ';' if open == 0 => (first.len_utf8(), Token::Sign(";")),
            blank if blank.is_whitespace() || blank == '#' => {
                at += if blank == '#' { until(|letter| to_ascii(letter) == '\n') } else { first.len_utf8() };
                continue;
            }
            '"' | '\'' => {
                quoted(rest).ok_or_else(|| mistake("this quotation is never closed", "close it on the same line"))?
            }
            _ if first.is_ascii_digit() => {
                let help = format!("a number is at most 1e30, with at most {MAX_PLACES} decimal places");
                number(rest).ok_or_else(|| mistake("this number is too large or too precise", &help))?
            }
            _ if first.is_alphabetic() || first == '_' => {
                let length = until(|letter| !letter.is_alphanumeric() && letter != '_');
                (length, Token::Name(rest[..length].to_owned()))
            }
            _ => {
                let start: String = rest.chars().take(2).map(to_ascii).collect();
                let mut spellings = ALIASES.into_iter().chain(SIGNS.split(' ').map(|sign| (sign, sign)));
                let Some((spelling, sign)) = spellings.find(|(spelling, _)| start.starts_with(spelling)) else {
                    let message = format!("`{}` has no meaning here", first.escape_debug());
                    return Err(mistake(&message, "a line reads like `n: 1..100, s: string(n, \"a-z\")`"));
                };
                match sign {
                    "(" | "[" => open += 1,
                    ")" | "]" => open = open.saturating_sub(1),
                    _ => {}
                }
                (rest.chars().take(spelling.chars().count()).map(char::len_utf8).sum(), Token::Sign(sign))
            }
        };
        // A line that starts with `|` goes on from the line before.
        while token == Token::Sign("|") && matches!(found.last(), Some((_, Token::Sign(";")))) {
            found.pop();
        }
        found.push((at, token));
        at += length;
    }
    found.push((text.trim_end().len(), Token::End));
    Ok(found)
}

/// The length and the token of the quotation that starts `rest`.
fn quoted(rest: &str) -> Option<(usize, Token)> {
    let mut letters = rest.char_indices();
    let (_, opening) = letters.next()?;
    let mut content = String::new();
    loop {
        match letters.next()? {
            (_, '\n' | '\r') => return None,
            (_, '\\') => content.push(letters.next().filter(|(_, letter)| !letter.is_control())?.1),
            (at, letter) if letter == opening || (!opening.is_ascii() && to_ascii(letter) == to_ascii(opening)) => {
                return Some((at + letter.len_utf8(), Token::Quoted(content)));
            }
            (_, letter) => content.push(letter),
        }
    }
}

/// The length and the value of `12`, `1_000`, `2e5`, `2.5e5` or `0.25` at the start of `rest`.
fn number(rest: &str) -> Option<(usize, Token)> {
    let found = regex!(r"^([0-9_]+)(?:\.([0-9]+))?(?:[eE]([0-9]+))?").captures(rest)?;
    let fraction = found.get(2).map_or("", |digits| digits.as_str());
    let exponent = u32::from(found.get(3).map_or("0", |digits| digits.as_str()).parse::<u8>().ok()?);
    let (digits, places) = (found[1].replace('_', "") + fraction, fraction.len() as u32);
    let units = digits.parse::<i128>().ok()?.checked_mul(10i128.checked_pow(exponent.saturating_sub(places))?)?;
    let is_within = units <= MAX_NUMBER && places <= exponent.max(MAX_PLACES);
    if is_within { Some((found[0].len(), Token::Number(units, places.saturating_sub(exponent)))) } else { None }
}
