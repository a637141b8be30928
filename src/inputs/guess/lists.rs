//! Describes the lists seen in one place of many inputs: arrays, tables, grids, graphs and trees.

use std::collections::{BTreeMap, BTreeSet};

use super::columns::{Guesser, SHORT, Seen, alphabet, are_lists, children, column_at, free_length, quote};
use crate::inputs::description::{Rules, broken_rule, in_order, tree_of};
use crate::inputs::items::Item;

/// The one length of all these items, if they have but one.
fn common_length(column: &[Seen]) -> Option<usize> {
    let length = column.first()?.0.length();
    if column.iter().all(|(item, _)| item.length() == length) { Some(length) } else { None }
}

/// The options that hold for every one of these lists of numbers.
fn order(lists: &[Vec<i128>]) -> String {
    if lists.iter().filter(|list| list.len() > 1).map(Vec::len).sum::<usize>() < 8 {
        return String::new();
    }
    let is_distinct = lists.iter().all(|list| list.iter().collect::<BTreeSet<_>>().len() == list.len());
    let is_sorted = lists.iter().all(|list| list.is_sorted());
    options(&[("distinct", is_distinct), ("sorted", is_sorted)])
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
        let is_even = |&list: &Seen| common_length(&children(&[list])).is_some() || list.0.items().is_empty();
        let is_rectangle = is_alone && !items.is_empty() && lists.iter().all(is_even);
        let is_narrow = common_length(&items).is_some_and(|width| width <= SHORT);
        let firsts = column_at(lists, 0);
        if items.iter().all(|(item, _)| item.list().is_none()) {
            let is_text = items.iter().all(|(item, _)| item.is_string());
            if !(is_text && is_rectangle && !is_narrow && lists.iter().any(|(list, _)| list.length() > 2)) {
                return self.array(lists, &length);
            }
            let (name, width) = (self.new_name(), free_length(firsts.iter().map(|(row, _)| row.length()), 0));
            self.lines.push(format!("let {name}: {width}"));
            return Some(format!("array({length}, {})", self.string(&items, &name)?));
        }
        let cells = children(&items);
        let is_letter = |(cell, _): &Seen| cell.is_string() && cell.length() == 1;
        let is_grid = cells.iter().all(is_letter);
        if !is_rectangle || (is_narrow && !is_grid) {
            return self.table(lists, &length);
        }
        let (mut height, mut width) = (length, self.length(&firsts));
        if height == width
            && height.contains("..")
            && lists.iter().all(|(list, _)| list.items().iter().all(|row| row.length() == list.length()))
        {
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
        let integers = |(list, _): &Seen| list.items().iter().filter_map(Item::integer).collect();
        let numbers: Vec<Vec<i128>> = lists.iter().map(integers).collect();
        let options = order(&numbers);
        let counts_from = |from: i128| {
            numbers.iter().all(|list| list.iter().all(|item| (0..list.len() as i128).contains(&(item - from))))
        };
        if let Some(from) = [1, 0].into_iter().find(|&from| options == ", distinct" && counts_from(from)) {
            return Some(format!("permutation({length}, from={from})"));
        }
        let is_parents = |from: i128| {
            numbers.iter().all(|list| (from..).zip(list).all(|(place, item)| (from..=place).contains(item)))
        };
        let is_varied = numbers.iter().flatten().any(|&item| item > 3);
        match [1, 0].into_iter().find(|&from| length.ends_with("-1") && is_varied && is_parents(from)) {
            Some(from) => Some(format!("array({length}, {from}..index{})", if from == 0 { "-1" } else { "" })),
            None => Some(format!("array({length}, {}{options})", self.value(&items, false)?)),
        }
    }

    /// Describes grids, whose rows hold their letters at any depth.
    pub fn grid(&self, grids: &[Seen], height: &str, width: &str) -> Option<String> {
        let mut tallies = Vec::new();
        for grid in grids {
            let mut tally: BTreeMap<char, usize> = BTreeMap::new();
            for (cell, _) in children(&children(&[*grid])) {
                for letter in cell.text()?.chars() {
                    *tally.entry(letter).or_default() += 1;
                }
            }
            tallies.push(tally);
        }
        let letters: BTreeSet<char> = tallies.iter().flat_map(|tally| tally.keys().copied()).collect();
        let (once, others): (Vec<char>, Vec<char>) =
            letters.into_iter().partition(|letter| tallies.iter().all(|tally| tally.get(letter) == Some(&1)));
        let once = if once.is_empty() { String::new() } else { format!(", once={}", alphabet(once)) };
        Some(format!("grid({height}, {width}, {}{once})", alphabet(others)))
    }

    /// Describes lists of rows: edges, records, or queries of several kinds.
    pub fn table(&mut self, tables: &[Seen], height: &str) -> Option<String> {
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
        let mut kinds: BTreeMap<Option<&str>, Vec<Seen>> = BTreeMap::new();
        for &row in &rows {
            kinds.entry(row.0.items().first().and_then(Item::text)).or_default().push(row);
        }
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
            None => self.array(&rows, &free_length(rows.iter().map(|(row, _)| row.length()), 0))?,
        };
        let has_distinct_rows = |(table, _): &Seen| {
            let rows = table.items().iter().map(|row| row.items().iter().map(Item::text).collect());
            rows.collect::<BTreeSet<Vec<_>>>().len() == table.length()
        };
        let is_distinct = rows.len() >= 8 && tables.iter().all(has_distinct_rows);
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
        let edges_from = |index: usize, from: i128| {
            let graph = |&(table, case): &Seen| {
                let vertices =
                    usize::try_from(self.at(&self.known[index], case)?).ok().filter(|count| *count <= 1 << 22)?;
                let end = |item: &Item<'_>| usize::try_from(item.integer()? - from).ok().filter(|end| *end < vertices);
                let edges = table.items().iter().map(|row| Some([end(&row.items()[0])?, end(&row.items()[1])?]));
                Some((vertices, edges.collect::<Option<Vec<_>>>()?))
            };
            let graphs: Vec<_> = tables.iter().map(graph).collect::<Option<_>>()?;
            let reaches = graphs.iter().any(|(vertices, edges)| edges.iter().flatten().any(|end| end + 1 == *vertices));
            if reaches && self.known[index].expression != height { Some((index, from, graphs)) } else { None }
        };
        let (index, from, graphs) =
            (0..self.known.len()).find_map(|index| edges_from(index, 1).or_else(|| edges_from(index, 0)))?;
        let keeps =
            |rules: Rules| graphs.iter().all(|(vertices, edges)| broken_rule(*vertices, edges, rules).is_none());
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
        let is_node = |item: &&Item<'_>| !item.is_null();
        let mut trees = Vec::new();
        for (list, _) in lists {
            let nodes = tree_of(list.items().iter().map(|item| Some(item).filter(is_node)))?;
            let values = in_order(&nodes).into_iter().map(|node| nodes[node].value.integer());
            trees.push(values.collect::<Option<Vec<_>>>()?);
        }
        let nodes: Vec<Seen> = children(lists).into_iter().filter(|(item, _)| is_node(item)).collect();
        let size = free_length(trees.iter().map(Vec::len), 0);
        Some(format!("binary_tree({size}, {}{})", self.value(&nodes, false)?, order(&trees)))
    }
}
