//! The shape of a plain-text input: the layout that fits the samples and best agrees with the statement's lines.

use itertools::Itertools;

use super::fact::{Fact, Trait};
use super::hints::{Hint, Hints, Size, query_names};
use super::shape::{Form, Id, Shape, is_binary};
use super::term::Term;
use crate::inputs::guess::layout::{self, Count, Layout, Part, Row, Step, Times};
use crate::inputs::items::{Item, plain_lines};

/// A line with more words than this is a list, unless one of them counts something.
const MAX_FIELDS: usize = 9;
/// A point of price is worth so many of those that break ties.
const TIE: usize = 16;

/// Follows a layout's parts through the statement's hints.
struct Follower<'a> {
    hints: &'a Hints,
    next: usize,
    /// The name of each word of the fixed lines so far.
    numbers: Vec<Option<&'a str>>,
}

impl<'a> Follower<'a> {
    fn new(hints: &'a Hints) -> Follower<'a> {
        Follower { hints, next: 0, numbers: Vec::new() }
    }

    fn is_size(&self, count: Count, size: &Size) -> bool {
        let is_known = self.numbers.contains(&Some(size.name.as_str()));
        let is_named = !is_known || self.numbers.get(count.number) == Some(&Some(size.name.as_str()));
        is_named && (count.times, count.plus) == (size.times, size.plus)
    }

    /// In how many ways, of its height and its row, the part differs from the hint.
    fn differences(&self, part: Part, hint: &Hint) -> usize {
        let is_only_line = self.hints.has_tests && self.numbers.len() == usize::from(self.hints.counts_tests);
        let has_height = match (part.times, &hint.lines) {
            (Times::Counted(count), Some(size)) => self.is_size(count, size),
            // A test case of one line is a row, and is described as a line.
            (Times::Counted(count), None) => is_only_line && (count.times, count.plus) == (1, 0),
            (Times::ToTheEnd, None) => is_only_line && !self.hints.counts_tests,
            (_, lines) => lines.is_none(),
        };
        let has_row = match (part.row, &hint.width) {
            (Row::Letters(_), _) if hint.is_numeric => false,
            (Row::Own { .. }, _) => hint.words.is_none_or(|words| words <= 2) && hint.lists_its_own(),
            (Row::Words(count) | Row::Letters(count), Some(size)) => self.is_size(count, size),
            (Row::Fixed(width), None) => hint.words.is_none_or(|words| words == width),
            (Row::Letters(_), None) => hint.words.is_none_or(|words| words == 1),
            (_, None) => hint.words.is_none() && hint.names.len() <= 1,
            (_, Some(_)) => false,
        };
        usize::from(!has_height) + usize::from(!has_row)
    }

    /// Passes a part. Gives the hint that describes it, with their differences.
    fn pass(&mut self, part: Part) -> Option<(&'a Hint, usize)> {
        let ahead = self.hints.lines.iter().skip(self.next).take(3).enumerate();
        let scored = ahead.map(|(skipped, hint)| (self.differences(part, hint), skipped, hint));
        let best = scored.filter(|&(differences, skipped, _)| differences == 0 || (differences, skipped) == (1, 0));
        let best = best.min_by_key(|&(differences, skipped, _)| (differences, skipped));
        self.next += best.map_or(0, |(_, skipped, _)| skipped + 1);
        if let (Times::Once, Row::Fixed(width)) = (part.times, part.row) {
            let name = |place: usize| Some(best?.2.names.get(place)?.as_str());
            self.numbers.extend((0..width).map(name));
        }
        best.map(|(differences, skipped, hint)| (hint, differences + skipped.min(1)))
    }
}

/// `has_digit_strings` says that a word of digits in the samples may be a string.
fn price(hints: &Hints, has_digit_strings: bool, layout: &Layout, step: Step, usual: usize) -> usize {
    let first_test = usize::from(hints.counts_tests);
    let part = match step {
        Step::Tests(times) if hints.has_tests => {
            return if layout.parts.len() == first_test && (times == Times::ToTheEnd) != hints.counts_tests {
                0
            } else {
                (usual + 4) * TIE
            };
        }
        Step::Tests(_) => return (usual + if hints.lines.is_empty() { 0 } else { 4 }) * TIE,
        Step::Part(part) => part,
    };
    let is_one_line_each =
        hints.has_tests && !hints.counts_tests && layout.parts.is_empty() && part.times == Times::ToTheEnd;
    let usual = if is_one_line_each { usual.saturating_sub(20) } else { usual };
    let mut follower = Follower::new(hints);
    layout.parts.iter().for_each(|&earlier| _ = follower.pass(earlier));
    let is_outside_tests = hints.has_tests && layout.tests.is_none();
    let lacks_tests = is_outside_tests && layout.parts.len() + usize::from(part.times == Times::Once) > first_test;
    let is_doubtful = match part.row {
        Row::Letters(_) => !has_digit_strings,
        Row::Words(count) => count.plus != 0 && part.times != Times::Once,
        _ => false,
    };
    let as_many = |hint: &Hint| part.row == Row::Fixed(hint.names.len());
    let price = match follower.pass(part) {
        // What the statement spells out is nearly free, and the usual price only breaks ties.
        Some((hint, 0)) if hint.is_definite() || as_many(hint) => return usize::from(lacks_tests) * 12 * TIE + usual,
        Some((_, 0)) => usual / 2 + usize::from(is_doubtful) * 4,
        Some(_) => usual + 3,
        None => usual + usize::from(is_doubtful) * 6 + if hints.lines.is_empty() { 0 } else { 5 },
    };
    (usize::from(lacks_tests) * 12 + price) * TIE
}

/// Gives the shape, and for each of its lines the text that describes it.
pub fn shape<'a>(samples: &[&str], hints: &'a Hints) -> Option<(Shape, Vec<&'a str>)> {
    let mut whole: Vec<Vec<Item>> = samples.iter().map(|text| plain_lines(text.trim_ascii_end())).collect();
    let is_number = |word: &Item| word.integer().is_some() && !word.text.is_some_and(is_binary);
    // Three samples do not all have as many digits as a count says by chance.
    let has_digit_strings = whole.len() > 2 || !whole.iter().flatten().flat_map(|line| &line.items).all(is_number);
    let find = |samples: &[Vec<Item>]| {
        layout::find_priced(samples, &|layout, step, usual| price(hints, has_digit_strings, layout, step, usual))
    };
    let closing =
        layout::closing_line(&whole).filter(|_| hints.has_closing || hints.has_tests || hints.lines.is_empty());
    let bodies: Vec<Vec<Item>> = whole.iter().map(|lines| lines[..lines.len().saturating_sub(1)].to_vec()).collect();
    let closed = closing.and_then(|closing| Some((closing, find(&bodies).filter(Layout::runs_to_the_end)?)));
    // A last list with no items has an empty line, which a sample may have lost.
    whole.iter_mut().for_each(|lines| lines.push(Item::list(Vec::new())));
    let (layout, closing, samples) = match closed {
        Some((closing, layout)) if hints.has_closing || bodies.iter().all(|body| body.len() > 1) => {
            (layout, Some(closing), &bodies)
        }
        _ => (find(&whole)?, None, &whole),
    };
    let (mut blocks, mut turns) = (vec![Vec::new(); layout.parts.len()], Vec::new());
    for lines in samples {
        layout.read(lines, |part, lines| blocks[part].push(Item::list(lines.to_vec())))?;
        turns.push(blocks.last()?.len() as i128 - turns.iter().sum::<i128>());
    }
    let mut builder = Builder { shape: Shape { closing, ..Shape::default() }, numbers: Vec::new(), text: &hints.text };
    let (mut follower, mut texts) = (Follower::new(hints), Vec::new());
    for (index, (&part, blocks)) in layout.parts.iter().zip(&blocks).enumerate() {
        if let Some((_, times)) = layout.tests.filter(|(first, _)| *first == index) {
            let count = builder.shape.add(Form::Length, None);
            builder.shape.slots[count].numbers = [&turns[..], &[5]].concat();
            builder.shape.tests = Some((index, count));
            builder.count_by(count, times);
        }
        let hint = follower.pass(part).map(|(hint, _)| hint);
        let line = builder.part(part, &blocks.iter().collect_vec(), hint.map_or(&[], |hint| &hint.names), &layout);
        builder.shape.lines.push(line);
        texts.push(hint.map_or("", |hint| &hint.text));
    }
    Some((builder.shape, texts))
}

struct Builder<'a> {
    shape: Shape,
    /// The section on the input.
    text: &'a str,
    /// The slot of each word of the fixed lines so far.
    numbers: Vec<Id>,
}

fn column<'a, 'b>(rows: &[&'a Item<'b>], place: usize) -> Vec<&'a Item<'b>> {
    rows.iter().filter_map(|row| row.items.get(place)).collect()
}

fn children<'a, 'b>(lists: &[&'a Item<'b>]) -> Vec<&'a Item<'b>> {
    lists.iter().flat_map(|list| &list.items).collect()
}

impl Builder<'_> {
    fn tie(&mut self, length: Id, count: Count) {
        let number = Term::Slot(self.numbers[count.number]);
        let scaled = if count.times == 1 { number } else { Term::Number(count.times).with("*", number) };
        self.shape.facts.push(Fact::Equal(Term::Slot(length), scaled.plus(count.plus)));
    }

    fn count_by(&mut self, length: Id, times: Times) {
        if let Times::Counted(count) = times {
            self.tie(length, count);
        }
    }

    /// Gives the outermost slots of the part's line.
    fn part(&mut self, part: Part, blocks: &[&Item], names: &[String], layout: &Layout) -> Vec<Id> {
        let rows = children(blocks);
        if part.times != Times::Once {
            let list = self.shape.add_sized(Form::List, None, blocks);
            self.shape.slots[list].is_column = true;
            if part.times == Times::ToTheEnd && layout.parts.len() == 1 {
                self.shape.slots[Shape::length_of(list)].numbers.extend([1, 5]);
            }
            self.count_by(Shape::length_of(list), part.times);
            let row = self.row(part.row, Some(list), &rows, names);
            if let Some(name) = names.first().filter(|_| !matches!(self.shape[row].form, Form::Record | Form::Choice)) {
                self.shape.slots[list].name = name.clone();
                self.shape.call(row, name, false);
            }
            return vec![list];
        }
        let first = self.numbers.len();
        match part.row {
            Row::Fixed(width)
                if !is_list(width, names, &rows) || (first..first + width).any(|own| layout.counts_with(own)) =>
            {
                let fields = self.fields(width, None, &rows, names);
                self.numbers.extend(&fields);
                fields
            }
            row => {
                let id = self.row(row, None, &rows, names);
                if self.shape[id].form != Form::Record {
                    names.first().into_iter().for_each(|name| self.shape.call(id, name, false));
                }
                if let Row::Fixed(width) = row {
                    self.numbers.resize(first + width, id);
                }
                vec![id]
            }
        }
    }

    fn fields(&mut self, width: usize, record: Option<Id>, rows: &[&Item], names: &[String]) -> Vec<Id> {
        let field = |place: usize| {
            let id = self.shape.add_word(None, record, &column(rows, place));
            names
                .get(place)
                .filter(|name| !name.is_empty())
                .into_iter()
                .for_each(|name| self.shape.call(id, name, record.is_some()));
            id
        };
        (0..width).map(field).collect()
    }

    fn list(&mut self, parent: Option<Id>, rows: &[&Item]) -> Id {
        let list = self.shape.add_sized(Form::List, parent, rows);
        self.shape.add_word(None, Some(list), &children(rows));
        list
    }

    fn row(&mut self, row: Row, parent: Option<Id>, rows: &[&Item], names: &[String]) -> Id {
        match row {
            Row::Fixed(1) => self.shape.add_word(None, parent, &children(rows)),
            Row::Fixed(width) if !is_list(width, names, rows) => {
                let record = self.shape.add(Form::Record, parent);
                self.fields(width, Some(record), rows, names);
                record
            }
            Row::Fixed(width) => {
                let list = self.list(parent, rows);
                self.shape.facts.push(Fact::Equal(Term::Slot(Shape::length_of(list)), Term::Number(width as i128)));
                list
            }
            Row::Words(count) | Row::Letters(count) => {
                let id = match row {
                    Row::Words(_) => self.list(parent, rows),
                    _ => self.shape.add_word(Some(Form::Text), parent, &children(rows)),
                };
                self.tie(Shape::length_of(id), count);
                id
            }
            Row::Own { lead, counter } => {
                let record = self.shape.add(Form::Record, parent);
                let fields = self.fields(lead, Some(record), rows, names);
                let tails = rows.iter().map(|row| Item::list(row.items[lead..].to_vec())).collect_vec();
                let list = self.list(Some(record), &tails.iter().collect_vec());
                names.get(lead).into_iter().for_each(|name| self.shape.call(list, name, true));
                self.shape.facts.push(Fact::Equal(Term::Slot(Shape::length_of(list)), Term::Slot(fields[counter])));
                record
            }
            Row::Free => self.kinds(parent, rows).unwrap_or_else(|| self.list(parent, rows)),
        }
    }

    /// Rows whose first word says how many follow, as queries of several kinds do.
    fn kinds(&mut self, parent: Option<Id>, rows: &[&Item]) -> Option<Id> {
        let kinds = rows.iter().copied().into_group_map_by(|row| row.items.first().and_then(|first| first.text));
        let is_kind = |(word, rows): (&Option<&str>, &Vec<&Item>)| {
            word.is_some_and(|word| word.parse().map_or(true, |number: i128| (0..=9).contains(&number)))
                && rows.iter().map(|row| row.length()).all_equal()
        };
        if parent.is_none() || kinds.len() > 6 || rows.len() <= kinds.len() || !kinds.iter().all(is_kind) {
            return None;
        }
        let choice = self.shape.add(Form::Choice, parent);
        for (word, rows) in kinds.into_iter().sorted_by_key(|(word, _)| *word) {
            let record = self.shape.add(Form::Record, Some(choice));
            let names = query_names(self.text, word?, rows[0].length());
            let fields = self.fields(rows[0].length(), Some(record), &rows, &names);
            self.shape.facts.push(Fact::Has(fields[0], Trait::OneOf(vec![word?.to_owned()])));
        }
        Some(choice)
    }
}

/// Whether a row of `width` words is a list of that length, and not so many fields.
fn is_list(width: usize, names: &[String], rows: &[&Item]) -> bool {
    let is_alike = children(rows).iter().map(|word| word.integer().is_some()).all_equal();
    width > MAX_FIELDS || (width > 2 && names.len() == 1 && is_alike)
}
