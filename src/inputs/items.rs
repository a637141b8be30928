//! An input with no description, seen as lines of words or as one JSON value a line.

use crate::inputs::description::Span;

const DEPTH_CAP: usize = 16;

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
        crate::inputs::description::plain_number(self.word()?)
            .filter(|(_, places)| *places == 0)
            .map(|(number, _)| number)
    }

    pub fn list(&self) -> Option<&[Item<'a>]> {
        if let Content::List(items) = &self.content { Some(items) } else { None }
    }

    /// The items of a list; anything else has none.
    pub fn items(&self) -> &[Item<'a>] {
        self.list().unwrap_or_default()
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
    text.split_inclusive('\n')
        .map(|line| Item {
            span: span_of(line),
            content: Content::List(line.split_ascii_whitespace().map(word).collect()),
        })
        .collect()
}

/// The value on each line, if every line is JSON and one of them is a list or a string.
pub fn json_lines(text: &str) -> Option<Vec<Item<'_>>> {
    let (mut values, mut start) = (Vec::new(), 0);
    for line in text.trim_ascii_end().split_inclusive('\n') {
        let (mut at, end) = (start, start + line.len());
        values.push(json_value(&text[..end], &mut at, 0).filter(|_| text[at..end].trim_ascii().is_empty())?);
        start = end;
    }
    values.iter().any(|value| value.word().is_none()).then_some(values)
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

fn json_value<'a>(text: &'a str, at: &mut usize, depth: usize) -> Option<Item<'a>> {
    let take = |at: &mut usize, sign: char| {
        *at = text.len() - text[*at..].trim_ascii_start().len();
        text[*at..].starts_with(sign).then(|| *at += 1).is_some()
    };
    let is_list = take(at, '[');
    let start = *at - usize::from(is_list);
    let content = if is_list && depth < DEPTH_CAP {
        let mut items = Vec::new();
        while !take(at, ']') {
            (items.is_empty() || take(at, ',')).then_some(())?;
            items.push(json_value(text, at, depth + 1)?);
        }
        Content::List(items)
    } else if is_list {
        return None;
    } else if take(at, '"') {
        while *text.as_bytes().get(*at)? != b'"' {
            *at += if text.as_bytes()[*at] == b'\\' { 2 } else { 1 };
        }
        *at += 1;
        Content::Quoted(&text[start + 1..*at - 1])
    } else {
        let word = text[start..].split(|letter: char| letter.is_ascii_whitespace() || ",]".contains(letter)).next()?;
        (matches!(word, "true" | "false" | "null") || word.parse::<f64>().is_ok()).then_some(())?;
        *at += word.len();
        Content::Word(word)
    };
    Some(Item { span: start..*at, content })
}

/// How many numbers, words and strings a person must read.
pub fn count_tokens(input: &[u8]) -> usize {
    input.split(|byte| byte.is_ascii_whitespace() || b"[],".contains(byte)).filter(|token| !token.is_empty()).count()
}
