//! testlib's stock checkers, by name and with no compiler.

use std::fs;
use std::path::Path;

use itertools::{EitherOrBoth, Itertools};

use super::scan::is_space;
use crate::model::{Error, IoContext, Result, Verdict, text};

#[derive(Clone, Copy)]
enum Token {
    Word,
    Int32,
    Int64,
    HugeInt,
    YesNo,
    /// A number within this absolute or relative error.
    Close(f64),
    /// A number within this absolute error.
    Near(f64),
}

#[derive(Clone, Copy)]
enum Shape {
    One(Token),
    Sequence(Token),
    Unordered(Token),
    Lines,
    LinesOfWords,
}

const STOCK: [(&str, Shape); 19] = {
    use Shape::{Lines, LinesOfWords, One, Sequence, Unordered};
    use Token::{Close, HugeInt, Int32, Int64, Near, Word, YesNo};
    [
        ("wcmp", Sequence(Word)),
        ("lcmp", LinesOfWords),
        ("fcmp", Lines),
        ("ncmp", Sequence(Int64)),
        ("uncmp", Unordered(Int64)),
        ("icmp", One(Int32)),
        ("hcmp", One(HugeInt)),
        ("yesno", One(YesNo)),
        ("nyesno", Sequence(YesNo)),
        ("rcmp4", Sequence(Close(1e-4))),
        ("rcmp6", Sequence(Close(1e-6))),
        ("rcmp9", Sequence(Close(1e-9))),
        ("dcmp", One(Close(1e-6))),
        ("acmp", One(Near(1.5e-6))),
        ("rcmp", One(Near(1.5e-6))),
        ("rncmp", Sequence(Near(1.5e-5))),
        // Given a well-formed answer, the `Case 1: ...` checkers accept just the outputs with the same tokens.
        ("caseicmp", Sequence(Word)),
        ("casencmp", Sequence(Word)),
        ("casewcmp", Sequence(Word)),
    ]
};

fn find(name: &str) -> Result<(&'static str, Shape), String> {
    let plain = name.trim_start_matches("std::").trim_end_matches(".cpp");
    STOCK.into_iter().find(|(known, _)| *known == plain).ok_or_else(|| {
        format!("`{name}` is not a stock checker; {}", text::suggest(plain, STOCK.map(|(known, _)| known)))
    })
}

/// The plain name of a stock checker (`std::wcmp.cpp` is `wcmp`), or a message with the nearest one.
pub fn stock_name(name: &str) -> Result<&'static str, String> {
    find(name).map(|(name, _)| name)
}

/// Judges `output` as the stock checker `name` would.
pub fn check(name: &str, answer: &Path, output: &Path) -> Result<(Verdict, String)> {
    let (name, shape) = find(name).map_err(Error::usage)?;
    Ok(judge(name, shape, &fs::read(answer).reading(answer)?, &fs::read(output).reading(output)?))
}

fn judge(name: &str, shape: Shape, answer: &[u8], output: &[u8]) -> (Verdict, String) {
    let [answer, output] = [answer, output].map(|bytes| bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes));
    if let Some(fault) = shape.fault_in(answer) {
        return (Verdict::Je, format!("the checker {name} cannot read the answer file: {fault}"));
    }
    match shape.difference(answer, output) {
        Some(difference) => (Verdict::Wa, difference),
        None => (Verdict::Ac, String::new()),
    }
}

fn tokens(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|byte| b" \t\r\n".contains(byte)).filter(|token| !token.is_empty())
}

/// As C++ streams read them, which also part at a vertical tab or a form feed.
fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| is_space(byte)).filter(|word| !word.is_empty())
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines.map(|line| line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line))
}

fn quote(piece: Option<&[u8]>) -> String {
    piece.map_or("nothing".to_owned(), |piece| {
        format!("`{}`", text::clip(&String::from_utf8_lossy(&piece[..piece.len().min(256)]), 60))
    })
}

fn parse<T: std::str::FromStr>(token: &[u8]) -> Option<T> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// Digits alone keep out `nan` and `inf`, which Rust would parse.
fn real(token: &[u8]) -> Option<f64> {
    if token.iter().any(u8::is_ascii_digit) { parse(token) } else { None }
}

impl Token {
    /// What `token` should have been, when it is not of this kind.
    fn wanted(self, token: &[u8]) -> Option<&'static str> {
        // No plus sign, leading zero or -0, so equal integers are equal bytes.
        let is_integer = || match token.strip_prefix(b"-").unwrap_or(token) {
            [b'1'..=b'9', rest @ ..] => rest.iter().all(u8::is_ascii_digit),
            _ => token == b"0",
        };
        let (fits, kind) = match self {
            Token::Word => return None,
            Token::Int32 => (is_integer() && parse::<i32>(token).is_some(), "a 32-bit integer"),
            Token::Int64 => (is_integer() && parse::<i64>(token).is_some(), "a 64-bit integer"),
            Token::HugeInt => (is_integer(), "an integer"),
            Token::YesNo => (token.eq_ignore_ascii_case(b"yes") || token.eq_ignore_ascii_case(b"no"), "YES or NO"),
            Token::Close(_) | Token::Near(_) => (real(token).is_some(), "a number"),
        };
        if fits { None } else { Some(kind) }
    }

    fn agree(self, expected: &[u8], found: &[u8]) -> bool {
        /// testlib's allowance for rounding in the subtraction itself.
        const SLACK: f64 = 1e-15;
        let numbers = || real(expected).zip(real(found));
        match self {
            Token::YesNo => expected.eq_ignore_ascii_case(found),
            Token::Near(bound) => numbers().is_some_and(|(a, b)| a == b || (a - b).abs() <= bound + SLACK),
            Token::Close(bound) => numbers().is_some_and(|(a, b)| {
                let bound = bound + SLACK;
                let (shrunk, grown) = (a * (1.0 - bound), a * (1.0 + bound));
                (a - b).abs() <= bound || (shrunk.min(grown)..=shrunk.max(grown)).contains(&b)
            }),
            _ => expected == found,
        }
    }

    fn first_difference<'a, I: Iterator<Item = &'a [u8]>>(self, answer: I, output: I) -> Option<String> {
        let agree = |pair: &EitherOrBoth<&[u8]>| matches!(*pair, EitherOrBoth::Both(a, b) if self.agree(a, b));
        let (index, pair) = answer.zip_longest(output).find_position(|pair| !agree(pair))?;
        let (expected, found) = pair.left_and_right();
        let wanted = expected.and(found).and_then(|found| self.wanted(found));
        let remark = wanted.map(|kind| format!(", which is not {kind}")).unwrap_or_default();
        Some(format!("token {}: expected {}, found {}{remark}", index + 1, quote(expected), quote(found)))
    }
}

impl Shape {
    fn fault_in(self, answer: &[u8]) -> Option<String> {
        let (kind, read) = match self {
            Shape::One(_) if tokens(answer).next().is_none() => return Some("it is empty".to_owned()),
            Shape::One(Token::HugeInt) if tokens(answer).nth(1).is_some() => {
                return Some("it holds more than one token".to_owned());
            }
            Shape::One(kind) => (kind, 1),
            Shape::Sequence(Token::Word) | Shape::Lines | Shape::LinesOfWords => return None,
            Shape::Sequence(kind) | Shape::Unordered(kind) => (kind, usize::MAX),
        };
        let (token, wanted) = tokens(answer).take(read).find_map(|token| Some((token, kind.wanted(token)?)))?;
        Some(format!("{} is not {wanted}", quote(Some(token))))
    }

    fn difference(self, answer: &[u8], output: &[u8]) -> Option<String> {
        match self {
            Shape::One(kind) => kind.first_difference(tokens(answer).take(1), tokens(output).take(2)),
            Shape::Sequence(kind) => kind.first_difference(tokens(answer), tokens(output)),
            Shape::Unordered(kind) => {
                let sorted = |bytes| tokens(bytes).sorted_by_cached_key(|token| parse::<i64>(token));
                Some(format!("once sorted, {}", kind.first_difference(sorted(answer), sorted(output))?))
            }
            Shape::Lines => first_different_line(answer, output, |expected, found| expected == found),
            Shape::LinesOfWords => first_different_line(answer, output, |a, b| words(a).eq(words(b))),
        }
    }
}

/// A missing line reads as an empty one, and blank lines may follow the last.
fn first_different_line(answer: &[u8], output: &[u8], agree: impl Fn(&[u8], &[u8]) -> bool) -> Option<String> {
    let (mut answer, mut output) = (lines(answer).peekable(), lines(output));
    for number in 1u64.. {
        let expected = answer.next().filter(|line| !line.is_empty() || answer.peek().is_some());
        let found = output.next();
        let is_right = match (expected, found) {
            (None, None) => break,
            (None, Some(extra)) => tokens(extra).next().is_none(),
            (Some(expected), found) => agree(expected, found.unwrap_or_default()),
        };
        if !is_right {
            return Some(format!("line {number}: expected {}, found {}", quote(expected), quote(found)));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::Verdict::{Ac, Je, Wa};
    use super::*;

    fn verdict_of(name: &str, answer: &str, output: &str) -> (Verdict, String) {
        judge(name, find(name).unwrap().1, answer.as_bytes(), output.as_bytes())
    }

    #[test]
    fn each_checker_judges_as_its_namesake_does() {
        let table = [
            ("wcmp", "a b\n", "\u{feff}a\r\n\tb", Ac),
            ("wcmp", "a b", "a B", Wa),
            ("wcmp", "a", "a b", Wa),
            ("lcmp", "1 2\n3\n", " 1  2\n3\n\n \n", Ac),
            ("lcmp", "1 2\n3\n", "1\n2 3\n", Wa),
            ("fcmp", "a\n\n\n", "a\r\n", Ac),
            ("fcmp", "a\n", "a \n", Wa),
            ("ncmp", "0 7", "-0 7", Wa),
            ("ncmp", "0 7", "0 07", Wa),
            ("ncmp", "9223372036854775808", "9223372036854775808", Je),
            ("uncmp", "1 2 2", "2 1 2", Ac),
            ("uncmp", "1 2 2", "2 1 1", Wa),
            ("icmp", "5 note", "5", Ac),
            ("icmp", "5", "5 5", Wa),
            ("icmp", "", "", Je),
            ("hcmp", "-123456789012345678901234567890", "-123456789012345678901234567890", Ac),
            ("yesno", "YES", "yEs", Ac),
            ("nyesno", "YES NO", "yes yes", Wa),
            ("rcmp6", "1000000 0", "1000000.9 -1e-6", Ac),
            ("rcmp6", "1000000", "1000001.1", Wa),
            ("rcmp4", "2.5", "nan", Wa),
            ("dcmp", "inf", "inf", Je),
            ("acmp", "1000000", "1000000.9", Wa),
            ("rncmp", "1 2", "1.000015 2", Ac),
        ];
        for (name, answer, output, verdict) in table {
            assert_eq!(verdict_of(name, answer, output).0, verdict, "{name} {answer:?} {output:?}");
        }
    }

    #[test]
    fn a_message_gives_the_place_and_both_sides() {
        assert_eq!(
            verdict_of("ncmp", "1 2", "1 +2").1,
            "token 2: expected `2`, found `+2`, which is not a 64-bit integer"
        );
        assert_eq!(verdict_of("fcmp", "a\nb\n", "a\n").1, "line 2: expected `b`, found nothing");
    }

    #[test]
    fn polygon_spellings_and_slips_are_understood() {
        assert_eq!(stock_name("std::rcmp6.cpp"), Ok("rcmp6"));
        assert!(stock_name("yesnoo").unwrap_err().contains("did you mean `yesno`?"));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_readable_answer_passes_until_a_token_is_added(picks in prop::collection::vec(0..8usize, 0..6)) {
            let answer: String = picks.iter().map(|&pick| ["0", "-12", "2.5", "no", " ", "\n", "\r\n", "1e9"][pick]).collect();
            for (name, shape) in STOCK {
                let is_read_whole = !matches!(shape, Shape::One(_)) || tokens(answer.as_bytes()).count() == 1;
                prop_assert!(!is_read_whole || verdict_of(name, &answer, &answer).0 != Wa, "{}", name);
                prop_assert_ne!(verdict_of(name, &answer, &format!("{answer}\n1 1\n")).0, Ac, "{}", name);
            }
        }
    }
}
