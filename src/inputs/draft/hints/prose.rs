//! Hints from sentences about lines, in English and Chinese.

use itertools::Itertools;
use regex::regex;

use super::{Hint, Size, base, size};
use crate::inputs::draft::names::references;

/// Cuts prose at each mention of a new line, such as "the second line" or "接下来 m 行".
pub fn prose_lines(text: &str, whole: &str) -> Vec<Hint> {
    let marker = pattern!(
        r"(?i)(\(?(?:2 ?\*? ?)?\b[a-z](?:_?[0-9i])?(?: ?[-+] ?1)?\)?|\b2[a-z]) (?:[a-z]+ )?lines\b|",
        r"第 ?2 ?行? ?(?:到|至|~|-|\.\.+) ?第? ?\(?([a-z]) ?\+ ?1\)? ?行|lines? 2 ?\.\.+ ?([a-z]) ?\+ ?1|",
        r"第 ?\(?[a-z] ?\+ ?2\)? ?行? ?(?:到|至|~|-|\.\.+) ?第? ?\(?[a-z] ?\+ ?(?:1 ?\+ ?)?([a-z])(?: ?\+ ?1)?\)? ?行|",
        r"第 ?(?:[一二三四五1-5]|[a-z] ?\+ ?2) ?行|(?:接下来|最后|下面|下|随后|然后)[的是]?一行|",
        r"(\(?(?:2 ?\*? ?)?(?-u:\b)[a-z](?: ?[-+] ?1)?\)?) ?行|",
        r"\b(?:first|second|third|fourth|fifth|last|next|following|only|single|one|another|[1-4](?:st|nd|rd|th))(?: input)? line\b|",
        r"\b(?:each|every) (?:test ?)?(?:case|test|data ?set)s? (?:will|contains|consists|is|has|starts|begins|include)|每[组个](?:测试)?(?:数据|用例|实例)|",
        r"(?:接下来|随后|然后)[的是有]? ?[a-z] ?个",
    );
    let mut starts: Vec<(usize, Option<Size>)> = vec![(0, None)];
    for found in marker.captures_iter(text) {
        let at = found.get(0).map_or(0, |all| all.start());
        let count = found.iter().skip(1).flatten().next().and_then(|count| size(count.as_str()));
        // "第 i 行" and "these n lines" are lines that have been mentioned.
        if regex!(r"(?i)(?:第|这|these|those|line (?:of|in|for)) ?$").is_match(&text[..at]) {
            continue;
        }
        // English may say what a line holds before it mentions the line.
        let sentence = text[..at].rfind(". ").map_or(0, |end| end + 2);
        let is_first = starts.last().is_some_and(|(last, _)| *last < sentence) && text[sentence..at].is_ascii();
        starts.push((if is_first && !text[sentence..at].contains('(') { sentence } else { at }, count));
    }
    let ends = starts.iter().skip(1).map(|(at, _)| *at).chain([text.len()]);
    let (mut hints, mut known): (Vec<Hint>, Vec<String>) = (Vec::new(), Vec::new());
    for ((start, lines), end) in starts.iter().zip(ends) {
        let mut hint = prose_line(&text[*start..end], lines.clone(), whole, &known);
        known.extend(hint.names.clone());
        let is_empty = |hint: &Hint| hint.names.is_empty() && hint.width.is_none() && hint.words.is_none();
        let is_new_line = regex!(r"(?i)first|second|third|fourth|last|next|第|接下来|最后").is_match(&hint.text);
        match hints.last_mut() {
            // One sentence counts the lines, and the next says what each holds.
            Some(last) if is_empty(last) && last.lines.is_some() && (last.lines == hint.lines || !is_new_line) => {
                hint.text.insert_str(0, &last.text);
                *last = Hint { lines: last.lines.take(), ..hint };
            }
            Some(last) if is_empty(&hint) && !is_new_line && hint.lines.is_none() => last.text += &hint.text,
            _ if is_empty(&hint) && hint.lines.is_none() && !regex!(r"(?i)line |行").is_match(&hint.text) => {}
            _ => hints.push(hint),
        }
    }
    hints
}

/// How many things a line holds: a name's worth, or a fixed number.
fn counted(text: &str) -> Option<Result<Size, usize>> {
    const ENGLISH: [&str; 6] = ["one an single", "two pair", "three triple", "four", "five", "six"];
    const CHINESE: [&str; 6] = ["一", "两二", "三", "四", "五", "六"];
    let things = pattern!(
        r"(?i)\b(?:integers?|numbers?|characters?|elements|values|letters|digits|symbols|words|strings?)\b|",
        r"[个位对]"
    );
    let count = |before: &str| {
        let before = before.trim_end();
        let word = before.rsplit(|letter: char| !letter.is_ascii_alphanumeric()).next()?.to_lowercase();
        let english = ENGLISH.iter().position(|words| words.split(' ').any(|own| own == word));
        let chinese = || CHINESE.iter().position(|own| before.ends_with(|end| own.contains(end)));
        let size = size(before).filter(|own| !matches!(&*own.name, "i" | "j" | "a" | "A")).map(Ok);
        size.or(english.or_else(chinese).map(|place| place + 1).or(word.parse().ok()).map(Err))
    };
    let of_thing = |thing: regex::Match| {
        let before = &text[..thing.start()];
        if regex!(r"(?:第 ?\w+|[每多各]) ?$").is_match(before)
            || text[thing.end()..].starts_with(" of ") && thing.as_str() == "number"
        {
            return None;
        }
        // Adjectives may stand between an English count and its noun.
        let adjectives = if thing.as_str().is_ascii() { 4 } else { 1 };
        let ends = before.rmatch_indices(' ').map(|(at, _)| at).filter(|&at| at + 1 < before.len());
        let fixed = [before.len()]
            .into_iter()
            .chain(ends)
            .take(adjectives)
            .take_while(|&end| !before[end..].contains("contain"));
        let count = fixed.filter_map(|end| count(&before[..end])).next();
        count.map(|own| own.map_err(|words| if thing.as_str() == "对" { 2 * words } else { words }))
    };
    things.find_iter(text).take(3).find_map(of_thing)
}

fn prose_line(text: &str, lines: Option<Size>, whole: &str, known: &[String]) -> Hint {
    let long = pattern!(
        r"(?i)(?:(?:of|having|with) (?:the )?(?:length|size)(?: of)?|长度?为) ?\(?(2?[A-Za-z]",
        r"(?: ?- ?[12])?)(?-u:\b)|",
        r"行 ?([a-z]) ?列"
    );
    let long = long.captures(text).and_then(|found| size(found.get(1).or(found.get(2))?.as_str()));
    let listed = regex!(r"\.\.\.[, ]*[A-Za-z]+_(\{[^{}]*\}|\w)").captures(text);
    let listed = listed.and_then(|found| size(found[1].rsplit(',').next()?));
    let (width, words) = counted(text).map_or((None, None), |count| (count.clone().ok(), count.err()));
    let is_one_string = long.is_some() && regex!(r"(?i)\ba (?:[a-z-]+ )?string").is_match(text);
    let width = width
        .or(listed)
        .or(long)
        .filter(|_| !known.is_empty() && (is_one_string || words.is_none_or(|words| words == 1)));
    let mut names = variables(text, whole).into_iter().filter(|name| !known.contains(name)).collect_vec();
    if names.is_empty() && lines.is_some() && words.is_some() {
        names = variables(text, whole)
            .into_iter()
            .filter(|name| lines.as_ref().is_none_or(|own| own.name != *name))
            .collect();
    }
    let has_more = regex!("(?i) and (?:an?|one) |followed|[和及再]").is_match(text) && names.len() > 1;
    let words = words.filter(|&words| width.is_none() && (words > 1 || !has_more));
    // Later names explain the line, and may be those of the next.
    let is_own_count = width.as_ref().is_some_and(|width| names.contains(&width.name)) || has_more;
    names.truncate(words.unwrap_or(if width.is_some() && !is_own_count { 1 } else { usize::MAX }));
    let is_numeric = regex!("(?i)integer|number|数").is_match(text)
        && !regex!("(?i)string|char|letter|symbol|digits|grid|word|字[符母]|串").is_match(text);
    Hint { lines, width, words, names, text: text.to_owned(), is_numeric }
}

/// The names in `text`, in order. A word is one if it is a single letter, has a subscript, or is compared somewhere.
fn variables(text: &str, whole: &str) -> Vec<String> {
    let compared = regex!(r"(?-u)[<>]=? *\|?(\w+)|(\w+)\|? *[<>]").captures_iter(whole);
    let compared = compared.filter_map(|found| Some(base(found.get(1).or(found.get(2))?.as_str()))).collect_vec();
    let is_chinese = text.chars().filter(|letter| !letter.is_ascii()).count() * 4 > text.chars().count();
    let is_variable = |&(at, name): &(usize, &str)| {
        let after = &text[at + name.len()..];
        let is_word = matches!(name, "a" | "A" | "I")
            && regex!(r"^ (?:[a-z0-9]{2,}|[a-z] |$)").is_match(after)
            && !after.starts_with(" and");
        let is_ordinal = after.starts_with("-th")
            || text[..at].ends_with(['\'', '^', '"'])
            || matches!(name, "i" | "j" | "EOF" | "int");
        !is_word
            && !is_ordinal
            && (name.len() == 1
                || name.contains(['_', '['])
                || (is_chinese && name.len() <= 3)
                || compared.contains(&base(name)))
    };
    let mut names = references(text).into_iter().filter(is_variable).map(|(_, name)| name).collect_vec();
    // `a_1, a_2, ..., a_n` is one list.
    let lists = regex!(r"([A-Za-z]+)_?[012]\b[^.]{0,16}\.\.\.")
        .captures_iter(text)
        .map(|found| found[1].to_owned())
        .collect_vec();
    for name in &mut names {
        if let Some(list) = lists.iter().find(|list| regex!(r"_.*|[0-9]+$|n$").replace(name, "") == **list) {
            *name = &name[..list.len()];
        }
    }
    names.into_iter().map(base).unique().collect()
}

/// The names in a query of `width` words that starts with `kind`, as in `1 l r`. The first is empty.
pub fn query_names(text: &str, kind: &str, width: usize) -> Vec<String> {
    let words = text
        .split([' ', '\n', '"', '\'', ':', ',', '(', ')', '~', '.'])
        .flat_map(|word| word.split(|own: char| !own.is_ascii()));
    let words = words.filter(|word| !word.is_empty()).collect_vec();
    let is_name = |word: &&str| {
        regex!(r"^[A-Za-z](?:_?[a-z0-9])?$").is_match(word) && !matches!(*word, "is" | "or" | "to" | "of")
    };
    let query = words.windows(width).find(|query| query[0] == kind && query[1..].iter().all(is_name));
    let spelled = query.map(|query| query[1..].to_vec()).or_else(|| {
        // Otherwise the last list of so many names outside brackets, as in "three integers l, r and x".
        let lists = regex!(r"\([^()]*\)|\b[a-z](?:_\w)?\b(?:(?:,| and|, and) [a-z](?:_\w)?\b)*").find_iter(text);
        let lists = lists.map(|list| list.as_str()).filter(|list| !list.starts_with('(') && width > 2);
        let names = lists.map(|list| list.split([',', ' ']).filter(|word| !matches!(*word, "" | "and")).collect_vec());
        names.filter(|names| names.len() + 1 == width).last()
    });
    spelled.into_iter().flat_map(|names| [String::new()].into_iter().chain(names.into_iter().map(base))).collect()
}
