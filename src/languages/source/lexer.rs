//! Finds the comments and the string literals of a source file, without parsing it.

use std::ops::Range;

/// How deep strings may nest inside interpolations before the rest counts as text.
const DEEPEST_INTERPOLATION: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Comment,
    /// A string, a character or a regular expression.
    String,
}

/// A stretch of source that is not code. Ranges are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub kind: Kind,
    /// From the opening quote to the closing one. A prefix such as `r#` or `f` stays outside.
    pub whole: Range<usize>,
    /// What lies between the quotes. For a comment, all of it.
    pub content: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Rust,
    C,
    Python,
    Java,
    Go,
    Kotlin,
    JavaScript,
}

impl Syntax {
    pub(super) fn of(family: &str) -> Option<Syntax> {
        Some(match family {
            "rust" => Syntax::Rust,
            "c" | "cpp" => Syntax::C,
            "python" => Syntax::Python,
            "java" => Syntax::Java,
            "go" => Syntax::Go,
            "kotlin" => Syntax::Kotlin,
            "javascript" => Syntax::JavaScript,
            _ => return None,
        })
    }
}

/// The comments and strings of `code`, in order. An unknown family has none.
pub fn spans(family: &str, code: &str) -> Vec<Span> {
    let Some(syntax) = Syntax::of(family) else { return Vec::new() };
    let mut found = Vec::new();
    let mut at = 0;
    while at < code.len() {
        match span_at(syntax, code, at) {
            Some(span) => {
                at = span.whole.end;
                found.push(span);
            }
            None => at += 1,
        }
    }
    found
}

/// `code` with comments and the contents of strings blanked. Byte offsets, quotes and line ends stay.
pub fn code_only(family: &str, code: &str) -> String {
    let mut blanked = String::with_capacity(code.len());
    for Span { content, .. } in spans(family, code) {
        blanked.push_str(&code[blanked.len()..content.start]);
        blanked.extend(blank(&code[content]));
    }
    blanked.push_str(&code[blanked.len()..]);
    blanked
}

/// A space for each byte of `text` but its line ends.
pub fn blank(text: &str) -> impl Iterator<Item = char> {
    text.bytes().map(|byte| if matches!(byte, b'\n' | b'\r') { byte as char } else { ' ' })
}

/// The comment or string that opens at byte `at`, which must lie in code.
pub(super) fn span_at(syntax: Syntax, code: &str, at: usize) -> Option<Span> {
    let bytes = code.as_bytes();
    let comment = |end: usize| Some(Span { kind: Kind::Comment, whole: at..end, content: at..end });
    match (syntax, &bytes[at..]) {
        (Syntax::Python, [b'#', ..]) => comment(line_end(bytes, at)),
        (Syntax::Python, [b'/', ..]) => None,
        (Syntax::C, [b'/', b'/', ..]) => comment(continued_line_end(bytes, at)),
        (_, [b'/', b'/', ..]) => comment(line_end(bytes, at)),
        (_, [b'/', b'*', ..]) => comment(block_comment_end(bytes, at, matches!(syntax, Syntax::Rust | Syntax::Kotlin))),
        (Syntax::JavaScript, [b'/', ..]) => regular_expression(bytes, at),
        (_, [b'"' | b'\'' | b'`', ..]) => string_at(syntax, code, at, 0),
        _ => None,
    }
}

fn line_end(bytes: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &bytes[from..]).map_or(bytes.len(), |length| from + length)
}

fn continued_line_end(bytes: &[u8], from: usize) -> usize {
    let mut end = line_end(bytes, from);
    while end < bytes.len() && bytes[end - 1] == b'\\' {
        end = line_end(bytes, end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 });
    }
    end
}

fn block_comment_end(bytes: &[u8], start: usize, nests: bool) -> usize {
    let (mut at, mut depth) = (start + 2, 1);
    while at < bytes.len() && depth > 0 {
        match &bytes[at..] {
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [b'/', b'*', ..] if nests => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    at
}

/// The letters and digits that end at byte `at`. Only their tail matters, so a long run is cut.
fn word_before(bytes: &[u8], at: usize) -> &[u8] {
    let length = bytes[..at].iter().rev().take(64).take_while(|&&b| b.is_ascii_alphanumeric() || b == b'_').count();
    &bytes[at - length..at]
}

/// A slash opens a regular expression where a value is due.
fn regular_expression(bytes: &[u8], start: usize) -> Option<Span> {
    let before = bytes[..start].trim_ascii_end();
    let after_operator = before.last().is_none_or(|byte| b"(,=:[!&|?{;>".contains(byte));
    if !after_operator && !matches!(word_before(before, before.len()), b"return" | b"case" | b"typeof") {
        return None;
    }
    let (mut at, mut in_class) = (start + 1, false);
    while at < bytes.len() && bytes[at] != b'\n' {
        match bytes[at] {
            b'\\' => at += 1,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => {
                return Some(Span { kind: Kind::String, whole: start..at + 1, content: start + 1..at });
            }
            _ => {}
        }
        at += 1;
    }
    let end = at.min(bytes.len());
    Some(Span { kind: Kind::String, whole: start..end, content: start + 1..end })
}

/// How one kind of string ends.
struct Quoting {
    opener: usize,
    closer: Vec<u8>,
    escapes: bool,
    multiline: bool,
    /// What opens an embedded expression, which `}` closes.
    interpolation: Option<&'static [u8]>,
}

fn quoting(syntax: Syntax, code: &str, at: usize) -> Option<Quoting> {
    let bytes = code.as_bytes();
    let quote = bytes[at];
    let prefix = word_before(bytes, at);
    let plain = Quoting { opener: 1, closer: vec![quote], escapes: true, multiline: false, interpolation: None };
    let raw = |opener, closer| Quoting { opener, closer, escapes: false, multiline: true, interpolation: None };
    let tripled = bytes[at..].starts_with(&[quote; 3]);
    let triple = || Quoting { escapes: true, ..raw(3, vec![quote; 3]) };
    Some(match (syntax, quote) {
        (Syntax::Go, b'`') => raw(1, vec![quote]),
        (Syntax::JavaScript, b'`') => Quoting { multiline: true, interpolation: Some(b"${"), ..plain },
        (_, b'`') => return None,
        (Syntax::Rust, b'"') => {
            let hashes = bytes[..at].iter().rev().take_while(|&&byte| byte == b'#').count();
            match word_before(bytes, at - hashes) {
                b"r" | b"br" | b"cr" => raw(1, [&b"\""[..], &bytes[at - hashes..at]].concat()),
                _ => Quoting { multiline: true, ..plain },
            }
        }
        (Syntax::Rust, _) => {
            let mut next = code[at + 1..].chars();
            let is_lifetime = next.next() != Some('\\') && next.next() != Some('\'');
            return (!is_lifetime).then_some(plain);
        }
        (Syntax::C, b'"') if matches!(prefix, b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => {
            match bytes[at + 1..].iter().take(17).position(|&byte| byte == b'(') {
                Some(length) => raw(length + 2, [b")", &bytes[at + 1..at + 1 + length], b"\""].concat()),
                None => plain,
            }
        }
        // A digit separator, as in 1'000'000 and 0xFF'FF'FF.
        (Syntax::C, b'\'') if prefix.first().is_some_and(u8::is_ascii_digit) => return None,
        (Syntax::C, b'\'') if !prefix.is_empty() && prefix.iter().all(u8::is_ascii_hexdigit) => return None,
        (Syntax::Python, _) => {
            let formats = matches!(&prefix.to_ascii_lowercase()[..], b"f" | b"fr" | b"rf");
            Quoting { interpolation: formats.then_some(b"{"), ..if tripled { triple() } else { plain } }
        }
        (Syntax::Java, b'"') if tripled => triple(),
        (Syntax::Kotlin, b'"') if tripled => raw(3, vec![quote; 3]),
        (Syntax::Kotlin, b'"') => Quoting { interpolation: Some(b"${"), ..plain },
        _ => plain,
    })
}

/// A string that is never closed ends with its line, or with the file if it may span lines.
fn string_at(syntax: Syntax, code: &str, start: usize, nesting: usize) -> Option<Span> {
    let bytes = code.as_bytes();
    let Quoting { opener, closer, escapes, multiline, interpolation } = quoting(syntax, code, start)?;
    let span = |end: usize, closer: usize| Span {
        kind: Kind::String,
        whole: start..end + closer,
        content: start + opener..end,
    };
    let (mut at, mut open_braces) = (start + opener, 0_usize);
    while at < bytes.len() {
        let rest = &bytes[at..];
        at += match rest {
            [b'\n' | b'\r', ..] if !multiline => break,
            [b'\\', b'\r', b'\n', ..] if escapes => 3,
            [b'\\', b'{', ..] if syntax == Syntax::Python => 1,
            [b'\\', _, ..] if escapes => 2,
            [b'{' | b'}', ..] if open_braces > 0 => {
                open_braces = if rest[0] == b'{' { open_braces + 1 } else { open_braces - 1 };
                1
            }
            _ if rest.starts_with(&closer) && open_braces > 0 && nesting < DEEPEST_INTERPOLATION => {
                string_at(syntax, code, at, nesting + 1).map_or(1, |inner| inner.whole.len())
            }
            _ if rest.starts_with(&closer) => return Some(span(at, closer.len())),
            [b'{', b'{', ..] => 2,
            _ => match interpolation.filter(|opener| open_braces == 0 && rest.starts_with(opener)) {
                Some(opener) => {
                    open_braces = 1;
                    opener.len()
                }
                None => 1,
            },
        };
    }
    Some(span(at, 0))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn each_family_has_its_own_strings_and_comments() {
        for (family, code, blanked) in [
            ("rust", r##"f::<'a>('"', r#"a"b"#) /* /* */ */ x"##, r##"f::<'a>(' ', r#"   "#)             x"##),
            ("rust", r"['\'', '好', b'\\'] // x", "['  ', '   ', b'  ']     "),
            ("cpp", r#"1'000 + 'a' + R"x(a)"b)x" /* /* */ y"#, r#"1'000 + ' ' + R"x(    )x"          y"#),
            ("c", "#error don't\nx // a\\\nb\nc", "#error don' \nx      \n \nc"),
            ("python", "a // b # c\n'''x\n'y''' z", "a // b    \n''' \n  ''' z"),
            ("python", r#"f"{"，".join(a)}{{" + b"#, r#"f"                 " + b"#),
            ("java", "\"\"\"\n\"a\"\"\" + '\"'", "\"\"\"\n  \"\"\" + ' '"),
            ("go", "`a\\` + \"\\\"\"", "`  ` + \"  \""),
            ("kotlin", r#""${m["k"]}" + """\""" + x"#, r#""         " + """ """ + x"#),
            ("javascript", "a / b / c; s.split(/['/]/); `${`x`}`", "a / b / c; s.split(/    /); `      `"),
            ("haskell", "a // 'b'", "a // 'b'"),
        ] {
            assert_eq!(code_only(family, code), blanked, "{family}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn blanking_keeps_offsets_and_lines(code in r#"[\\"'`/*#(){}$rRf1好\r\n ]{0,40}"#) {
            for family in ["rust", "cpp", "python", "java", "go", "kotlin", "javascript"] {
                let blanked = code_only(family, &code);
                prop_assert_eq!(blanked.len(), code.len());
                prop_assert!(blanked.match_indices('\n').eq(code.match_indices('\n')));
            }
        }
    }
}
