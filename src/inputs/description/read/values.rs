//! Reads each kind of value.

use std::collections::HashSet;

use super::{Layout, Reader, Size};
use crate::inputs::description::cursor::{Cursor, Flaw, Read, flaw};
use crate::inputs::description::edges::broken_rule;
use crate::inputs::description::outline::{Edges, Label, Letter, List, Number, Span, plain_number};
use crate::inputs::description::syntax::{Cells, Extent, Graph, Grid, Kind, Node, Order, Range};
use crate::inputs::description::value::{Value, in_order, show_decimal, tree_of};
use crate::model::text::clip;

fn list_of(items: Vec<(Span, Value)>) -> Value {
    Value::List(items.into_iter().map(|(_, value)| value).collect())
}

impl<'a> Reader<'a> {
    pub(super) fn value(&mut self, node: &'a Node) -> Read<Value> {
        let start = Cursor::skip_blanks(&mut { self.cursor });
        match &node.kind {
            Kind::Integer(range) => self.integer(range),
            Kind::Decimal { low, high, places } => self.decimal((*low, *high), *places, node.id),
            Kind::Word(word) => match self.cursor.letters(None)?.iter().map(|(_, letter)| *letter).eq(word.chars()) {
                true => Ok(Value::Text(word.clone())),
                false => self.cursor.expected(start, &format!("`{word}`")),
            },
            Kind::Bool => {
                const TRUTHS: [&str; 2] = ["false", "true"];
                let (span, word) = self.cursor.word();
                let Some(rank) = TRUTHS.iter().position(|truth| *truth == word) else {
                    return self.cursor.expected(start, "`true` or `false`");
                };
                self.note_letter(span, rank, node.id, || TRUTHS.map(str::to_owned).to_vec());
                Ok(Value::Keyword(TRUTHS[rank]))
            }
            Kind::Text { len, alphabet } => {
                let letters = self.string(len, alphabet)?;
                let size = self.settle(len, letters.len(), start)?;
                self.check_letters(&letters, alphabet, &[], Cells::Joined, node.id)?;
                self.note_list(size, letters.iter().map(|(span, _)| span.clone()).collect());
                Ok(Value::Text(letters.into_iter().map(|(_, letter)| letter).collect()))
            }
            Kind::Array { len, item, order } => {
                let layout = if item.extent() == Extent::Word { Layout::Row } else { Layout::Lines };
                let size = self.size(len, layout)?;
                let items = self.list(size, layout, |reader| reader.value(item))?;
                self.check_order(items.iter(), *order).map(|()| list_of(items))
            }
            Kind::Matrix { rows, columns, item } => {
                let (height, mut width) = (self.size(rows, Layout::Lines)?, None);
                let rows = self.list(height, Layout::Lines, |reader| {
                    let size = width.map_or_else(|| reader.size(columns, Layout::Row), Ok)?;
                    reader.list(*width.insert(size), Layout::Row, |reader| reader.value(item)).map(list_of)
                });
                rows.map(list_of)
            }
            Kind::Grid(grid) => self.grid(grid, node.id),
            Kind::Permutation { len, from } => self.permutation(len, *from),
            Kind::Graph(graph) => self.graph(graph),
            Kind::BinaryTree { len, item, order } => self.binary_tree(len, item, *order),
            Kind::Tuple(fields) => {
                let mut rest = fields.iter();
                let next = |reader: &mut Self| rest.next().map(|field| reader.field(field)).transpose();
                let items = self.items(fields.len(), Layout::Row, false, next)?;
                Ok(Value::List(items.into_iter().filter_map(|(_, value)| value).collect()))
            }
            Kind::Choice(options) => self.choice(options, node.id),
        }
    }

    /// Reads a value that decides a size, so that a number is not offered for simplifying by itself.
    pub(super) fn count(&mut self, node: &'a Node) -> Read<Value> {
        let Kind::Integer(range) = &node.kind else { return self.value(node) };
        let (span, number) = self.whole()?;
        self.check_range(range, number, span.start, "").map(|_| Value::Integer(number))
    }

    fn whole(&mut self) -> Read<(Span, i128)> {
        let (span, word) = self.cursor.word();
        match plain_number(word) {
            Some((number, 0)) => Ok((span, number)),
            _ => self.cursor.expected(span.start, "an integer"),
        }
    }

    fn integer(&mut self, range: &Range) -> Read<Value> {
        let (span, value) = self.whole()?;
        let (low, high) = self.check_range(range, value, span.start, "")?;
        if self.outline.is_some() {
            let top = range.top();
            let named = top.variables().into_iter().find_map(|variable| self.series_of[variable]);
            let series = if top.uses_index() { self.looping } else { named };
            if let Some(series) = self.series(series) {
                let from = i128::from(low > 0 && (top.uses_index() || high + 1 != series.len as i128));
                let position = usize::try_from(value - from).ok().filter(|&position| position <= series.len);
                series.labels.extend(position.map(|position| Label { span: span.clone(), position, from }));
            }
            self.note_number(Number { span, value, low, high, places: 0, role: range.id });
        }
        Ok(Value::Integer(value))
    }

    fn decimal(&mut self, (low, high): (i128, i128), places: u32, role: usize) -> Read<Value> {
        let (span, word) = self.cursor.word();
        let short = if word.contains('.') { word.trim_end_matches('0').trim_end_matches('.') } else { word };
        let scaled = |(units, own): (i128, u32)| units.checked_mul(10i128.pow(places.checked_sub(own)?));
        let Some(value) = plain_number(if short == "-0" { "0" } else { short }).and_then(scaled) else {
            return self.cursor.expected(span.start, &format!("a number with at most {places} decimal places"));
        };
        self.demand((low..=high).contains(&value), span.start, || {
            format!("{word} is outside {}..{}", show_decimal(low, places), show_decimal(high, places))
        })?;
        self.note_number(Number { span, value, low, high, places, role });
        Ok(Value::Decimal(value, places))
    }

    fn note_number(&mut self, number: Number) {
        if let Some(outline) = &mut self.outline {
            outline.numbers.push(number);
        }
    }

    fn note_letter(&mut self, span: Span, rank: usize, id: usize, spellings: impl FnOnce() -> Vec<String>) {
        if let Some(outline) = &mut self.outline {
            let alphabet = *self.alphabets.entry(id).or_insert_with(|| outline.alphabet(spellings()));
            outline.letters.push(Letter { span, alphabet, rank });
        }
    }

    fn string(&mut self, len: &Range, alphabet: &[char]) -> Read<Vec<(Span, char)>> {
        let spaced = if alphabet.contains(&' ') { Some(self.known(len)?.unwrap_or(usize::MAX)) } else { None };
        self.cursor.letters(spaced)
    }

    fn check_letters(
        &mut self,
        letters: &[(Span, char)],
        alphabet: &[char],
        also: &[char],
        cells: Cells,
        id: usize,
    ) -> Read<()> {
        let is_escaped = self.grammar.json && cells != Cells::Digits;
        let spell = |letter: &char| match Value::Text(letter.to_string()).spelled(is_escaped) {
            quoted if is_escaped => quoted[1..quoted.len() - 1].to_owned(),
            plain => plain,
        };
        for (span, letter) in letters {
            match alphabet.iter().position(|allowed| allowed == letter) {
                Some(rank) => self.note_letter(span.clone(), rank, id, || alphabet.iter().map(spell).collect()),
                None => self.demand(also.contains(letter), span.start, || {
                    let allowed: String = alphabet.iter().chain(also).collect();
                    format!("`{}` is not one of `{}`", letter.escape_debug(), clip(&allowed, 64))
                })?,
            }
        }
        Ok(())
    }

    fn check_order<'v>(&self, items: impl Iterator<Item = &'v (Span, Value)>, order: Order) -> Read<()> {
        let (mut seen, mut previous) = (HashSet::new(), None);
        for (span, value) in items.take_while(|_| self.is_strict && (order.distinct || order.sorted)) {
            let shown = || clip(&value.spelled(self.grammar.json), 24);
            self.demand(!order.distinct || seen.insert(value), span.start, || format!("{} is there twice", shown()))?;
            self.demand(!order.sorted || previous <= Some(value), span.start, || {
                format!("{} is out of order", shown())
            })?;
            previous = Some(value);
        }
        Ok(())
    }

    fn grid(&mut self, grid: &'a Grid, id: usize) -> Read<Value> {
        let (start, height, mut width) = (self.cursor.at, self.size(&grid.rows, Layout::Lines)?, None::<Size>);
        let mut missing = grid.once.clone();
        let rows = self.list(height, Layout::Lines, |reader| {
            let (start, mut letters) = (reader.cursor.at, Vec::new());
            let cells = match grid.cells {
                Cells::Joined => {
                    letters = reader.string(&grid.columns, &grid.alphabet)?;
                    letters.iter().map(|(span, _)| span.clone()).collect()
                }
                _ => {
                    let cell = |reader: &mut Self| reader.cell(grid.cells).map(|cell| letters.push(cell));
                    let cells = reader.items(reader.cursor.count_ahead(false), Layout::Row, false, cell)?;
                    cells.into_iter().map(|(span, ())| span).collect()
                }
            };
            let size = width.map_or_else(|| reader.settle(&grid.columns, letters.len(), start), Ok)?;
            if width.insert(size).count != letters.len() {
                return flaw(start, format!("this row has {} cells, and the first has {}", letters.len(), size.count));
            }
            reader.note_list(size, cells);
            reader.check_letters(&letters, &grid.alphabet, &grid.once, grid.cells, id)?;
            for (span, letter) in letters.iter().filter(|(_, letter)| grid.once.contains(letter)) {
                reader.outline.iter_mut().for_each(|outline| outline.marks.push(span.clone()));
                let found = missing.iter().position(|wanted| wanted == letter).map(|place| missing.remove(place));
                reader.demand(found.is_some(), span.start, || format!("this is one `{letter}` too many"))?;
            }
            Ok(grid.cells.row(letters.into_iter().map(|(_, letter)| letter)))
        })?;
        self.demand(missing.is_empty(), start, || format!("the grid lacks a `{}`", missing[0]))?;
        Ok(list_of(rows))
    }

    fn cell(&mut self, cells: Cells) -> Read<(Span, char)> {
        let start = self.cursor.skip_blanks();
        let letters = match cells {
            Cells::Digits => {
                let (span, word) = self.cursor.word();
                word.chars().map(|digit| (span.clone(), digit)).collect()
            }
            _ => self.cursor.letters(None)?,
        };
        <[_; 1]>::try_from(letters).map(|[cell]| cell).or_else(|_| self.cursor.expected(start, "a cell of one letter"))
    }

    /// Reads a number that names one of `count` positions.
    fn label(&mut self, count: usize, from: i128, role: usize) -> Read<Label> {
        let ((span, value), high) = (self.whole()?, count as i128 - 1 + from);
        if !(from..=high).contains(&value) {
            return flaw(span.start, format!("{value} is outside {from}..{high}"));
        }
        self.note_number(Number { span: span.clone(), value, low: from, high, places: 0, role });
        Ok(Label { span, position: (value - from) as usize, from })
    }

    fn permutation(&mut self, len: &'a Range, from: i128) -> Read<Value> {
        let size = self.size(len, Layout::Row)?;
        let numbers = self.outline.as_ref().map_or(0, |outline| outline.numbers.len());
        let labels = self.list(size, Layout::Row, |reader| reader.label(size.count, from, len.id))?;
        // No one of its numbers can change by itself.
        self.outline.iter_mut().for_each(|outline| outline.numbers.truncate(numbers));
        let value = |label: &Label| Value::Integer(label.position as i128 + from);
        let items: Vec<_> = labels.iter().map(|(span, label)| (span.clone(), value(label))).collect();
        self.check_order(items.iter(), Order { distinct: true, sorted: false })?;
        if let Some(series) = self.series(size.series).filter(|series| series.len == size.count) {
            series.permutations.push(labels.into_iter().map(|(_, label)| label).collect());
        }
        Ok(list_of(items))
    }

    fn graph(&mut self, graph: &'a Graph) -> Read<Value> {
        let start = self.cursor.at;
        let count = self.known(&graph.vertices)?.unwrap_or_else(|| self.cursor.count_ahead(true) + 1);
        let vertices = self.settle(&graph.vertices, count, start)?;
        let size = match &graph.edges {
            Some(edges) => self.size(edges, Layout::Lines)?,
            None if count == 0 => return flaw(start, "a tree has at least one vertex"),
            None => Size { count: count - 1, series: None },
        };
        let mut ends: Vec<Label> = Vec::new();
        let rows = self.list(size, Layout::Lines, |reader| {
            let done = ends.len();
            let part = |reader: &mut Self| match &graph.weight {
                Some(weight) if ends.len() == done + 2 => reader.value(weight),
                _ => reader.label(count, graph.from, graph.vertices.id).map(|label| {
                    let value = Value::Integer(label.position as i128 + label.from);
                    ends.push(label);
                    value
                }),
            };
            reader.items(2 + usize::from(graph.weight.is_some()), Layout::Row, false, part).map(list_of)
        })?;
        let ends = ends.as_chunks::<2>().0;
        if self.is_strict {
            let edges: Vec<_> = ends.iter().map(|[from, to]| [from.position, to.position]).collect();
            if let Some((edge, reason)) = broken_rule(count, &edges, graph.rules) {
                return flaw(edge.map_or(start, |edge| rows[edge].0.start), reason);
            }
        }
        if let Some(series) = self.series(vertices.series).filter(|series| series.len == count) {
            let list = List { items: rows.iter().map(|(span, _)| span.clone()).collect(), first: 0 };
            let own = size.series.filter(|_| size.series != vertices.series);
            series.graphs.push(Edges { series: own, list, ends: ends.to_vec() });
        }
        Ok(list_of(rows))
    }

    fn binary_tree(&mut self, len: &'a Range, item: &'a Node, order: Order) -> Read<Value> {
        let (start, count) = (self.cursor.skip_blanks(), self.cursor.count_ahead(false));
        let mut ahead = self.cursor;
        let line = ahead.sign('[').map(|()| ahead.rest().split([']', '\n']).next().unwrap_or(""))?;
        self.check_size(
            len,
            count.saturating_sub(line.split(',').filter(|entry| entry.trim() == "null").count()),
            start,
        )?;
        let entries = self.items(count, Layout::Row, false, |reader| {
            let mut ahead = reader.cursor;
            if ahead.word().1 != "null" {
                return reader.value(item);
            }
            reader.cursor = ahead;
            Ok(Value::Keyword("null"))
        })?;
        let Some(nodes) = tree_of(entries.iter().map(|entry| (entry.1 != Value::Keyword("null")).then_some(entry)))
        else {
            return flaw(start, "a node of this tree has no parent");
        };
        self.check_order(in_order(&nodes).into_iter().map(|node| nodes[node].value), order)?;
        if let Some(outline) = &mut self.outline {
            outline.trees.push((start..self.cursor.at, entries.iter().map(|(span, _)| span.clone()).collect()));
        }
        Ok(Value::List(nodes.into_iter().map(|node| node.value.1.clone()).collect()))
    }

    /// Takes the option that reads furthest. An outline falls back on options whose layout alone fits.
    fn choice(&mut self, options: &'a [Node], id: usize) -> Read<Value> {
        let (cursor, name, is_strict, values) = (self.cursor, self.name, self.is_strict, self.values);
        let (outline, totals) = (self.outline.take(), self.totals.clone());
        let mut best: Result<(usize, usize, Value, _), Flaw> = flaw(0, "");
        for strictness in [true, false].into_iter().take(if is_strict { 1 } else { 2 }) {
            if best.is_ok() {
                break;
            }
            self.is_strict = strictness;
            for (index, option) in options.iter().enumerate() {
                (self.cursor, self.name, self.totals, self.values) = (cursor, name, totals.clone(), values);
                match (self.value(option), &best) {
                    (Ok(_), Ok((end, ..))) if *end >= self.cursor.at => {}
                    (Ok(value), _) => best = Ok((self.cursor.at, index, value, self.totals.clone())),
                    (Err(flaw), Err(furthest)) if flaw.at >= furthest.at => best = Err(flaw),
                    (Err(_), _) => {}
                }
            }
        }
        (self.cursor, self.name, self.is_strict, self.outline) = (cursor, name, is_strict, outline);
        let start = Cursor::skip_blanks(&mut { cursor });
        let (end, index, value, totals_after) = best.or_else(|flaw| match flaw.at <= start {
            true => cursor.expected(start, "one of the choices"),
            false => Err(flaw),
        })?;
        if self.outline.is_none() {
            (self.cursor.at, self.totals) = (end, totals_after);
            return Ok(value);
        }
        let json = self.grammar.json;
        let spelled = |option: &Node| match &option.kind {
            Kind::Word(word) => Some(Value::Text(word.clone()).spelled(json)),
            _ => None,
        };
        if let Some(words) = options.iter().map(spelled).collect::<Option<Vec<_>>>() {
            self.note_letter(start..end, index, id, || words);
        }
        self.value(&options[index])
    }
}
