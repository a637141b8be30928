//! Reads which letters a string is made of.

use regex::{Regex, regex};

/// Gives the letters that `text` names, and `text` without those words.
pub fn letters_in(text: &str, is_name: &dyn Fn(&str) -> bool) -> (Vec<char>, String) {
    let (mut letters, mut rest) = (Vec::new(), text.to_owned());
    let mut cut = |pattern: &Regex, add: &mut dyn FnMut(&regex::Captures)| {
        pattern.captures_iter(&rest).for_each(|found| add(&found));
        rest = pattern.replace_all(&rest, " ").into_owned();
    };
    let first = |found: &regex::Captures, group: usize| found[group].chars().next().unwrap_or(' ');
    let span = regex!(
        r#"(?-u:['"]?\b)([a-zA-Z0-9])(?-u:\b)['"]? ?(?:-|~|to|through|到|至|\.\.\.?) ?['"]?([a-zA-Z0-9])(?-u:\b)['"]?"#
    );
    cut(span, &mut |found| letters.extend(first(found, 1)..=first(found, 2)));
    let spanned = letters.clone();
    cut(regex!(r#"'([^']|'|[^'\w ,]{2,8})'|"([^"]{1,12})""#), &mut |found| {
        letters.extend(found[0][1..found[0].len() - 1].chars())
    });
    let (quoted, mut has_case) = (letters.clone(), false);
    let classes: [(&Regex, &str); 10] = [
        (regex!(r"(?i)printable(?: ascii)?|ascii|可打印的? ?(?:ASCII)?"), " ~"),
        (regex!(r"(?i)大小写"), "azAZ"),
        (regex!(r"(?i)\b(?:lower[- ]?(?:case)?|small)|小写"), "az"),
        (regex!(r"(?i)\b(?:upper[- ]?(?:case)?|capital)|大写"), "AZ"),
        (regex!(r"(?i)alphanumeric"), "azAZ09"),
        (regex!(r"(?i)(?:english |latin )?(?:letters?|alphabets?)|latin|(?:英文)?字母"), "azAZ"),
        (regex!(r"(?i)digits?|数字|数位"), "09"),
        (regex!(r"(?i)binary(?: string)?|二进制(?:字符串)?|01 ?(?:字符)?串"), "01"),
        (regex!(r"(?i)(?:white ?)?spaces?|空格"), "  "),
        (regex!(r"(?i)parenthes[ei]s|括号"), "()"),
    ];
    for (pattern, ends) in classes {
        let ends: Vec<char> = ends.chars().collect();
        let class: Vec<char> = ends.chunks(2).flat_map(|pair| pair[0]..=pair[1]).collect();
        // In "the digits '1' to '9'" and "the letters 'a' and 'b'" the class is only what they are.
        let is_listed = |found: &[char]| found.iter().filter(|own| class.contains(own)).count() >= 2;
        let is_named = is_listed(&spanned) || (is_listed(&quoted) && ends.len() > 1) || (has_case && ends.len() == 4);
        let mut is_there = false;
        cut(pattern, &mut |_| is_there = true);
        if is_there && !is_named {
            letters.extend(&class);
        }
        has_case |= is_there && ends[0].is_alphabetic();
    }
    let signs = pattern!(
        r"(?i)\b(?:dash",
        r"(?:es)?|dots?|hash|exclamation marks?|question marks?|commas?|periods?|symbols?|signs?|stars?)\b|",
        r"感叹号|[问逗句星井]号|下划线|破折号|点"
    );
    if letters.iter().any(char::is_ascii_punctuation) {
        cut(signs, &mut |_| {});
    }
    if letters.is_empty() {
        // Letters in code style have lost their marks.
        cut(regex!(r"\b(?:is|are) an? "), &mut |_| {});
        cut(regex!(r"(?-u)\b[a-zA-Z0-9]\b"), &mut |found| {
            letters.extend(found[0].chars().filter(|_| !is_name(&found[0])))
        });
        letters.truncate(if letters.len() < 2 { 0 } else { letters.len() });
    }
    (letters, rest)
}
