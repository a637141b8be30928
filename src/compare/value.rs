//! JSON values read whole, for the comparisons that may reorder them. Numbers keep their digits.

use std::cmp::Ordering;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::nearby::{Budget, Point};
use super::number::{self, Closeness, Number};
use super::pairing::{Search, Unpaired, unpaired};
use super::scan::{Cursor, is_space};

/// The deepest nesting of a value that is read whole.
pub const MAX_DEPTH: usize = 128;
/// The most steps that one comparison spends on pairing items under a tolerance.
const MAX_STEPS: u64 = 1_000_000_000;

#[inline]
pub fn in_word(byte: u8) -> bool {
    !is_space(byte) && !matches!(byte, b'[' | b']' | b'{' | b'}' | b',' | b':' | b'"')
}

/// One character of a string, however it is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Letter {
    Char(char),
    /// Half of a surrogate pair.
    Surrogate(u16),
    /// A byte that is not UTF-8, or the backslash of an escape that JSON lacks.
    Stray(u8),
    Quote,
    End,
}

impl Letter {
    /// The letter at the start of `bytes`, and its size.
    pub fn read(bytes: &[u8]) -> (Letter, usize) {
        let unit = |at: usize| {
            let digits = bytes.get(at..at + 6)?.strip_prefix(b"\\u")?;
            digits.iter().try_fold(0, |unit, &digit| Some(unit * 16 + char::from(digit).to_digit(16)? as u16))
        };
        match *bytes {
            [] => (Letter::End, 0),
            [b'"', ..] => (Letter::Quote, 1),
            [b'\\', ..] => {
                if let Some(index) = bytes.get(1).and_then(|&name| memchr::memchr(name, b"\"\\/bfnrt")) {
                    return (Letter::Char(char::from(b"\"\\/\x08\x0c\n\r\t"[index])), 2);
                }
                let Some(first) = unit(0) else { return (Letter::Stray(b'\\'), 1) };
                match char::decode_utf16(std::iter::once(first).chain(unit(6))).next() {
                    Some(Ok(letter)) => (Letter::Char(letter), 6 * letter.len_utf16()),
                    _ => (Letter::Surrogate(first), 6),
                }
            }
            // JSON has no raw line break in a string, so this never equals `\n`.
            [byte @ (b'\n' | b'\r'), ..] => (Letter::Stray(byte), 1),
            [byte, ..] => {
                let valid = bytes[..bytes.len().min(4)].utf8_chunks().next().map_or("", |chunk| chunk.valid());
                valid.chars().next().map_or((Letter::Stray(byte), 1), |c| (Letter::Char(c), c.len_utf8()))
            }
        }
    }
}

pub struct Value<'a> {
    /// As it was written.
    pub text: &'a [u8],
    pub shape: Shape<'a>,
}

#[derive(strum::EnumDiscriminants)]
#[strum_discriminants(name(Rank), derive(PartialOrd, Ord, Hash))]
pub enum Shape<'a> {
    /// `true`, `null`, or anything else that equals only itself.
    Word,
    Number(f64),
    String,
    List(Box<[Value<'a>]>),
    /// Items in any order, held sorted.
    Multiset(Box<[Value<'a>]>),
    /// Sorted by key, each key followed by its value.
    Object(Box<[Value<'a>]>),
}

impl<'a> Value<'a> {
    fn letters(&self) -> impl Iterator<Item = Letter> {
        let mut rest = &self.text[1..];
        std::iter::from_fn(move || {
            let (letter, size) = Letter::read(rest);
            rest = &rest[size..];
            if size == 0 { None } else { Some(letter) }
        })
    }

    fn number(&self, value: f64) -> Number<'a> {
        Number { text: self.text, value }
    }

    /// A hash of all that must be equal, and then the numbers.
    fn point(&self) -> Point {
        let mut point = vec![0.0];
        point[0] = self.collect_numbers(&mut point) as f64;
        point
    }

    /// Adds its numbers to `numbers`, and returns a hash of the rest.
    fn collect_numbers(&self, numbers: &mut Vec<f64>) -> u64 {
        let mut hasher = DefaultHasher::new();
        Rank::from(&self.shape).hash(&mut hasher);
        match &self.shape {
            Shape::Word => self.text.hash(&mut hasher),
            Shape::Number(value) => numbers.push(*value),
            Shape::String => self.letters().for_each(|letter| letter.hash(&mut hasher)),
            Shape::List(items) | Shape::Object(items) => {
                items.iter().for_each(|item| hasher.write_u64(item.collect_numbers(numbers)));
            }
            Shape::Multiset(items) => {
                let start = numbers.len();
                hasher.write_u64(items.iter().map(|item| item.collect_numbers(numbers)).fold(0, u64::wrapping_add));
                // If two sets of numbers can be paired at all, they can be paired in sorted order.
                numbers[start..].sort_by(f64::total_cmp);
            }
        }
        hasher.finish()
    }

    /// A total order in which equal values tie and close numbers are neighbours.
    pub fn order(&self, other: &Value<'_>) -> Ordering {
        match (&self.shape, &other.shape) {
            (Shape::Word, Shape::Word) => self.text.cmp(other.text),
            (Shape::Number(a), Shape::Number(b)) if a != b => a.total_cmp(b),
            _ if self.text == other.text => Ordering::Equal,
            (&Shape::Number(a), &Shape::Number(b)) => self.number(a).decimal().cmp(&other.number(b).decimal()),
            (Shape::String, Shape::String) => self.letters().cmp(other.letters()),
            (Shape::List(a), Shape::List(b))
            | (Shape::Multiset(a), Shape::Multiset(b))
            | (Shape::Object(a), Shape::Object(b)) => {
                let unlike = a.iter().zip(b).map(|(a, b)| a.order(b)).find(|order| order.is_ne());
                unlike.unwrap_or(a.len().cmp(&b.len()))
            }
            (a, b) => Rank::from(a).cmp(&Rank::from(b)),
        }
    }
}

/// When two values are the same.
pub struct Rules {
    closeness: Option<Closeness>,
    pub budget: Budget,
}

impl Rules {
    pub fn new(closeness: Option<Closeness>) -> Rules {
        Rules { closeness, budget: Budget::new(MAX_STEPS) }
    }

    pub fn same_number(&self, expected: Number<'_>, found: Number<'_>) -> bool {
        match &self.closeness {
            Some(closeness) => closeness.accepts(expected, found),
            None => expected.value == found.value && expected.decimal() == found.decimal(),
        }
    }

    pub fn same<'a>(&self, expected: &Value<'a>, found: &Value<'a>) -> bool {
        match (&expected.shape, &found.shape) {
            _ if self.closeness.is_none() => expected.order(found).is_eq(),
            (&Shape::Number(a), &Shape::Number(b)) => self.same_number(expected.number(a), found.number(b)),
            (Shape::List(a), Shape::List(b)) | (Shape::Object(a), Shape::Object(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.same(a, b))
            }
            (Shape::Multiset(a), Shape::Multiset(b)) => {
                a.len() == b.len() && matches!(self.unpaired(a, b), Unpaired { missing: None, extra: None })
            }
            _ => expected.order(found).is_eq(),
        }
    }

    /// The text of what is left when two sorted lists are paired off.
    pub fn unpaired<'a>(&self, expected: &[Value<'a>], found: &[Value<'a>]) -> Unpaired<&'a [u8]> {
        let search = self.closeness.map(|closeness| Search { point: Value::point, closeness, budget: &self.budget });
        let Unpaired { missing, extra } = unpaired(expected, found, |a, b| a.order(b), |a, b| self.same(a, b), search);
        Unpaired { missing: missing.map(|value| value.text), extra: extra.map(|value| value.text) }
    }
}

pub enum ParseError {
    Syntax,
    TooDeep,
    TooMany,
}

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    /// How many levels of arrays, from the outermost, may come in any order.
    free_levels: usize,
    /// How many more values may be read.
    pub values_left: usize,
}

impl<'a> Parser<'a> {
    pub fn new(bytes: &'a [u8], free_levels: usize, values_left: usize) -> Parser<'a> {
        Parser { cursor: Cursor::whole(bytes), free_levels, values_left }
    }

    /// Every value up to the end.
    pub fn values(&mut self) -> Result<Vec<Value<'a>>, ParseError> {
        let mut values = Vec::new();
        while self.next_byte().is_some() {
            values.push(self.value(0)?);
        }
        Ok(values)
    }

    fn next_byte(&mut self) -> Option<u8> {
        self.cursor.skip(is_space);
        self.cursor.peek()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.next_byte() == Some(byte);
        self.cursor.at += usize::from(is_next);
        is_next
    }

    pub fn value(&mut self, depth: usize) -> Result<Value<'a>, ParseError> {
        self.values_left = self.values_left.checked_sub(1).ok_or(ParseError::TooMany)?;
        let first = self.next_byte().ok_or(ParseError::Syntax)?;
        let start = self.cursor.at;
        let shape = match first {
            b'[' | b'{' if depth == MAX_DEPTH => return Err(ParseError::TooDeep),
            b'[' => {
                let mut items = self.items(b']', |parser| parser.value(depth + 1))?;
                if depth < self.free_levels {
                    items.sort_by(|a, b| a.order(b));
                    Shape::Multiset(items.into())
                } else {
                    Shape::List(items.into())
                }
            }
            b'{' => {
                let mut members = self.items(b'}', |parser| parser.member(depth + 1))?;
                members.sort_by(|a, b| a[0].order(&b[0]));
                Shape::Object(members.into_flattened().into())
            }
            b'"' => self.string()?,
            _ if in_word(first) => {
                self.cursor.skip(in_word);
                let number = number::parse(&self.cursor.bytes[start..self.cursor.at]).filter(Number::is_json);
                number.map_or(Shape::Word, |number| Shape::Number(number.value))
            }
            _ => return Err(ParseError::Syntax),
        };
        Ok(Value { text: &self.cursor.bytes[start..self.cursor.at], shape })
    }

    fn string(&mut self) -> Result<Shape<'a>, ParseError> {
        self.cursor.at += 1;
        loop {
            let (letter, size) = Letter::read(self.cursor.rest());
            self.cursor.at += size;
            match letter {
                Letter::Quote => return Ok(Shape::String),
                Letter::End => return Err(ParseError::Syntax),
                _ => {}
            }
        }
    }

    fn member(&mut self, depth: usize) -> Result<[Value<'a>; 2], ParseError> {
        let key = self.value(depth)?;
        if !matches!(key.shape, Shape::String) || !self.eat(b':') {
            return Err(ParseError::Syntax);
        }
        Ok([key, self.value(depth)?])
    }

    /// Reads from an opening bracket through `close`.
    fn items<T>(&mut self, close: u8, item: impl Fn(&mut Self) -> Result<T, ParseError>) -> Result<Vec<T>, ParseError> {
        self.cursor.at += 1;
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(b',') {
                return Err(ParseError::Syntax);
            }
            items.push(item(self)?);
        }
        Ok(items)
    }
}
