//! An input with no description, seen as lines of words or as one JSON value per line.

use super::cursor::{Cursor, plain_number};
use super::outline::Span;

const MAX_DEPTH: usize = 16;

/// A word, a JSON string, or a list.
#[derive(Clone, Debug, Default)]
pub struct Item<'a> {
    pub span: Span,
    /// The word, or what stands between the quotes. A list has none.
    pub text: Option<&'a str>,
    pub is_string: bool,
    pub items: Vec<Item<'a>>,
}

impl<'a> Item<'a> {
    pub fn list(items: Vec<Item<'a>>) -> Item<'a> {
        Item { items, ..Item::default() }
    }

    pub fn word(&self) -> Option<&'a str> {
        if self.is_string { None } else { self.text }
    }

    pub fn integer(&self) -> Option<i128> {
        if let (number, 0) = plain_number(self.word()?)? { Some(number) } else { None }
    }

    pub fn is_list(&self) -> bool {
        self.text.is_none()
    }

    pub fn is_null(&self) -> bool {
        self.word() == Some("null")
    }

    /// The items of a list, or the letters of anything else.
    pub fn length(&self) -> usize {
        self.text.map_or(self.items.len(), |text| text.chars().count())
    }
}

/// Each line, with its line end, as a list of words.
pub fn plain_lines(text: &str) -> Vec<Item<'_>> {
    let span_of = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    let word = |word| Item { span: span_of(word), text: Some(word), ..Item::default() };
    let line = |line| Item { span: span_of(line), ..Item::list(str::split_ascii_whitespace(line).map(word).collect()) };
    text.split_inclusive('\n').map(line).collect()
}

/// The value on each line, if every line is JSON and one of them is a list or a string.
pub fn json_lines(text: &str) -> Option<Vec<Item<'_>>> {
    json_lines_of_any(text).filter(|values| values.iter().any(|value| value.word().is_none()))
}

/// The value on each line, if every line is JSON.
pub fn json_lines_of_any(text: &str) -> Option<Vec<Item<'_>>> {
    let mut cursor = Cursor { text: text.trim_ascii_end(), at: 0, json: true };
    let mut values = Vec::new();
    while !cursor.is_finished() {
        values.push(json_value(&mut cursor, 0)?);
        cursor.end_line().ok()?;
    }
    Some(values)
}

/// Whether these are the two lines of a class problem: the names of the calls, then a list of arguments for each.
pub fn are_calls(values: &[Item<'_>]) -> bool {
    let [Item { items: names, .. }, Item { items: arguments, .. }] = values else { return false };
    let is_class = |name: &str| name.starts_with(|first: char| first.is_ascii_uppercase());
    names.first().and_then(|name| name.text).is_some_and(is_class)
        && names.len() == arguments.len()
        && names.iter().zip(arguments).all(|(name, list)| !name.is_list() && list.is_list())
}

fn json_value<'a>(cursor: &mut Cursor<'a>, depth: usize) -> Option<Item<'a>> {
    let (start, mut item) = (cursor.skip_blanks(), Item::default());
    if depth < MAX_DEPTH && cursor.take('[') {
        while !cursor.take(']') {
            if !item.items.is_empty() {
                cursor.sign(',').ok()?;
            }
            item.items.push(json_value(cursor, depth + 1)?);
        }
    } else if cursor.take('"') {
        cursor.rest_of_string(false).ok()?;
        (item.text, item.is_string) = (Some(&cursor.text[start + 1..cursor.at - 1]), true);
    } else {
        let word = *item.text.insert(cursor.word().1);
        if !matches!(word, "true" | "false" | "null") && word.parse::<f64>().is_err() {
            return None;
        }
    }
    Some(Item { span: start..cursor.at, ..item })
}

/// How many numbers, words and strings a person must read.
pub fn count_tokens(input: &[u8]) -> usize {
    input.split(|byte| byte.is_ascii_whitespace() || b"[],".contains(byte)).filter(|token| !token.is_empty()).count()
}
