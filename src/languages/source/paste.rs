//! Finds and repairs what web pages and input methods do to code: odd spaces, curly quotes, full-width punctuation.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Syntax;
use super::lexer::Span;
use crate::model::text::count;

pub const PASTE_DAMAGE: &str =
    "the code holds characters from a web page or an input method, outside its strings and comments";
/// How many times over the code may be read again after unclosed strings. With no bound, that takes quadratic time.
const MAX_REREADS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
enum Damage {
    #[strum(serialize = "no-break space")]
    NoBreakSpace,
    #[strum(serialize = "wide or narrow space")]
    OtherSpace,
    #[strum(serialize = "invisible character")]
    Invisible,
    #[strum(serialize = "curly quote")]
    CurlyQuote,
    #[strum(serialize = "full-width character")]
    FullWidth,
    #[strum(serialize = "typographic sign")]
    Typographic,
}

pub struct Repair {
    pub text: String,
    /// What was found, as in `3 no-break spaces (first on line 2), 1 curly quote (`“` on line 5)`.
    pub summary: String,
}

impl Syntax {
    /// One message that names the no-break spaces, curly quotes and full-width punctuation in the code, if it has any.
    pub fn paste_damage(&self, code: &str) -> Option<String> {
        Some(format!("{PASTE_DAMAGE}: {}", self.repair(code)?.summary))
    }

    /// `code` with plain characters for the damaged ones, if it has any. Strings, comments and line ends stay as they are.
    pub fn repair(&self, code: &str) -> Option<Repair> {
        if code.is_ascii() {
            return None;
        }
        let ends_in_string = self.spans(code).last().is_some_and(is_unclosed);
        let (text, found) = (String::new(), BTreeMap::new());
        let mut repairer = Repairer { syntax: self, code, ends_in_string, at: 0, reread: 0, text, found };
        while let Some(next) = code[repairer.at..].chars().next() {
            repairer.step(next);
        }
        let mut each = repairer.found.iter().map(|(damage, &(times, at))| {
            let line = code[..at].matches('\n').count() + 1;
            let first = if times > 1 { "first " } else { "" };
            let example = match code[at..].chars().next() {
                Some(visible) if *damage >= Damage::CurlyQuote => format!("`{visible}` "),
                _ => String::new(),
            };
            format!("{} ({first}{example}on line {line})", count(times, damage.into()))
        });
        let summary = each.join(", ");
        (!summary.is_empty()).then_some(Repair { text: repairer.text, summary })
    }
}

fn is_unclosed(span: &Span) -> bool {
    span.is_literal && span.content.end == span.whole.end
}

/// The plain quote that `c` is, or stands for.
fn straight(c: char) -> Option<char> {
    match c {
        '"' | '“' | '”' | '„' | '″' | '＂' => Some('"'),
        '\'' | '‘' | '’' | '′' | '＇' => Some('\''),
        _ => None,
    }
}

/// The start of `text`, up to a line end. No string that anyone typed is longer than the cut.
fn rest_of_line(text: &str) -> &str {
    let text = &text[..text.floor_char_boundary(2000)];
    &text[..text.find(['\n', '\r']).unwrap_or(text.len())]
}

/// Where in `text` a string closes. Quotes that a word or another quote follows are likelier to be part of its text.
fn closing_quote(text: &str, quote: char) -> Option<usize> {
    let mut candidates = Vec::new();
    let mut escaped = false;
    for (at, c) in text.char_indices() {
        if !escaped && straight(c) == Some(quote) {
            candidates.push((at, c));
        }
        escaped = c == '\\' && !escaped;
    }
    let ends_it = |&&(at, c): &&(usize, char)| {
        c.is_ascii() || !text[at + c.len_utf8()..].starts_with(|next: char| next.is_alphanumeric() || next == '”')
    };
    candidates.iter().find(ends_it).or(candidates.first()).map(|&(at, _)| at)
}

struct Repairer<'a> {
    syntax: &'a Syntax,
    code: &'a str,
    ends_in_string: bool,
    at: usize,
    /// The bytes that were read as part of a string and then again as code.
    reread: usize,
    text: String,
    /// How often each kind occurs, and where it first does.
    found: BTreeMap<Damage, (usize, usize)>,
}

impl Repairer<'_> {
    fn keep_to(&mut self, end: usize) {
        self.text.push_str(&self.code[self.at..end]);
        self.at = end;
    }

    fn replace(&mut self, old: char, damage: Damage, new: &str) {
        self.found.entry(damage).or_insert((0, self.at)).0 += 1;
        self.text.push_str(new);
        self.at += old.len_utf8();
    }

    /// Takes `times` quotes.
    fn straighten(&mut self, times: usize) {
        for old in self.code[self.at..].chars().take(times) {
            match straight(old) {
                Some(new) if new != old => self.replace(old, Damage::CurlyQuote, &new.to_string()),
                _ => self.keep_to(self.at + old.len_utf8()),
            }
        }
    }

    fn step(&mut self, next: char) {
        if let Some(span) = self.syntax.span_at(self.code, self.at) {
            self.span(&span, next);
        } else if let Some(quote) = straight(next)
            && quote != next
        {
            self.curly_string(quote);
        } else if let Some((damage, plain)) = self.plain_form(next) {
            self.replace(next, damage, &plain);
        } else {
            self.keep_to(self.at + next.len_utf8());
        }
    }

    /// A string that opens with a plain quote and never closes may close with a curly one.
    fn span(&mut self, span: &Span, opener: char) {
        let content = &self.code[span.content.clone()];
        let runs_on = self.syntax.has_multiline_strings && self.ends_in_string && content.contains('\n');
        let is_broken = span.is_literal && (is_unclosed(span) || runs_on);
        let may_reread = self.reread / MAX_REREADS <= self.code.len();
        if is_broken
            && may_reread
            && let Some(length) = closing_quote(rest_of_line(content), opener)
        {
            self.reread += content.len() - length;
            self.keep_to(span.content.start + length);
            self.straighten(1);
        } else {
            self.keep_to(span.whole.end);
        }
    }

    fn curly_string(&mut self, quote: char) {
        let code = self.code;
        let is_triple = |text: &str| text.chars().take(3).filter(|&c| straight(c) == Some(quote)).count() == 3;
        let quotes = if self.syntax.has_triple_quotes && is_triple(&code[self.at..]) { 3 } else { 1 };
        self.straighten(quotes);
        let rest = &code[self.at..];
        let length = if quotes == 3 {
            rest.char_indices().map(|(at, _)| at).find(|&at| is_triple(&rest[at..]))
        } else {
            let may_be_lifetime = self.syntax.has_lifetimes && quote == '\'' && !rest.starts_with('\\');
            let is_lifetime = |length: usize| may_be_lifetime && rest[..length].chars().count() > 1;
            closing_quote(rest_of_line(rest), quote).filter(|&length| !is_lifetime(length))
        };
        if let Some(length) = length {
            self.keep_to(self.at + length);
            self.straighten(quotes);
        }
    }

    fn plain_form(&self, c: char) -> Option<(Damage, String)> {
        let (damage, plain) = match c {
            '\u{feff}' if self.at == 0 => return None,
            '\u{a0}' | '\u{202f}' | '\u{2007}' => (Damage::NoBreakSpace, " "),
            // It is two columns wide, which matters where it indents.
            '\u{3000}' if self.text.is_empty() || self.text.ends_with([' ', '\n']) => (Damage::OtherSpace, "  "),
            '\u{2000}'..='\u{200a}' | '\u{205f}' | '\u{3000}' => (Damage::OtherSpace, " "),
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => {
                (Damage::Invisible, "")
            }
            '！'..='～' => return Some((Damage::FullWidth, char::from_u32(c as u32 - 0xFEE0)?.to_string())),
            '。' => (Damage::FullWidth, "."),
            '、' => (Damage::FullWidth, ","),
            '【' => (Damage::FullWidth, "["),
            '】' => (Damage::FullWidth, "]"),
            '《' => (Damage::FullWidth, "<"),
            '》' => (Damage::FullWidth, ">"),
            '…' => (Damage::Typographic, "..."),
            '−' => (Damage::Typographic, "-"),
            '–' | '—' => (Damage::Typographic, self.dash(c)?),
            _ => return None,
        };
        Some((damage, plain.to_owned()))
    }

    /// Blogs print both ` - ` and `--` as a dash. Where either would compile, a guess could change the answer.
    fn dash(&self, dash: char) -> Option<&'static str> {
        let after = &self.code[self.at + dash.len_utf8()..];
        if !self.syntax.has_decrement {
            Some("-")
        } else if after.starts_with([';', ')', ']', ',']) {
            Some("--")
        } else {
            (self.text.ends_with(' ') && after.starts_with([' ', '\u{a0}'])).then_some("-")
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn syntax(family: &str) -> &'static Syntax {
        crate::languages::support_for(family).facts().syntax.unwrap()
    }

    #[test]
    fn only_code_is_repaired() {
        for (family, pasted, repaired) in [
            ("cpp", "\u{a0}f（a，\"（，）“\"）； // “，”\r\n", " f(a,\"（，）“\"); // “，”\r\n"),
            ("cpp", "printf(“%d，// \\”好\\n”, ‘a’)；", "printf(\"%d，// \\”好\\n\", 'a');"),
            ("cpp", "puts(\"a”)；\nputs(”b\")；", "puts(\"a\");\nputs(\"b\");"),
            ("c", "while (n–) a = b – c[–i];", "while (n--) a = b - c[–i];"),
            ("rust", "fn f<’a>(s: &’a str) { p!(\"x”, ‘，’);\n}", "fn f<'a>(s: &'a str) { p!(\"x\", '，');\n}"),
            ("python", "\u{3000}\u{3000}名字 = “他说“好””\u{200b}", "    名字 = \"他说“好”\""),
            ("python", "“””a，\nb”””；x = ‘’", "\"\"\"a，\nb\"\"\";x = ''"),
        ] {
            assert_eq!(syntax(family).repair(pasted).unwrap().text, repaired);
        }
    }

    #[test]
    fn unclosed_strings_are_mended_on_every_line_but_not_without_end_on_one() {
        let mended = |code: String| syntax("python").repair(&code).unwrap().text.matches(',').count();
        assert_eq!(mended("f\"{”，\n".repeat(2000)), 2000);
        assert!(mended("f\"{”，".repeat(2000)) < 2 * MAX_REREADS);
    }

    #[test]
    fn sound_code_has_no_damage() {
        for (family, code) in [
            ("rust", "\u{feff}let 名 = \"“a”\n，\"; /* ； */ let c = '，';"),
            ("python", "print(f\"{\"，\".join(a)}\")  # 注释：\n'''\u{a0}'''"),
        ] {
            assert_eq!(syntax(family).paste_damage(code), None);
        }
    }

    #[test]
    fn the_message_counts_each_kind_and_says_where_it_starts() {
        let message = syntax("c").paste_damage("int\n\u{a0}\u{a0}a\n；").unwrap();
        let summary = "2 no-break spaces (first on line 2), 1 full-width character (`；` on line 3)";
        assert!(message.ends_with(summary), "{message}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_repair_keeps_every_letter_and_line_end(code in r#"[\\"'/*#“”‘’（；\u{a0}\u{200b}–a好\r\n ]{0,30}"#) {
            let kept = |text: &str| text.replace(|c: char| !c.is_alphabetic() && !c.is_control(), "");
            for family in ["rust", "cpp", "python", "javascript"] {
                let repaired = syntax(family).repair(&code).map_or(code.clone(), |repair| repair.text);
                prop_assert_eq!(kept(&repaired), kept(&code));
            }
        }
    }
}
