//! Draws an input from a description.

mod letters;

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::expression::{Expr, Scope};
use super::pick::{Picker, Plan, Reach, Spread};
use super::syntax::{Extent, Graph, Kind, MAX_VALUES, Node, Order, Range, Statement, Total, Variable};
use super::value::{Value, in_order, level_order};
use super::{Description, Rng, graphs};
use crate::model::{Error, Result};

const MAX_INPUT_BYTES: usize = 64 << 20;
/// How often one part is drawn again before the part around it is.
const MAX_ATTEMPTS: usize = 300;
/// How many values may be drawn and thrown away in a row.
const MAX_WASTED: usize = 2_000_000;

/// Why a part could not be drawn, and its place in the description.
enum Failure {
    /// Other values may do.
    Retry(usize, String),
    GaveUp(usize, String),
    TooLarge(usize),
}

type Drawn<T> = Result<T, Failure>;

/// What a failed attempt gives back.
#[derive(Clone, Default)]
struct Spent {
    values: usize,
    letters: usize,
    /// The sum so far of each range that has a `total`.
    totals: BTreeMap<usize, i128>,
}

struct Sampler<'a> {
    description: &'a Description,
    picker: Picker,
    scope: Scope,
    out: String,
    spent: Spent,
    wasted: usize,
    max_wasted: usize,
    /// The turns to come after this one, and all the turns, of each list or `repeat` around this point.
    loops: Vec<(usize, usize)>,
}

impl Description {
    /// `size` is one of [`super::SIZES`]. The bytes for a seed never change.
    pub fn generate(&self, size: &str, seed: u32) -> Result<Vec<u8>> {
        self.draw(Plan::named(size, seed)?, seed)
    }

    /// Whether a small input can be drawn with little waste.
    pub fn is_easy_to_draw(&self) -> bool {
        let plan = Plan { reach: Reach::Within(3), spread: Spread::NearZero };
        (0..2).all(|seed| self.draw_within(plan, seed, MAX_WASTED / 100).is_ok())
    }

    pub fn draw(&self, plan: Plan, seed: u32) -> Result<Vec<u8>> {
        self.draw_within(plan, seed, MAX_WASTED)
    }

    fn draw_within(&self, plan: Plan, seed: u32, max_wasted: usize) -> Result<Vec<u8>> {
        let picker = Picker { rng: Rng(seed.into()), plan, slack: 0, styles: 0 };
        let scope = Scope::new(self.variables.len());
        let (out, spent, loops) = (String::new(), Spent::default(), Vec::new());
        let mut sampler = Sampler { description: self, picker, scope, out, spent, wasted: 0, max_wasted, loops };
        let drawn = sampler.attempt(|sampler| {
            sampler.picker.restyle();
            sampler.block(&self.body)
        });
        drawn.map_err(|failure| match failure {
            Failure::Retry(at, reason) | Failure::GaveUp(at, reason) => {
                let help = "narrow the ranges before it so that it can hold more often, or write a generator";
                Error::usage(format!("cannot draw an input that fits: {reason}")).at(&self.text, at).help(help)
            }
            Failure::TooLarge(at) => {
                let message = format!("the input would pass {MAX_VALUES} values or {} MiB", MAX_INPUT_BYTES >> 20);
                let help = "bound the sizes together, as in `n: 1..2e5 total 2e5` or `m: 1..1e6/n`";
                Error::usage(message).at(&self.text, at).help(help)
            }
        })?;
        let Some(order) = &self.lines else { return Ok(sampler.out.into_bytes()) };
        let lines = order.iter().zip(sampler.out.split_inclusive('\n')).sorted_by_key(|(line, _)| **line);
        Ok(lines.flat_map(|(_, line)| line.bytes()).collect())
    }
}

impl Sampler<'_> {
    /// Draws a part until it fits.
    fn attempt<T>(&mut self, mut part: impl FnMut(&mut Self) -> Drawn<T>) -> Drawn<T> {
        let (spent, written, slack, wasted) = (self.spent.clone(), self.out.len(), self.picker.slack, self.wasted);
        let (loops, index) = (self.loops.len(), self.scope.index);
        let (counters, mut failures) = (self.scope.save(&self.description.counters), 0);
        loop {
            let result = part(self);
            let Err(Failure::Retry(at, reason)) = result else {
                (self.picker.slack, self.wasted) = (slack, wasted);
                return result;
            };
            failures += 1;
            // One attempt counts for only so much, or the largest inputs would get no second chance.
            let work = self.spent.values - spent.values + (self.spent.letters - spent.letters) / 8;
            self.wasted += (work + 4).min(MAX_WASTED / 40);
            if self.wasted > self.max_wasted {
                return Err(Failure::GaveUp(at, reason));
            }
            if failures == MAX_ATTEMPTS {
                self.picker.slack = slack;
                return Err(Failure::Retry(at, reason));
            }
            (self.spent, self.picker.slack, self.scope.index) = (spent.clone(), slack.max(failures), index);
            self.scope.restore(&self.description.counters, &counters);
            self.out.truncate(written);
            self.loops.truncate(loops);
        }
    }

    /// Draws `count` parts, each until it fits.
    fn each<T>(&mut self, count: usize, at: usize, mut part: impl FnMut(&mut Self) -> Drawn<T>) -> Drawn<Vec<T>> {
        self.spend(count, 0, at)?;
        let (depth, index) = (self.loops.len(), self.scope.index);
        let mut parts = Vec::with_capacity(count);
        for turn in 1..=count {
            self.loops.push((count - turn, count));
            self.scope.index = turn;
            parts.push(self.attempt(&mut part)?);
            self.loops.truncate(depth);
        }
        self.scope.index = index;
        Ok(parts)
    }

    fn spend(&mut self, values: usize, letters: usize, at: usize) -> Drawn<()> {
        self.spent.values = self.spent.values.saturating_add(values);
        self.spent.letters = self.spent.letters.saturating_add(letters);
        let is_over = self.spent.values > MAX_VALUES || self.spent.letters.max(self.out.len()) > MAX_INPUT_BYTES;
        if is_over { Err(Failure::TooLarge(at)) } else { Ok(()) }
    }

    fn block(&mut self, body: &[Statement]) -> Drawn<()> {
        for statement in body {
            match statement {
                Statement::Line(fields) => {
                    let values: Vec<Value> = fields.iter().map(|field| self.field(field)).try_collect()?;
                    match (fields[0].extent(), values.as_slice()) {
                        _ if self.description.json => self.lines(&values),
                        (Extent::Lines, [Value::List(rows)]) => self.lines(rows),
                        _ => self.lines(&[Value::List(values)]),
                    }
                    self.spend(0, 0, fields[0].at)?;
                }
                Statement::Let { variable, range } => {
                    let number = self.integer(range, Some(*variable), true)?;
                    self.scope.values[*variable] = Some(Value::Integer(number));
                }
                Statement::Repeat { count, body } => {
                    let turns = self.size(count)?;
                    self.each(turns, count.at, |sampler| {
                        if sampler.loops.len() == 1 && body.len() > 1 {
                            sampler.picker.restyle();
                        }
                        sampler.block(body)
                    })?;
                }
                Statement::Calls { count, members } => self.calls(count, members)?,
                Statement::Counter { variable, start } => {
                    let at = self.description.variables[*variable].at;
                    self.scope.values[*variable] = Some(Value::Integer(self.evaluate(start, at)?));
                }
                Statement::Total(total) => {
                    let Total { at, id, cost, limit } = &self.description.totals[*total];
                    let cost = self.evaluate(cost, *at)?;
                    let sum = self.spent.totals.entry(*id).or_default();
                    *sum = sum.saturating_add(cost);
                    if *sum > *limit {
                        return Err(Failure::Retry(*at, format!("the total passes {limit}")));
                    }
                }
                // Each has become the guard of its method.
                Statement::On { .. } => {}
                Statement::Require { at, condition, .. } => match self.scope.integer(condition) {
                    Ok(0) => return Err(Failure::Retry(*at, "this condition does not hold".to_owned())),
                    Ok(_) => {}
                    Err(reason) => return Err(Failure::Retry(*at, reason)),
                },
            }
        }
        Ok(())
    }

    fn calls(&mut self, range: &Range, members: &[(String, Node)]) -> Drawn<()> {
        let ((class, constructor), methods) = (&members[0], &members[1..]);
        let mut calls = vec![(Value::Text(class.clone()), self.field(constructor)?)];
        let count = if methods.is_empty() { 0 } else { self.size(range)? };
        calls.extend(self.each(count, range.at, |sampler| {
            let (name, arguments) = &methods[sampler.picker.rng.below(methods.len())];
            Ok((Value::Text(name.clone()), sampler.field(arguments)?))
        })?);
        let (names, arguments) = calls.into_iter().unzip();
        self.lines(&[Value::List(names), Value::List(arguments)]);
        self.spend(0, 0, range.at)
    }

    fn lines(&mut self, values: &[Value]) {
        for value in values {
            value.write(self.description.json, &mut self.out);
            self.out.push('\n');
        }
    }

    fn field(&mut self, node: &Node) -> Drawn<Value> {
        let Some(variable) = node.variable else { return self.value(node, None) };
        let value = self.value(node, Some(variable))?;
        self.scope.values[variable] = Some(value.clone());
        Ok(value)
    }

    fn evaluate(&self, expr: &Expr, at: usize) -> Drawn<i128> {
        self.scope.integer(expr).map_err(|reason| Failure::Retry(at, reason))
    }

    fn bounds(&self, range: &Range) -> Drawn<(i128, i128)> {
        self.scope.bounds(range).map_err(|reason| Failure::Retry(range.at, reason))
    }

    fn size(&mut self, range: &Range) -> Drawn<usize> {
        self.size_within(range, (0, i128::MAX))
    }

    fn size_within(&mut self, range: &Range, limits: (i128, i128)) -> Drawn<usize> {
        let size = self.number(range, limits, true, false)?;
        if size > MAX_VALUES as i128 { Err(Failure::TooLarge(range.at)) } else { Ok(size as usize) }
    }

    fn integer(&mut self, range: &Range, variable: Option<usize>, is_size: bool) -> Drawn<i128> {
        let description = self.description;
        let Some(variable) = variable else { return self.number(range, (i128::MIN, i128::MAX), is_size, false) };
        let Variable { edges_of, shares_total, .. } = &description.variables[variable];
        let edges = edges_of.as_ref().and_then(|(ends, rules)| Some(rules.edge_bounds(self.scope.integer(ends).ok()?)));
        let (low, mut high) = edges.unwrap_or((i128::MIN, i128::MAX));
        for total in description.totals.iter().filter(|total| total.cost.variables().contains(&variable)) {
            high = high.min(self.affordable(total, variable, range)?);
        }
        self.number(range, (low, high), is_size, *shares_total)
    }

    /// What this turn may add to its least, when each turn to come needs as much and all must fit in `left`.
    fn share(&self, left: i128, least: i128) -> i128 {
        let sharers = 1 + self.loops.iter().map(|(to_come, _)| *to_come as i128).sum::<i128>();
        let spare = left.saturating_sub(least.saturating_mul(sharers));
        // The largest input splits the total evenly; any other lets a turn take up to twice its share.
        spare.div_euclid(if self.picker.plan.reach == Reach::Greatest { sharers } else { (sharers + 1) / 2 })
    }

    /// The greatest value of `variable` that keeps this turn within its share, if the cost grows with each name.
    fn affordable(&mut self, total: &Total, variable: usize, range: &Range) -> Drawn<i128> {
        let (mut low, mut high) = self.bounds(range)?;
        let (variables, names) = (&self.description.variables, total.cost.variables());
        let saved = self.scope.save(&names);
        let lowest = names.iter().map(|&name| Some(Value::Integer(variables[name].least.unwrap_or(1)))).collect_vec();
        self.scope.restore(&names, &lowest);
        let least = self.scope.integer(&total.cost).unwrap_or(0);
        let left = total.limit.saturating_sub(self.spent.totals.get(&total.id).copied().unwrap_or(0));
        let allowed = least.saturating_add(self.share(left, least));
        for (&name, value) in names.iter().zip(&saved).filter(|(name, _)| **name < variable) {
            self.scope.values[name].clone_from(value);
        }
        while low < high {
            let middle = high - (high - low) / 2;
            self.scope.values[variable] = Some(Value::Integer(middle));
            if self.scope.integer(&total.cost).is_ok_and(|cost| cost <= allowed) {
                low = middle
            } else {
                high = middle - 1
            }
        }
        Ok(low)
    }

    fn number(&mut self, range: &Range, limits: (i128, i128), is_size: bool, shares_total: bool) -> Drawn<i128> {
        let stated = self.bounds(range)?;
        let (mut low, mut high) = (stated.0.max(limits.0), stated.1.min(limits.1));
        if let Some(total) = &range.total {
            let spent = self.spent.totals.get(&range.id).copied().unwrap_or(0);
            let left = self.evaluate(total, range.at)?.saturating_sub(spent);
            high = high.min(low.saturating_add(self.share(left, low)));
        }
        if low <= high {
            low += (stated.0 - low).rem_euclid(range.step);
        }
        if low > high {
            let reason = match range.high {
                Some(_) => format!("no value of {}..{} is possible", stated.0, stated.1),
                None => format!("a size of {} is not possible", stated.0),
            };
            return Err(Failure::Retry(range.at, reason));
        }
        let (picker, is_fixed) = (&mut self.picker, range.top().is_constant());
        let is_greatest = picker.plan.reach == Reach::Greatest && !picker.is_loose();
        let number = if low == high {
            low
        } else if shares_total && is_greatest {
            // One huge test case is the usual worst case, and very many tiny ones the other.
            picker.rng.choose(&[low.max(1), low.max(1), high])
        } else if is_size {
            picker.size(low, high, self.loops.iter().fold(1, |copies, (_, turns)| turns.saturating_mul(copies)))
        } else if is_greatest && is_fixed && self.loops.is_empty() {
            high
        } else if !is_fixed && high - low < 64 && picker.plan.spread == Spread::NearZero {
            picker.rng.between(low, high)
        } else {
            picker.integer(low, high, range.id)
        };
        let number = number - (number - low) % range.step;
        if range.total.is_some() {
            *self.spent.totals.entry(range.id).or_default() += number;
        }
        Ok(number)
    }

    fn value(&mut self, node: &Node, variable: Option<usize>) -> Drawn<Value> {
        let value = self.unguarded(node, variable)?;
        match &node.guard {
            Some(guard) if !self.scope.passes(guard, &value) => {
                Err(Failure::Retry(guard.at, "this condition does not hold".to_owned()))
            }
            _ => Ok(value),
        }
    }

    fn unguarded(&mut self, node: &Node, variable: Option<usize>) -> Drawn<Value> {
        let is_size = variable.is_some_and(|variable| self.description.variables[variable].is_size);
        Ok(match &node.kind {
            Kind::Integer(range) => Value::Integer(self.integer(range, variable, is_size)?),
            Kind::Decimal { low, high, places } => Value::Decimal(self.picker.integer(*low, *high, node.id), *places),
            Kind::Word(word) => self.spend(0, word.len(), node.at).map(|()| Value::Text(word.clone()))?,
            Kind::Bool => Value::Keyword(self.picker.rng.choose(&["false", "true"])),
            Kind::Text { len, alphabet } => Value::Text(self.string(len, alphabet, node)?),
            Kind::Item(list, _) => {
                let items = self.scope.items(*list);
                // A binary tree's gaps are no items.
                let item = items.get(self.picker.rng.below(items.len())).filter(|&item| *item != Value::NULL).cloned();
                item.ok_or_else(|| Failure::Retry(node.at, "the list is empty".to_owned()))?
            }
            Kind::Array { len, item, order } => Value::List(self.items(len, item, *order)?),
            Kind::Matrix { rows, columns, item, distinct } => {
                let (rows, columns) = (self.size(rows)?, self.size(columns)?);
                // Refused at once, rather than row by row.
                if rows.saturating_mul(columns) > MAX_VALUES {
                    return Err(Failure::TooLarge(node.at));
                }
                if *distinct {
                    let count = Expr::Literal(Value::Integer((rows * columns) as i128));
                    let len = Range { at: node.at, id: node.id, low: count, high: None, step: 1, total: None };
                    let cells = self.items(&len, item, Order::DISTINCT)?;
                    let row = |row: usize| Value::List(cells[row * columns..][..columns].to_vec());
                    return Ok(Value::List((0..rows).map(row).collect()));
                }
                let row = |sampler: &mut Self| sampler.each(columns, node.at, |sampler| sampler.field(item));
                Value::List(self.each(rows, node.at, |sampler| row(sampler).map(Value::List))?)
            }
            Kind::Grid { rows, columns, alphabet } => self.grid(rows, columns, alphabet, node)?,
            Kind::Permutation { len, from } => {
                let count = self.size(len)?;
                self.spend(count, 0, node.at)?;
                let mut items: Vec<Value> = (*from..).take(count).map(Value::Integer).collect();
                self.picker.rng.shuffle(&mut items);
                self.picker.arrange(&mut items, node.id);
                Value::List(items)
            }
            Kind::Graph(graph) => self.graph(graph)?,
            Kind::BinaryTree { len, item, order } => {
                let items = self.items(len, item, *order)?;
                let mut nodes = graphs::binary_tree(&mut self.picker, items.len());
                for (node, item) in in_order(&nodes).into_iter().zip(items) {
                    nodes[node].value = item;
                }
                let entries = level_order(&nodes, if nodes.is_empty() { None } else { Some(0) });
                Value::List(entries.into_iter().map(|entry| entry.cloned().unwrap_or(Value::NULL)).collect())
            }
            Kind::Tuple(fields) => {
                self.spend(fields.len().saturating_sub(1), 0, node.at)?;
                Value::List(fields.iter().map(|field| self.field(field)).try_collect()?)
            }
            Kind::Choice(options) => {
                let option = &options[self.picker.rng.below(options.len())];
                self.value(option, variable)?
            }
        })
    }

    fn items(&mut self, len: &Range, item: &Node, order: Order) -> Drawn<Vec<Value>> {
        // Items that do not depend on their place can be drawn together and put in any order.
        let free = match &item.kind {
            Kind::Integer(range) if range.total.is_none() && !item.uses_index() => Some(range),
            _ => None,
        };
        let mut items = match free {
            Some(range) if order.distinct && range.step == 1 && item.guard.is_none() => {
                let (low, high) = self.bounds(range)?;
                let count = self.size_within(len, (0, (high - low + 1).max(0)))?;
                self.spend(count, 0, len.at)?;
                let numbers = if count == 0 { Vec::new() } else { self.picker.distinct(count, low, high, range.id) };
                numbers.into_iter().map(Value::Integer).collect()
            }
            _ => {
                let (count, mut seen) = (self.size(len)?, HashSet::new());
                self.each(count, len.at, |sampler| match sampler.field(item)? {
                    value if order.distinct && !seen.insert(order.key_of(&value).to_vec()) => {
                        Err(Failure::Retry(item.at, format!("there are too few different values for {count} items")))
                    }
                    value => Ok(value),
                })?
            }
        };
        if order.sorted {
            items.sort_unstable();
        } else if free.is_some() {
            self.picker.arrange(&mut items, item.id);
        }
        Ok(items)
    }

    fn graph(&mut self, graph: &Graph) -> Drawn<Value> {
        let vertices = self.size_within(&graph.vertices, (i128::from(graph.edges.is_none()), i128::MAX))?;
        let count = match &graph.edges {
            Some(edges) => self.size_within(edges, graph.rules.edge_bounds(vertices as i128))?,
            None => vertices - 1,
        };
        self.spend(count, 0, graph.vertices.at)?;
        let edges = graphs::edges(&mut self.picker, vertices, count, graph.rules);
        let rows = self.each(count, graph.vertices.at, |sampler| {
            let ends = edges[sampler.scope.index - 1].map(|vertex| Value::Integer(vertex as i128 + graph.from));
            let weights: Vec<Value> = graph.weights.iter().map(|weight| sampler.field(weight)).try_collect()?;
            Ok(Value::List(ends.into_iter().chain(weights).collect()))
        })?;
        Ok(Value::List(rows))
    }
}
