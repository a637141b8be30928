//! Finds which numbers count which lines and words: the cheapest layout that explains every sample.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use crate::inputs::items::Item;

/// The most parts in a layout, and the most lines that the search may look at.
const MAX_PARTS: usize = 16;
const MAX_WORK: usize = 5_000_000;

/// `times` one of the numbers so far, plus `plus`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Count {
    pub number: usize,
    pub times: i128,
    pub plus: i128,
}

/// `Letters` is one word of that length. `Own` has `lead` words, of which number `counter` counts the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Row {
    Fixed(usize),
    Words(Count),
    Letters(Count),
    Own { lead: usize, counter: usize },
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Times {
    Once,
    Counted(Count),
    ToTheEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub times: Times,
    pub row: Row,
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub parts: Vec<Part>,
    /// Where the parts of a test case start, and how many cases there are.
    pub tests: Option<(usize, Times)>,
}

/// How far one sample has been read.
#[derive(Clone)]
struct Position<'a> {
    rest: &'a [Item<'a>],
    /// The words of the fixed lines so far.
    numbers: Vec<Option<i128>>,
}

impl<'a> Position<'a> {
    fn is_finished(&self) -> bool {
        self.rest.iter().all(|line| line.items.is_empty())
    }

    fn count(&self, count: Count) -> Option<usize> {
        usize::try_from((*self.numbers.get(count.number)?)? * count.times + count.plus).ok()
    }

    fn fits(&self, row: Row, words: &[Item]) -> bool {
        match row {
            Row::Fixed(width) => words.len() == width,
            Row::Words(count) => self.count(count) == Some(words.len()),
            Row::Letters(count) => words.len() == 1 && self.count(count) == Some(words[0].length()),
            Row::Own { lead, counter } => {
                words.len() >= lead && words[counter].integer() == Some((words.len() - lead) as i128)
            }
            Row::Free => true,
        }
    }

    /// Passes the lines of `part`, and gives them.
    fn take(&mut self, part: Part) -> Option<&'a [Item<'a>]> {
        let count = match part.times {
            Times::Once => 1,
            Times::Counted(count) => self.count(count)?,
            Times::ToTheEnd => self.rest.iter().rposition(|line| !line.items.is_empty()).map_or(0, |last| last + 1),
        };
        let (lines, rest) = self.rest.split_at_checked(count)?;
        if !lines.iter().all(|line| self.fits(part.row, &line.items)) {
            return None;
        }
        if let (Times::Once, Row::Fixed(_)) = (part.times, part.row) {
            self.numbers.extend(lines[0].items.iter().map(Item::integer));
        }
        self.rest = rest;
        Some(lines)
    }
}

impl Layout {
    /// Reads a whole sample, telling `visit` each part's index and lines.
    pub fn read<'a>(&self, lines: &'a [Item<'a>], mut visit: impl FnMut(usize, &'a [Item<'a>])) -> Option<()> {
        let mut position = Position { rest: lines, numbers: Vec::new() };
        let (first, times) = self.tests.unwrap_or((0, Times::Once));
        for index in 0..first {
            visit(index, position.take(self.parts[index])?);
        }
        let turns = match times {
            Times::Once => Some(1),
            Times::Counted(count) => Some(position.count(count)?),
            Times::ToTheEnd => None,
        };
        let (outer, mut done) = (position.numbers.len(), 0);
        while turns.map_or(!position.is_finished(), |turns| done < turns) {
            let before = position.rest.len();
            position.numbers.truncate(outer);
            for index in first..self.parts.len() {
                visit(index, position.take(self.parts[index])?);
            }
            if position.rest.len() == before {
                return None;
            }
            done += 1;
        }
        if position.is_finished() { Some(()) } else { None }
    }

    /// Whether nothing in the input counts its test cases, or its last lines.
    pub fn runs_to_the_end(&self) -> bool {
        self.tests.map(|(_, times)| times).or(self.parts.last().map(|part| part.times)) == Some(Times::ToTheEnd)
    }

    /// Whether number `number` is the size of something.
    pub fn counts_with(&self, number: usize) -> bool {
        let in_times = |times| matches!(times, Times::Counted(count) if count.number == number);
        let in_row = |row| matches!(row, Row::Words(count) | Row::Letters(count) if count.number == number);
        self.parts.iter().any(|part| in_times(part.times) || in_row(part.row))
            || self.tests.is_some_and(|(_, times)| in_times(times))
    }

    /// A plain count is likelier than a derived one, and a number that counts nothing yet than one that does.
    fn count_cost(&self, count: Count) -> usize {
        usize::from(self.counts_with(count.number)) + usize::from(count.plus != 0) + 4 * usize::from(count.times != 1)
    }

    /// Roughly, how much the part leaves to coincidence.
    fn cost(&self, part: Part) -> usize {
        let row = match (part.row, part.times) {
            (Row::Fixed(width), Times::Once) => 3 * width.min(6),
            (Row::Fixed(width), _) => 1 + width.min(3),
            (Row::Letters(count), _) => self.count_cost(count),
            (Row::Words(count), _) => 1 + self.count_cost(count),
            (Row::Own { lead, .. }, _) => 2 + 2 * lead,
            (Row::Free, Times::Counted(Count { times: 1, plus: 0, .. })) => 12,
            // One more ragged line than a count says is more likely a line with a structure of its own.
            (Row::Free, Times::Counted(_)) => 30,
            (Row::Free, Times::Once) => 17,
            (Row::Free, Times::ToTheEnd) => 70,
        };
        row + match (part.times, part.row) {
            (Times::Once, _) => 0,
            (Times::Counted(count), Row::Words(inner) | Row::Letters(inner)) if inner.number == count.number => {
                2 + self.count_cost(count)
            }
            (Times::Counted(count), _) => 1 + self.count_cost(count),
            (Times::ToTheEnd, _) => 24,
        }
    }
}

/// The line of zeros or the like that ends every sample, as a description writes it.
pub fn closing_line(samples: &[Vec<Item>]) -> Option<String> {
    let last_line = |lines: &Vec<Item>| lines.last()?.items.iter().map(Item::integer).collect::<Option<Vec<_>>>();
    let numbers = samples.iter().map(last_line).all_equal_value().ok()??;
    (!numbers.is_empty() && numbers.iter().all(|number| matches!(number, 0 | -1))).then(|| numbers.iter().join(", "))
}

/// What extends a layout: a part, or the start of the test cases.
#[derive(Clone, Copy)]
pub enum Step {
    Part(Part),
    Tests(Times),
}

pub fn find(samples: &[Vec<Item>]) -> Option<Layout> {
    find_priced(samples, &|_, _, usual| usual)
}

/// Extends the cheapest unfinished layout until one explains every sample. `price` may change a step's usual price.
pub fn find_priced(samples: &[Vec<Item>], price: &dyn Fn(&Layout, Step, usize) -> usize) -> Option<Layout> {
    let starts: Vec<_> = samples.iter().map(|lines| Position { rest: lines, numbers: Vec::new() }).collect();
    // By cost and then by age: each layout, and where it leaves each sample after one test case.
    let mut open = BTreeMap::from([((0, 0), (Layout::default(), starts))]);
    let (mut reached, mut work, mut age) = (HashSet::new(), 0, 0);
    while work < MAX_WORK {
        let ((cost, _), (layout, positions)) = open.pop_first()?;
        let may_be_whole = match layout.tests {
            Some((first, _)) => layout.parts.len() >= first + 2,
            None => positions.iter().all(Position::is_finished),
        };
        if may_be_whole && samples.iter().all(|lines| layout.read(lines, |_, lines| work += lines.len()).is_some()) {
            return Some(layout);
        }
        let Some(probe) = positions.iter().find(|position| !position.is_finished()) else { continue };
        // A costlier way to the same place adds nothing, unless its parts must also fit later test cases.
        let rests: Vec<usize> = positions.iter().map(|position| position.rest.len()).collect();
        let body = layout.tests.map(|(at, times)| (times, layout.parts.len(), layout.parts[at..].last().copied()));
        if layout.parts.len() == MAX_PARTS || !reached.insert((rests, probe.numbers.len(), body)) {
            continue;
        }
        let mut push = |step: Step, usual: usize, longer: Layout, positions| {
            age += 1;
            open.insert((cost + price(&layout, step, usual), age), (longer, positions));
        };
        for part in candidates(probe, &layout) {
            let advanced = positions.iter().map(|position| {
                let mut position = position.clone();
                work += 4;
                work += position.take(part)?.len();
                Some(position)
            });
            let Some(next) = advanced.collect::<Option<Vec<_>>>() else { continue };
            // A part that is empty in every sample explains nothing.
            if next.iter().zip(&positions).any(|(next, before)| next.rest.len() < before.rest.len()) {
                push(
                    Step::Part(part),
                    layout.cost(part),
                    Layout { parts: [&layout.parts[..], &[part]].concat(), ..layout },
                    next,
                );
            }
        }
        if layout.tests.is_none() && layout.parts.len() <= 1 {
            let plain = |number| (Times::Counted(Count { number, times: 1, plus: 0 }), 1);
            for (times, usual) in (0..probe.numbers.len()).map(plain).chain([(Times::ToTheEnd, 12)]) {
                push(
                    Step::Tests(times),
                    usual,
                    Layout { tests: Some((layout.parts.len(), times)), ..layout.clone() },
                    positions.clone(),
                );
            }
        }
    }
    None
}

/// The parts that could come next in one sample.
fn candidates(probe: &Position, layout: &Layout) -> Vec<Part> {
    let is_test_count = |number| matches!(layout.tests, Some((_, Times::Counted(count))) if count.number == number);
    let numbers = (0..probe.numbers.len().min(24)).filter(|&number| !is_test_count(number));
    let counts = numbers.cartesian_product([(1, 0), (1, -1), (1, 1), (2, 0)]);
    let counts: Vec<Count> = counts.map(|(number, (times, plus))| Count { number, times, plus }).collect();
    let words = &probe.rest[0].items;
    let own = [(1, 0), (2, 0), (2, 1)].map(|(lead, counter)| Row::Own { lead, counter });
    let mut rows: Vec<Row> = counts.iter().flat_map(|&count| [Row::Words(count), Row::Letters(count)]).collect();
    rows.extend([Row::Fixed(words.len()), Row::Free].into_iter().chain(own));
    rows.retain(|&row| probe.fits(row, words) && row != Row::Fixed(0));
    // This sample may have none of the lines, as a tree of one vertex has no edges.
    let rows = rows.into_iter().chain([1, 2, 3].map(Row::Fixed)).unique();
    let to_the_end = if layout.tests.is_none() { Some(Times::ToTheEnd) } else { None };
    let times = [Times::Once].into_iter().chain(counts.iter().map(|&count| Times::Counted(count))).chain(to_the_end);
    times.cartesian_product(rows.collect_vec()).map(|(times, row)| Part { times, row }).collect()
}
