//! An input with no description, seen as lines of words or as one JSON value per line.

use super::cursor::{Cursor, plain_number};
use super::outline::Span;

const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug)]
pub struct Item<'a> {
    pub span: Span,
    pub content: Content<'a>,
}

#[derive(Clone, Debug)]
pub enum Content<'a> {
    Word(&'a str),
    /// What stands between the quotes of a JSON string.
    Quoted(&'a str),
    List(Vec<Item<'a>>),
}

impl<'a> Item<'a> {
    pub fn word(&self) -> Option<&'a str> {
        if let Content::Word(word) = self.content { Some(word) } else { None }
    }

    /// A word, or the inside of a string.
    pub fn text(&self) -> Option<&'a str> {
        if let Content::Word(text) | Content::Quoted(text) = self.content { Some(text) } else { None }
    }

    pub fn integer(&self) -> Option<i128> {
        if let (number, 0) = plain_number(self.word()?)? { Some(number) } else { None }
    }

    pub fn list(&self) -> Option<&[Item<'a>]> {
        if let Content::List(items) = &self.content { Some(items) } else { None }
    }

    /// The items of a list; anything else has none.
    pub fn items(&self) -> &[Item<'a>] {
        self.list().unwrap_or_default()
    }

    pub fn is_null(&self) -> bool {
        self.word() == Some("null")
    }

    pub fn is_string(&self) -> bool {
        matches!(self.content, Content::Quoted(_))
    }

    /// The items of a list, or the letters of anything else.
    pub fn length(&self) -> usize {
        self.text().map_or(self.items().len(), |text| text.chars().count())
    }
}

/// Each line, with its line end, as a list of words.
pub fn plain_lines(text: &str) -> Vec<Item<'_>> {
    let span_of = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    let word = |word| Item { span: span_of(word), content: Content::Word(word) };
    let words = |line| Content::List(str::split_ascii_whitespace(line).map(word).collect());
    text.split_inclusive('\n').map(|line| Item { span: span_of(line), content: words(line) }).collect()
}

/// The value on each line, if every line is JSON and one of them is a list or a string.
pub fn json_lines(text: &str) -> Option<Vec<Item<'_>>> {
    let mut cursor = Cursor { text: text.trim_ascii_end(), at: 0, json: true };
    let mut values = Vec::new();
    while !cursor.is_finished() {
        values.push(json_value(&mut cursor, 0)?);
        cursor.end_line().ok()?;
    }
    if values.iter().all(|value| value.word().is_some()) { None } else { Some(values) }
}

/// Whether these are the two lines of a class problem: the names of the calls, then a list of arguments for each.
pub fn are_calls(values: &[Item<'_>]) -> bool {
    let [names, arguments] = values else { return false };
    let (names, arguments) = (names.items(), arguments.items());
    let is_class = |name: &str| name.starts_with(|first: char| first.is_ascii_uppercase());
    names.first().and_then(Item::text).is_some_and(is_class)
        && names.len() == arguments.len()
        && names.iter().zip(arguments).all(|(name, list)| name.text().is_some() && list.list().is_some())
}

fn json_value<'a>(cursor: &mut Cursor<'a>, depth: usize) -> Option<Item<'a>> {
    let start = cursor.skip_blanks();
    let content = if depth < MAX_DEPTH && cursor.take('[') {
        let mut items = Vec::new();
        while !cursor.take(']') {
            if !items.is_empty() && !cursor.take(',') {
                return None;
            }
            items.push(json_value(cursor, depth + 1)?);
        }
        Content::List(items)
    } else if cursor.take('"') {
        cursor.rest_of_string(false).ok()?;
        Content::Quoted(&cursor.text[start + 1..cursor.at - 1])
    } else {
        match cursor.word().1 {
            word if matches!(word, "true" | "false" | "null") || word.parse::<f64>().is_ok() => Content::Word(word),
            _ => return None,
        }
    };
    Some(Item { span: start..cursor.at, content })
}

/// How many numbers, words and strings a person must read.
pub fn count_tokens(input: &[u8]) -> usize {
    input.split(|byte| byte.is_ascii_whitespace() || b"[],".contains(byte)).filter(|token| !token.is_empty()).count()
}
