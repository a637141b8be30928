//! Finds the comments and the string literals of a source file, without parsing it.

use std::ops::Range;

use super::syntax::{BlockComments, Quote, Quoting, Syntax, last_word};

/// How deep strings may nest inside interpolations before the rest counts as text.
const MAX_INTERPOLATION_DEPTH: usize = 8;

/// A stretch of source that is not code. Ranges are in bytes.
pub struct Span {
    /// A string, a character or a regular expression, and not a comment.
    pub is_literal: bool,
    /// From the opening quote to the closing one. A prefix such as `r#` or `f` stays outside.
    pub whole: Range<usize>,
    /// What lies between the quotes. For a comment, all of it.
    pub content: Range<usize>,
}

impl Syntax {
    /// The comments and strings of `code`, in order.
    pub fn spans(&self, code: &str) -> Vec<Span> {
        let mut found = Vec::new();
        let mut at = 0;
        while let Some(skipped) = code.as_bytes()[at..].iter().position(u8::is_ascii_punctuation) {
            let span = self.span_at(code, at + skipped);
            at = span.as_ref().map_or(at + skipped + 1, |span| span.whole.end);
            found.extend(span);
        }
        found
    }

    /// `code` with comments and the contents of strings blanked. Byte offsets, quotes and line ends stay.
    pub fn code_only(&self, code: &str) -> String {
        let mut blanked = String::with_capacity(code.len());
        for Span { content, .. } in self.spans(code) {
            blanked.push_str(&code[blanked.len()..content.start]);
            blanked.extend(blank(&code[content]));
        }
        blanked.push_str(&code[blanked.len()..]);
        blanked
    }

    /// The comment or string that opens at byte `at`, which must lie in code.
    pub(super) fn span_at(&self, code: &str, at: usize) -> Option<Span> {
        let bytes = code.as_bytes();
        let comment = |end: usize| Some(Span { is_literal: false, whole: at..end, content: at..end });
        match &bytes[at..] {
            rest if rest.starts_with(self.line_comment.as_bytes()) => {
                comment(line_comment_end(bytes, at, self.continues_comments))
            }
            [b'/', b'*', ..] if self.block_comments != BlockComments::None => {
                comment(block_comment_end(bytes, at, self.block_comments == BlockComments::Nested))
            }
            [b'/', ..] if self.has_regex_literals => regular_expression(code, at),
            [first, ..] if self.quotes.contains(first) => string_at(self, code, at, 0),
            _ => None,
        }
    }
}

/// A space for each byte of `text` but its line ends.
pub fn blank(text: &str) -> impl Iterator<Item = char> {
    text.bytes().map(|byte| if matches!(byte, b'\n' | b'\r') { byte as char } else { ' ' })
}

fn line_comment_end(bytes: &[u8], start: usize, may_continue: bool) -> usize {
    let is_continued = |end: usize| bytes[..end].ends_with(b"\\") || bytes[..=end].ends_with(b"\\\r\n");
    let mut ends = memchr::memchr2_iter(b'\n', b'\r', &bytes[start..]).map(|length| start + length);
    ends.find(|&end| !may_continue || !is_continued(end)).unwrap_or(bytes.len())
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

/// A slash opens a regular expression where a value is due.
fn regular_expression(code: &str, start: usize) -> Option<Span> {
    let before = code.as_bytes()[..start].trim_ascii_end();
    let after_operator = before.last().is_none_or(|byte| b"(,=:[!&|?{;>".contains(byte));
    if !after_operator && !matches!(last_word(before), b"return" | b"case" | b"typeof") {
        return None;
    }
    // Neither an escaped slash nor one in a class ends it.
    let found = regex::regex!(r"^/((?:\\(?s:.)|\[(?:\\(?s:.)|[^\]\n])*|[^/\n])*)/?").captures(&code[start..])?;
    let content = start + 1..start + 1 + found[1].len();
    Some(Span { is_literal: true, whole: start..start + found[0].len(), content })
}

/// A string that is never closed ends with its line, or with the file if it may span lines.
fn string_at(syntax: &Syntax, code: &str, start: usize, nesting: usize) -> Option<Span> {
    let bytes = code.as_bytes();
    let Quoting { opener, closer, escapes, multiline, interpolation } = (syntax.quoting)(Quote { code, at: start })?;
    let span = |end: usize, tail| Span { is_literal: true, whole: start..end + tail, content: start + opener..end };
    let embedding = interpolation.unwrap_or("").as_bytes();
    let (mut at, mut open_braces) = (start + opener, 0_usize);
    while at < bytes.len() {
        let rest = &bytes[at..];
        at += match rest {
            [b'\n' | b'\r', ..] if !multiline => break,
            [b'\\', b'\r', b'\n', ..] if escapes => 3,
            [b'\\', b'{', ..] if interpolation == Some("{") => 1,
            [b'\\', _, ..] if escapes => 2,
            [b'{' | b'}', ..] if open_braces > 0 => {
                open_braces = if rest[0] == b'{' { open_braces + 1 } else { open_braces - 1 };
                1
            }
            _ if rest.starts_with(&closer) && open_braces > 0 && nesting < MAX_INTERPOLATION_DEPTH => {
                string_at(syntax, code, at, nesting + 1).map_or(1, |inner| inner.whole.len())
            }
            _ if rest.starts_with(&closer) => return Some(span(at, closer.len())),
            [b'{', b'{', ..] => 2,
            _ if open_braces == 0 && !embedding.is_empty() && rest.starts_with(embedding) => {
                open_braces = 1;
                embedding.len()
            }
            _ => 1,
        };
    }
    Some(span(at, 0))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use crate::languages::support_for;

    fn code_only(family: &str, code: &str) -> String {
        support_for(family).facts().syntax.map_or(code.to_owned(), |syntax| syntax.code_only(code))
    }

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
