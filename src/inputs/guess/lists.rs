//! Describes the lists seen in one place of many inputs: arrays, tables, grids, graphs and trees.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::columns::{SHORT, alphabet, are_lists, children, column_at, free_length, lengths, quote};
use super::{Guesser, Seen};
use crate::inputs::description::{Rules, in_order, tree_of};
use crate::inputs::items::Item;

fn common_length(column: &[Seen]) -> Option<usize> {
    lengths(column).into_iter().all_equal_value().ok()
}

/// The options that hold for every one of these lists of numbers.
fn order(lists: &[Vec<i128>]) -> String {
    let has_enough = lists.iter().filter(|list| list.len() > 1).map(Vec::len).sum::<usize>() >= 8;
    let is_distinct = has_enough && lists.iter().all(|list| list.iter().all_unique());
    options(&[("distinct", is_distinct), ("sorted", has_enough && lists.iter().all(|list| list.is_sorted()))])
}

/// The names of the options that hold, each after a comma.
fn options(options: &[(&str, bool)]) -> String {
    options.iter().filter(|(_, holds)| *holds).map(|(name, _)| format!(", {name}")).collect()
}

impl Guesser {
    /// Describes JSON lists.
    pub fn lists(&mut self, lists: &[Seen], is_alone: bool) -> Option<String> {
        let items = children(lists);
        if items.iter().any(|(item, _)| item.is_null()) {
            return self.binary_tree(lists);
        }
        let length = self.length(lists);
        let is_even = |&list: &Seen| common_length(&children(&[list])).is_some() || list.0.items.is_empty();
        let is_rectangle = is_alone && !items.is_empty() && lists.iter().all(is_even);
        let is_narrow = common_length(&items).is_some_and(|width| width <= SHORT);
        let firsts = column_at(lists, 0);
        if items.iter().all(|(item, _)| !item.is_list()) {
            let is_text = items.iter().all(|(item, _)| item.is_string);
            if !(is_text && is_rectangle && !is_narrow && lists.iter().any(|(list, _)| list.length() > 2)) {
                return self.array(lists, &length);
            }
            let (name, width) = (self.new_name(), free_length(&lengths(&firsts), 0));
            self.lines.push(format!("let {name}: {width}"));
            return Some(format!("array({length}, {})", self.string(&items, &name)?));
        }
        let cells = children(&items);
        let is_grid = cells.iter().all(|(cell, _)| cell.is_string && cell.length() == 1);
        if !is_rectangle || (is_narrow && !is_grid) {
            return self.table(lists, &length);
        }
        let (mut height, mut width) = (length, self.length(&firsts));
        let is_square = |(list, _): &Seen| list.items.iter().all(|row| row.length() == list.length());
        if height == width && height.contains("..") && lists.iter().all(is_square) {
            width = self.new_name();
            self.lines.push(format!("let {width}: {height}"));
            height = width.clone();
        }
        if is_grid {
            return self.grid(lists, &height, &width);
        }
        Some(format!("matrix({height}, {width}, {})", self.value(&cells, false)?))
    }

    /// Describes lists of numbers or strings.
    pub fn array(&mut self, lists: &[Seen], length: &str) -> Option<String> {
        let items = children(lists);
        if self.numbers(&items).is_none() {
            return Some(format!("array({length}, {})", self.value(&items, false)?));
        }
        let integers = |(list, _): &Seen| list.items.iter().filter_map(Item::integer).collect();
        let numbers: Vec<Vec<i128>> = lists.iter().map(integers).collect();
        let options = order(&numbers);
        let is_permutation = |from, list: &[i128]| list.iter().all(|n| (from..from + list.len() as i128).contains(n));
        let is_parents = |from, list: &[i128]| (from..).zip(list).all(|(place, item)| (from..=place).contains(item));
        let is_varied = numbers.iter().flatten().any(|&item| item > 3);
        for from in [1, 0] {
            if options == ", distinct" && numbers.iter().all(|list| is_permutation(from, list)) {
                return Some(format!("permutation({length}, from={from})"));
            }
        }
        for (from, range) in [(1, "1..index"), (0, "0..index-1")] {
            if length.ends_with("-1") && is_varied && numbers.iter().all(|list| is_parents(from, list)) {
                return Some(format!("array({length}, {range})"));
            }
        }
        Some(format!("array({length}, {}{options})", self.value(&items, false)?))
    }

    /// Describes grids, whose rows hold their letters at any depth.
    pub fn grid(&self, grids: &[Seen], height: &str, width: &str) -> Option<String> {
        let mut tallies = Vec::new();
        for grid in grids {
            let cells: Option<String> = children(&children(&[*grid])).iter().map(|(cell, _)| cell.text).collect();
            tallies.push(cells?.chars().counts());
        }
        let is_once = |letter: &char| tallies.iter().all(|tally| tally.get(letter) == Some(&1));
        let (once, others): (Vec<char>, _) = tallies.iter().flat_map(|tally| tally.keys().copied()).partition(is_once);
        let once = if once.is_empty() { String::new() } else { format!(", once={}", alphabet(once)) };
        Some(format!("grid({height}, {width}, {}{once})", alphabet(others)))
    }

    /// Describes lists of rows: edges, records, or queries of several kinds.
    pub fn table<'a>(&mut self, tables: &[Seen<'a>], height: &str) -> Option<String> {
        let rows = children(tables);
        if !are_lists(&rows) {
            return None;
        }
        let width = common_length(&rows);
        if matches!(width, Some(2 | 3))
            && let Some(graph) = self.graph(tables, height)
        {
            return Some(graph);
        }
        let kinds = rows.iter().copied().into_group_map_by(|(row, _)| row.items.first().and_then(|first| first.text));
        let kinds = BTreeMap::from_iter(kinds);
        let is_kind = |(word, rows): (&Option<&str>, &Vec<Seen>)| {
            word.is_some_and(|word| word.parse().map_or(true, |number: i128| (0..=6).contains(&number)))
                && common_length(rows).is_some()
        };
        let has_kinds = !self.json && kinds.len() <= 6 && kinds.iter().all(is_kind);
        let item = match width {
            Some(1) => self.tuple(&rows, None)?,
            _ if has_kinds && (width.is_none() || (kinds.len() <= 3 && rows.len() >= 40)) && !rows.is_empty() => {
                let options = kinds.iter().map(|(word, rows)| self.tuple(rows, *word));
                options.collect::<Option<Vec<_>>>()?.join(" | ")
            }
            Some(1..=9) => self.tuple(&rows, None)?,
            Some(width) => self.array(&rows, &width.to_string())?,
            None => self.array(&rows, &free_length(&lengths(&rows), 0))?,
        };
        let words = |row: &Item<'a>| row.items.iter().map(|word| word.text).collect_vec();
        let is_distinct = rows.len() >= 8 && tables.iter().all(|(table, _)| table.items.iter().map(words).all_unique());
        Some(format!("array({height}, {item}{})", options(&[("distinct", is_distinct)])))
    }

    /// Describes rows of one width, place by place. `kind` is the word that all start with.
    fn tuple(&mut self, rows: &[Seen], kind: Option<&str>) -> Option<String> {
        let literal = |word: &str| if word.parse::<u8>().is_ok() { word.to_owned() } else { quote(word) };
        let mut fields: Vec<String> = kind.map(literal).into_iter().collect();
        let mut previous: Option<(String, Vec<i128>)> = None;
        for place in fields.len()..rows.first()?.0.length() {
            let column = column_at(rows, place);
            let (name, numbers) = (self.new_name(), self.numbers(&column));
            let value = match (&numbers, &previous) {
                (Some(numbers), Some((earlier, before))) if rows.len() >= 8 => {
                    let gap = numbers.iter().zip(before).map(|(number, before)| number - before).min();
                    let after = gap.filter(|&gap| gap >= 0).map(|gap| format!("{earlier}+{}", gap.min(1)));
                    self.integer(&column, numbers, false, after)?
                }
                _ => self.value(&column, false)?,
            };
            fields.push(format!("{name}: {value}"));
            previous = numbers.map(|numbers| (name, numbers));
        }
        Some(format!("[{}]", fields.join(", ")))
    }

    fn graph(&mut self, tables: &[Seen], height: &str) -> Option<String> {
        let below = |number: i128, limit: usize| usize::try_from(number).ok().filter(|&number| number < limit);
        let edges_from = |(index, from): (usize, i128)| {
            let graph = |&(table, case): &Seen| {
                let vertices = below(self.at(&self.known[index], case)?, (1 << 22) + 1)?;
                let end = |item: &Item| below(item.integer()? - from, vertices);
                let edges = table.items.iter().map(|row| Some([end(&row.items[0])?, end(&row.items[1])?]));
                Some((vertices, edges.collect::<Option<Vec<_>>>()?))
            };
            let graphs: Vec<_> = tables.iter().map(graph).collect::<Option<_>>()?;
            let reaches = graphs.iter().any(|(vertices, edges)| edges.iter().flatten().any(|end| end + 1 == *vertices));
            if reaches && self.known[index].expression != height { Some((index, from, graphs)) } else { None }
        };
        let (index, from, graphs) = (0..self.known.len()).cartesian_product([1, 0]).find_map(edges_from)?;
        let keeps = |rules: Rules| graphs.iter().all(|(vertices, edges)| rules.broken(*vertices, edges).is_none());
        let any = Rules { loops: true, multi: true, ..Rules::default() };
        let (connected, loops) = (keeps(Rules { connected: true, ..any }), !keeps(Rules { loops: false, ..any }));
        // Pairs that are always in order are more likely ranges than edges.
        if (loops || !connected) && graphs.iter().all(|(_, edges)| edges.iter().all(|[from, to]| from <= to)) {
            return None;
        }
        let is_tree = connected && graphs.iter().all(|(vertices, edges)| edges.len() + 1 == *vertices);
        let multi = !keeps(Rules { multi: false, directed: true, ..any });
        let has_enough_edges = graphs.iter().any(|(vertices, edges)| edges.len() > *vertices);
        let rules = [
            ("connected", connected),
            ("directed", !multi && !keeps(Rules { multi: false, ..any })),
            ("acyclic", has_enough_edges && keeps(Rules { acyclic: true, directed: true, ..any })),
            ("loops", loops),
            ("multi", multi),
        ];
        let mut options = if is_tree { String::new() } else { options(&rules) };
        let weights = column_at(&children(tables), 2);
        if !weights.is_empty() {
            options += &format!(", weight={}", self.value(&weights, false)?);
        }
        let vertices = self.promote(index);
        let start = if is_tree { format!("tree({vertices}") } else { format!("graph({vertices}, {height}") };
        Some(format!("{start}, from={from}{options})"))
    }

    fn binary_tree(&mut self, lists: &[Seen]) -> Option<String> {
        let mut trees = Vec::new();
        for (list, _) in lists {
            let nodes = tree_of(&list.items, Item::is_null)?;
            let values = in_order(&nodes).into_iter().map(|node| nodes[node].value.integer());
            trees.push(values.collect::<Option<Vec<_>>>()?);
        }
        let nodes: Vec<Seen> = children(lists).into_iter().filter(|(item, _)| !item.is_null()).collect();
        let size = free_length(&trees.iter().map(Vec::len).collect_vec(), 0);
        Some(format!("binary_tree({size}, {}{})", self.value(&nodes, false)?, order(&trees)))
    }
}
