//! Reads an input by its description, to validate it or to outline it.

mod values;

use std::collections::{BTreeMap, HashMap};

use super::expression::Scope;
use super::syntax::{Calls, Extent, Field, Grammar, MAX_VALUES, Range, Statement};
use super::value::Value;
use crate::inputs::cursor::{Cursor, Read, ReadError, fail, spans};
use crate::inputs::outline::{List, Outline, Series, Span};
use crate::model::Place;

struct Reader<'a> {
    description: &'a str,
    grammar: &'a Grammar,
    cursor: Cursor<'a>,
    scope: Scope,
    /// The range of each `let` name whose value the input has yet to show.
    pending: Vec<Option<&'a Range>>,
    totals: BTreeMap<usize, i128>,
    /// For a function: where each value that is still to be read starts, the last first.
    starts: Vec<usize>,
    /// Values read so far, which bounds the work on counts that consume no input.
    values: usize,
    /// Whether a value outside its bounds is an error.
    is_strict: bool,
    outline: Option<Outline>,
    /// The series that each variable counts, or that it is a list of.
    series_of: Vec<Option<usize>>,
    /// The series of the innermost list or `repeat`.
    looping: Option<usize>,
    /// The outline's alphabet for each node that has one.
    alphabets: HashMap<usize, usize>,
    /// The innermost named value, for messages.
    name: Option<&'a str>,
}

/// A size as the input shows it.
#[derive(Clone, Copy)]
struct Size {
    count: usize,
    series: Option<usize>,
}

/// How the items of a list lie in plain text.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Row,
    Lines,
}

pub fn validate(description: &str, grammar: &Grammar, input: &[u8]) -> Result<(), String> {
    let text = str::from_utf8(input).map_err(|failure| format!("byte {} is not UTF-8", failure.valid_up_to() + 1))?;
    let mut reader = Reader::new(description, grammar, text);
    reader.input().map_err(|ReadError { at, reason }| {
        let Place { line, column, .. } = Place::of(text, at);
        let name = reader.name.map(|name| format!(", in `{name}`")).unwrap_or_default();
        format!("line {line}, column {column}{name}: {reason}")
    })
}

pub fn outline(description: &str, grammar: &Grammar, input: &[u8]) -> Option<Outline> {
    let mut reader = Reader::new(description, grammar, str::from_utf8(input).ok()?);
    (reader.is_strict, reader.outline) = (false, Some(Outline::default()));
    reader.input().ok()?;
    reader.outline
}

impl<'a> Reader<'a> {
    fn new(description: &'a str, grammar: &'a Grammar, text: &'a str) -> Reader<'a> {
        let variables = grammar.variables.len();
        Reader {
            description,
            grammar,
            cursor: Cursor { text, at: text.len() - text.trim_start_matches('\u{feff}').len(), json: grammar.json },
            scope: Scope { values: vec![None; variables], index: 0 },
            pending: vec![None; variables],
            totals: BTreeMap::new(),
            starts: Vec::new(),
            values: 0,
            is_strict: true,
            outline: None,
            series_of: vec![None; variables],
            looping: None,
            alphabets: HashMap::new(),
            name: None,
        }
    }

    fn input(&mut self) -> Read<()> {
        let mut end = None;
        if let Some(lines) = &self.grammar.lines {
            let mut starts = vec![self.cursor.at];
            for line in self.cursor.rest().split_inclusive('\n').chain(std::iter::repeat("")).take(lines.len()) {
                starts.push(starts[starts.len() - 1] + line.len());
            }
            self.starts = lines.iter().rev().map(|&line| starts[line]).collect();
            end = starts.pop();
        }
        if let Some(calls) = &self.grammar.calls {
            self.calls(calls)?;
        }
        self.block(&self.grammar.body)?;
        self.cursor.at = end.unwrap_or(self.cursor.at);
        if self.cursor.is_finished() {
            return Ok(());
        }
        let extra = self.cursor.text.len() - self.cursor.rest().trim_ascii_start().len();
        self.cursor.expected(extra, "the end of the input")
    }

    /// Checks a value rather than the layout, so an outline lets it pass.
    fn check(&self, holds: bool, at: usize, reason: impl FnOnce() -> String) -> Read<()> {
        if holds || !self.is_strict { Ok(()) } else { fail(at, reason()) }
    }

    fn block(&mut self, body: &'a [Statement]) -> Read<()> {
        let mut line_start = self.cursor.at;
        let (whole, json) = (self.cursor.text, self.grammar.json);
        for (next, statement) in (1..).zip(body) {
            if statement.open_at(json).is_some() {
                self.cursor.hide_last(body[next..].iter().filter_map(|later| later.lines(json)).sum());
            }
            match statement {
                Statement::Line(fields) => {
                    for (position, field) in fields.iter().enumerate() {
                        self.cursor.at = self.starts.pop().unwrap_or(self.cursor.at);
                        line_start = self.cursor.at;
                        self.field(field)?;
                        if self.grammar.json || (position + 1 == fields.len() && field.node.extent() != Extent::Lines) {
                            self.name = field.variable.map(|variable| self.grammar.variables[variable].name.as_str());
                            self.cursor.end_line()?;
                            self.name = None;
                        }
                    }
                }
                Statement::Let { variable, range } => {
                    (self.pending[*variable], self.scope.values[*variable]) = (Some(range), None);
                    self.series_of[*variable] = None;
                }
                Statement::Repeat { count, body } => self.repeat(count, body)?,
                Statement::Require { at, end, condition } => {
                    self.check(self.scope.integer(condition).is_ok_and(|truth| truth != 0), line_start, || {
                        format!("`{}` does not hold", self.description[*at..*end].trim())
                    })?;
                }
            }
            self.cursor.text = whole;
        }
        Ok(())
    }

    fn repeat(&mut self, range: &'a Range, body: &'a [Statement]) -> Read<()> {
        let (start, known) = (self.cursor.at, self.known(range)?);
        // Without a count the turns go on to the end, and their series must still come before those inside them.
        let series = if let Some(count) = known { self.sized(range, count, start)?.series } else { self.new_series(0) };
        let outer = (self.scope.index, std::mem::replace(&mut self.looping, series));
        let mut turns = Vec::new();
        while known.map_or_else(|| !self.cursor.is_finished(), |count| turns.len() < count) {
            let start = self.cursor.at;
            self.scope.index = turns.len() + 1;
            self.count_value()?;
            self.block(body)?;
            turns.push(start..self.cursor.at);
        }
        (self.scope.index, self.looping) = outer;
        if known.is_none() {
            self.check_size(range, turns.len(), start)?;
            if let Some(series) = self.series(series) {
                series.len = turns.len();
            }
        }
        self.note_list(Size { count: turns.len(), series }, turns);
        Ok(())
    }

    fn calls(&mut self, calls: &'a Calls) -> Read<()> {
        let count = self.cursor.count_ahead(false).saturating_sub(1);
        let size = Size { count: count + 1, ..self.sized(&calls.count, count, self.cursor.at)? };
        let mut called = Vec::new();
        self.list(size, Layout::Row, |reader| {
            let (at, is_first) = (reader.cursor.skip_blanks(), called.is_empty());
            let name = reader.cursor.string()?;
            let members = if is_first { &calls.members[..1] } else { &calls.members[1..] };
            match members.iter().find(|member| member.0 == name) {
                Some((_, arguments)) => called.push(arguments),
                None => return reader.cursor.expected(at, if is_first { "the name of the class" } else { "a method" }),
            }
            Ok(())
        })?;
        self.cursor.end_line()?;
        self.list(size, Layout::Row, |reader| reader.value(called[reader.scope.index - 1]))?;
        self.cursor.end_line()
    }

    fn field(&mut self, field: &'a Field) -> Read<Value> {
        let Some(variable) = field.variable else { return self.value(&field.node) };
        let (declared, outer) = (&self.grammar.variables[variable], self.name);
        self.name = Some(&declared.name);
        let next_series = self.outline.as_ref().map_or(0, |outline| outline.series.len());
        let start = self.cursor.after_blanks();
        let value = if declared.is_size { self.count(&field.node)? } else { self.value(&field.node)? };
        self.series_of[variable] = match value {
            Value::Integer(count) if declared.is_size && (0..=MAX_VALUES as i128).contains(&count) => {
                let stated = Some((start..self.cursor.at, count));
                self.add_series(Series { len: count as usize, count: stated, ..Series::default() })
            }
            Value::Integer(_) => None,
            _ => self.series(Some(next_series)).map(|_| next_series),
        };
        self.scope.values[variable] = Some(value.clone());
        self.name = outer;
        Ok(value)
    }

    fn count_value(&mut self) -> Read<()> {
        self.values += 1;
        let is_over = self.values > 2 * self.cursor.text.len() + 1000;
        if is_over { fail(self.cursor.at, "the input is too short for the sizes that it states") } else { Ok(()) }
    }

    fn bounds(&self, range: &Range) -> Read<(i128, i128)> {
        self.scope.bounds(range).or_else(|reason| fail(self.cursor.at, format!("cannot work out a bound: {reason}")))
    }

    /// Checks a number against its range and its total. `what` introduces it in a message.
    fn check_range(&mut self, range: &Range, number: i128, at: usize, what: &str) -> Read<(i128, i128)> {
        let (low, high) = self.bounds(range)?;
        self.check((low..=high).contains(&number), at, || match range.high {
            Some(_) => format!("{what}{number} is outside {low}..{high}"),
            None => format!("{what}{number} should be {low}"),
        })?;
        if let Some(total) = range.total.as_ref().and_then(|total| self.scope.integer(total).ok()) {
            let sum = self.totals.entry(range.id).or_default();
            *sum = sum.saturating_add(number);
            let sum = *sum;
            self.check(sum <= total, at, || format!("{what}{number} brings the total to {sum}, above {total}"))?;
        }
        Ok((low, high))
    }

    /// The size, when earlier values decide it.
    fn known(&self, range: &Range) -> Read<Option<usize>> {
        if range.high.is_some() || range.variable().is_some_and(|variable| self.pending[variable].is_some()) {
            return Ok(None);
        }
        match self.bounds(range)?.0 {
            size if (0..=MAX_VALUES as i128).contains(&size) => Ok(Some(size as usize)),
            size => fail(self.cursor.at, format!("{size} cannot be a size")),
        }
    }

    /// The size of the list that starts here.
    fn size(&mut self, range: &'a Range, layout: Layout) -> Read<Size> {
        let count = match self.known(range)? {
            Some(count) if !self.grammar.json => count,
            _ => self.cursor.count_ahead(layout == Layout::Lines),
        };
        self.sized(range, count, self.cursor.at)
    }

    fn check_size(&mut self, mut range: &'a Range, count: usize, at: usize) -> Read<()> {
        if let Some(variable) = range.variable()
            && let Some(declared) = self.pending[variable].take()
        {
            self.scope.values[variable] = Some(Value::Integer(count as i128));
            self.series_of[variable] = self.new_series(count);
            range = declared;
        }
        self.check_range(range, count as i128, at, "a size of ")?;
        Ok(())
    }

    /// Checks a size that the input shows, and finds the series that it belongs to.
    fn sized(&mut self, range: &'a Range, count: usize, at: usize) -> Read<Size> {
        self.check_size(range, count, at)?;
        let series = match range.high {
            _ if self.outline.is_none() => None,
            Some(_) => self.new_series(count),
            None => match range.low.variables()[..] {
                [variable] => self.series_of[variable],
                _ => None,
            },
        };
        Ok(Size { count, series })
    }

    /// Reads the items of a list, with their brackets and commas or their line ends.
    fn list<T>(&mut self, size: Size, layout: Layout, item: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<(Span, T)>> {
        let outer = (self.scope.index, std::mem::replace(&mut self.looping, size.series));
        let items = self.items(size.count, layout, true, item);
        (self.scope.index, self.looping) = outer;
        let items = items?;
        if size.series.is_some() {
            self.note_list(size, spans(&items));
        }
        Ok(items)
    }

    fn items<T>(
        &mut self,
        count: usize,
        layout: Layout,
        sets_index: bool,
        mut item: impl FnMut(&mut Self) -> Read<T>,
    ) -> Read<Vec<(Span, T)>> {
        let json = self.grammar.json;
        let mut items = Vec::new();
        if json {
            self.cursor.sign('[')?;
        }
        for position in 0..count {
            if json && position > 0 {
                self.cursor.sign(',')?;
            }
            if sets_index {
                self.scope.index = position + 1;
            }
            self.count_value()?;
            let is_line = !json && layout == Layout::Lines;
            let start = if is_line { self.cursor.at } else { self.cursor.after_blanks() };
            let value = item(self)?;
            if is_line {
                self.cursor.end_line()?;
            }
            items.push((start..self.cursor.at.max(start), value));
        }
        if json {
            self.cursor.sign(']')?;
        }
        Ok(items)
    }

    fn new_series(&mut self, len: usize) -> Option<usize> {
        self.add_series(Series { len, ..Series::default() })
    }

    fn add_series(&mut self, series: Series) -> Option<usize> {
        let all = &mut self.outline.as_mut()?.series;
        all.push(series);
        Some(all.len() - 1)
    }

    fn series(&mut self, index: Option<usize>) -> Option<&mut Series> {
        self.outline.as_mut()?.series.get_mut(index?)
    }

    /// Ties a list to its series. A list of `2*n` items has two for each position; one of `n-1` lacks the first.
    fn note_list(&mut self, size: Size, items: Vec<Span>) {
        let Some(series) = self.series(size.series) else { return };
        let (len, count) = (series.len, items.len());
        series.lists.push(if len > 1 && count > len && count.is_multiple_of(len) {
            let items = items.chunks(count / len).map(|chunk| chunk[0].start..chunk[chunk.len() - 1].end).collect();
            List { items, first: 0 }
        } else {
            List { items, first: len as isize - count as isize }
        });
    }
}
