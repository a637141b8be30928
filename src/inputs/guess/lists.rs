//! Describes the lists seen in one place of many inputs: arrays, tables, grids, graphs and trees.

use std::collections::{BTreeMap, BTreeSet};

use super::columns::{Guesser, SHORT, Seen, alphabet, children, free_length, integers, quote};
use crate::inputs::description::{Rules, broken_rule, in_order, tree_of};
use crate::inputs::items::{Content, Item};

/// The one length of all these items, if they have but one.
fn common_length(column: &[Seen]) -> Option<usize> {
    let length = column.first()?.0.length();
    column.iter().all(|(item, _)| item.length() == length).then_some(length)
}

/// The options that hold for every one of these lists of numbers.
fn order(lists: &[Vec<i128>]) -> String {
    if lists.iter().filter(|list| list.len() > 1).map(Vec::len).sum::<usize>() < 8 {
        return String::new();
    }
    let is_distinct = lists.iter().all(|list| list.iter().collect::<BTreeSet<_>>().len() == list.len());
    let is_sorted = lists.iter().all(|list| list.is_sorted());
    [(is_distinct, ", distinct"), (is_sorted, ", sorted")]
        .iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, name)| *name)
        .collect()
}

fn numbers_of(lists: &[Seen]) -> Option<Vec<Vec<i128>>> {
    lists.iter().map(|(list, _)| list.items().iter().map(Item::integer).collect()).collect()
}

impl Guesser {
    /// Describes JSON lists.
    pub fn lists(&mut self, lists: &[Seen], is_alone: bool) -> Option<String> {
        let items = children(lists);
        if items.iter().any(|(item, _)| item.word() == Some("null")) {
            return self.binary_tree(lists);
        }
        let length = self.length(lists);
        let is_even = |&list: &Seen| common_length(&children(&[list])).is_some() || list.0.items().is_empty();
        let is_rectangle = is_alone && !items.is_empty() && lists.iter().all(is_even);
        let is_narrow = common_length(&items).is_some_and(|width| width <= SHORT);
        let firsts: Vec<Seen> = lists.iter().filter_map(|(list, case)| Some((list.items().first()?, *case))).collect();
        if items.iter().all(|(item, _)| item.list().is_none()) {
            let is_text = items.iter().all(|(item, _)| matches!(item.content, Content::Quoted(_)));
            if !(is_text && is_rectangle && !is_narrow && lists.iter().any(|(list, _)| list.length() > 2)) {
                return self.array(lists, &length);
            }
            let (name, width) = (self.new_name(), free_length(firsts.iter().map(|(row, _)| row.length()), 0));
            self.lines.push(format!("let {name}: {width}"));
            return Some(format!("array({length}, {})", self.string(&items, &name)?));
        }
        let cells = children(&items);
        let is_letter = |(cell, _): &Seen| matches!(cell.content, Content::Quoted(_)) && cell.length() == 1;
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
        match is_grid {
            true => self.grid(lists, &height, &width),
            false => Some(format!("matrix({height}, {width}, {})", self.value(&cells, false)?)),
        }
    }

    /// Describes lists of numbers or strings.
    pub fn array(&mut self, lists: &[Seen], length: &str) -> Option<String> {
        let items = children(lists);
        let Some(numbers) = numbers_of(lists).filter(|_| !self.is_digits(&items)) else {
            return Some(format!("array({length}, {})", self.value(&items, false)?));
        };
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
                cell.text()?.chars().for_each(|letter| *tally.entry(letter).or_default() += 1);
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
        rows.iter().all(|(row, _)| row.list().is_some()).then_some(())?;
        let width = common_length(&rows);
        if let Some(graph) = width.filter(|width| matches!(width, 2 | 3)).and_then(|_| self.graph(tables, height)) {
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
        let spelled =
            |row: &Item<'_>| row.items().iter().map(|item| item.text().map(str::to_owned)).collect::<Vec<_>>();
        let is_distinct = rows.len() >= 8
            && tables
                .iter()
                .all(|(table, _)| table.items().iter().map(spelled).collect::<BTreeSet<_>>().len() == table.length());
        Some(format!("array({height}, {item}{})", if is_distinct { ", distinct" } else { "" }))
    }

    /// Describes rows of one width, place by place. `kind` is the word that all start with.
    fn tuple(&mut self, rows: &[Seen], kind: Option<&str>) -> Option<String> {
        let literal = |word: &str| if word.parse::<u8>().is_ok() { word.to_owned() } else { quote(word) };
        let mut fields: Vec<String> = kind.map(literal).into_iter().collect();
        let mut previous: Option<(String, Vec<i128>)> = None;
        for place in fields.len()..rows.first()?.0.length() {
            let column: Vec<Seen> = rows.iter().map(|&(row, case)| (&row.items()[place], case)).collect();
            let (name, numbers) = (self.new_name(), integers(&column).filter(|_| !self.is_digits(&column)));
            let value = match &numbers {
                Some(numbers) => {
                    let after = previous.as_ref().filter(|_| rows.len() >= 8).and_then(|(name, before)| {
                        let gap = numbers.iter().zip(before).map(|(number, before)| number - before).min()?;
                        (gap >= 0).then(|| format!("{name}+{}", gap.min(1)))
                    });
                    self.integer(&column, numbers, false, after)?
                }
                None => self.value(&column, false)?,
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
            (reaches && self.known[index].expression != height).then_some((index, from, graphs))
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
        let options = [
            ("connected", connected),
            ("directed", !multi && !keeps(Rules { multi: false, ..any })),
            ("acyclic", has_enough_edges && keeps(Rules { acyclic: true, directed: true, ..any })),
            ("loops", loops),
            ("multi", multi),
        ];
        let mut options: String =
            options.iter().filter(|(_, holds)| *holds && !is_tree).map(|(name, _)| format!(", {name}")).collect();
        let weights: Vec<Seen> =
            children(tables).into_iter().filter_map(|(row, case)| Some((row.items().get(2)?, case))).collect();
        if !weights.is_empty() {
            options += &format!(", weight={}", self.value(&weights, false)?);
        }
        let vertices = self.promote(index);
        Some(match is_tree {
            true => format!("tree({vertices}, from={from}{options})"),
            false => format!("graph({vertices}, {height}, from={from}{options})"),
        })
    }

    fn binary_tree(&mut self, lists: &[Seen]) -> Option<String> {
        let is_node = |item: &&Item<'_>| item.word() != Some("null");
        let mut trees = Vec::new();
        for (list, _) in lists {
            let nodes = tree_of(list.items().iter().map(|item| Some(item).filter(is_node)))?;
            trees.push(
                in_order(&nodes).into_iter().map(|node| nodes[node].value.integer()).collect::<Option<Vec<_>>>()?,
            );
        }
        let nodes: Vec<Seen> = children(lists).into_iter().filter(|(item, _)| is_node(item)).collect();
        let size = free_length(trees.iter().map(Vec::len), 0);
        Some(format!("binary_tree({size}, {}{})", self.value(&nodes, false)?, order(&trees)))
    }
}
