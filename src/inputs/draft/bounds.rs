//! Turns comparisons into bounds. Each goes to the last of its slots to be drawn, so that few draws are wasted.

use itertools::Itertools;

use super::fact::{Fact, Trait};
use super::shape::{Form, Id, Shape, Style};
use super::term::{Interval, Term};

#[derive(Clone, Default)]
pub struct Bounds {
    /// The bounds that use other slots.
    pub low: Vec<Term>,
    pub high: Vec<Term>,
    /// The constant bounds, stated or implied.
    pub interval: Interval,
    /// A length that earlier slots decide.
    pub equal: Option<Term>,
    /// Comparisons that are no bounds.
    pub conditions: Vec<(Term, &'static str, Term)>,
}

impl Bounds {
    /// Of two bounds that differ by a constant, only the tighter is kept.
    fn tighten(&mut self, term: Term, is_upper: bool) {
        let (side, (base, offset)) = (if is_upper { &mut self.high } else { &mut self.low }, term.split());
        match side.iter_mut().find(|own| own.split().0 == base) {
            Some(own) if (offset < own.split().1) == is_upper => *own = term,
            Some(_) => {}
            None => side.push(term),
        }
    }
}

pub struct Solved {
    /// The shape's lines, in the order that they are drawn.
    pub lines: Vec<Vec<Id>>,
    pub bounds: Vec<Bounds>,
    /// The facts, with each length that others decide replaced by them.
    pub facts: Vec<Fact>,
    /// When each slot is drawn.
    ranks: Vec<usize>,
    shared: Vec<Id>,
}

impl Solved {
    pub fn new(shape: &Shape, facts: &[Fact]) -> Option<Solved> {
        let shared = |fact: &Fact| if let Fact::Has(id, Trait::Shared) = fact { Some(*id) } else { None };
        let mut solved = Solved {
            lines: shape.lines.clone(),
            bounds: vec![Bounds::default(); shape.slots.len()],
            facts: facts.to_vec(),
            ranks: vec![0; shape.slots.len()],
            shared: facts.iter().filter_map(shared).collect(),
        };
        if shape.style == Style::Function {
            solved.order_parameters(shape);
        }
        for (rank, id) in (1..).zip(solved.lines.iter().flatten().flat_map(|&top| shape.within(top))) {
            solved.ranks[id] = rank;
        }
        if let Some((first, count)) = shape.tests {
            solved.ranks[count] = solved.ranks[shape.within(shape.lines[first][0])[0]];
        }
        solved.substitute_lengths(shape);
        for fact in solved.facts.clone() {
            solved.place(shape, &fact)?;
        }
        solved.hand_bounds_back(shape);
        solved.propagate(shape);

        Some(solved)
    }

    /// How many lists repeat the slot. A length that all rows share is drawn once.
    pub fn depth(&self, shape: &Shape, id: Id) -> usize {
        if self.shared.contains(&id) { 0 } else { shape.depth(id) }
    }

    pub fn last(&self, slots: &[Id]) -> Option<Id> {
        slots.iter().copied().max_by_key(|&id| self.ranks[id])
    }

    pub fn interval(&self, term: &Term) -> Interval {
        term.interval(&|id| self.bounds[id].interval)
    }

    /// The length `id`, or what decides it.
    pub fn size(&self, id: Id) -> Term {
        self.bounds[id].equal.clone().unwrap_or(Term::Slot(id))
    }

    /// Puts each parameter after those that bound it.
    fn order_parameters(&mut self, shape: &Shape) {
        let mut needs: Vec<(Id, Id)> = Vec::new();
        for fact in &self.facts {
            let bounded = match (fact, fact.sides()) {
                (Fact::Has(id, Trait::ItemOf(_)), _) => Some(*id),
                (_, Some((a, b))) => fact.slots().into_iter().rev().max_by_key(|&id| {
                    let is_sized = matches!(fact, Fact::Equal(..)) && shape[id].form == Form::Length;
                    let is_alone = a.slot() == Some(id) || b.slot() == Some(id);
                    let is_lesser = a.slots().contains(&id);
                    (self.depth(shape, id), is_sized, !matches!(fact, Fact::AtMost(..)) && is_alone, is_lesser)
                }),
                _ => None,
            };
            let Some(bounded) = bounded.map(|id| shape.top(id)) else { continue };
            needs.extend(fact.slots().into_iter().map(|id| (bounded, shape.top(id))).filter(|(a, b)| a != b));
        }
        let mut left = shape.tops().collect_vec();
        self.lines.clear();
        while !left.is_empty() {
            let unmet = |&top: &Id| needs.iter().filter(|(own, other)| *own == top && left.contains(other)).count();
            let next = left.iter().position_min_by_key(unmet).unwrap_or(0);
            self.lines.push(vec![left.remove(next)]);
        }
    }

    fn substitute_lengths(&mut self, shape: &Shape) {
        for place in 0..self.facts.len() {
            let Fact::Equal(a, b) = &self.facts[place] else { continue };
            let Some(last) = self.last(&self.facts[place].slots()).filter(|&id| shape[id].form == Form::Length) else {
                continue;
            };
            // Both directions give the same term only when no division has rounded it.
            let (Some((term, _)), Some((same, _))) =
                (a.isolate(b.clone(), true, last), a.isolate(b.clone(), false, last))
            else {
                continue;
            };
            if term == same {
                let old = Term::Slot(last);
                self.facts = self.facts.iter().map(|fact| fact.replace(&old, &term)).collect();
                for equal in self.bounds.iter_mut().filter_map(|bounds| bounds.equal.as_mut()) {
                    *equal = equal.replace(&old, &term);
                }
                self.bounds[last].equal = Some(term);
            }
        }
    }

    /// `None` when the fact compares constants, and is false.
    fn place(&mut self, shape: &Shape, fact: &Fact) -> Option<()> {
        let Some((a, b)) = fact.sides() else { return Some(()) };
        let operator = match fact {
            Fact::AtMost(..) => "<=",
            Fact::Equal(..) => "==",
            _ => "!=",
        };
        let Some(last) = self.last(&fact.slots()).filter(|_| a != b) else {
            let is_less = operator == "<=" && a.constant()? < b.constant().unwrap_or(i128::MIN);
            return ((a == b) != (operator == "!=") || is_less).then_some(());
        };
        let is_number = matches!(shape[last].form, Form::Number | Form::Decimal(_) | Form::Length);
        let sides = match fact {
            Fact::AtMost(..) if is_number => vec![true],
            Fact::Equal(..) if is_number => vec![true, false],
            _ => Vec::new(),
        };
        let isolated: Option<Vec<_>> = sides.into_iter().map(|side| a.isolate(b.clone(), side, last)).collect();
        let (is_inner, bounds) = (self.depth(shape, last) > 0, &mut self.bounds);
        match isolated.filter(|isolated| !isolated.is_empty()) {
            Some(isolated) => {
                for (term, is_upper) in isolated.into_iter().filter(|(term, _)| term.constant().is_none()) {
                    bounds[last].tighten(term, is_upper);
                }
            }
            None => {
                // A length has no value of its own to put a condition after.
                let owner = match shape[last].form {
                    Form::Length if is_inner => shape[last].parent?,
                    Form::Length => shape.top(last),
                    _ => last,
                };
                bounds[owner].conditions.push((a.clone(), operator, b.clone()));
            }
        }
        Some(())
    }

    /// With `l <= r <= n`, `l` must not pass `n` either, or no `r` could be drawn.
    fn hand_bounds_back(&mut self, shape: &Shape) {
        for id in (0..self.ranks.len()).sorted_by_key(|&id| usize::MAX - self.ranks[id]) {
            let Bounds { low, high, .. } = self.bounds[id].clone();
            for (low, high) in low.iter().cartesian_product(&high) {
                let last = self.last(&[low.slots(), high.slots()].concat());
                let Some(last) = last.filter(|&last| self.depth(shape, last) == self.depth(shape, id)) else {
                    continue;
                };
                let is_beside = shape.depth(id) == 0 || shape[last].parent == shape[id].parent;
                if let Some((term, is_upper)) = low.isolate(high.clone(), true, last).filter(|_| is_beside) {
                    self.bounds[last].tighten(term, is_upper);
                }
            }
        }
    }

    /// Works out the constant bounds, as `k <= n <= 100` gives one for `k`.
    fn propagate(&mut self, shape: &Shape) {
        let mut rules = Vec::new();
        for fact in &self.facts {
            let (sides, a, b): (&[bool], _, _) = match fact {
                Fact::AtMost(a, b) => (&[true], a, b.clone()),
                Fact::Equal(a, b) => (&[true, false], a, b.clone()),
                Fact::Total(a, limit) => (&[true], a, Term::Number(*limit)),
                _ => continue,
            };
            // A list may be empty, so its items say nothing about the values outside it.
            let deepest = fact.slots().into_iter().map(|id| self.depth(shape, id)).max();
            for (id, &side) in fact.slots().into_iter().cartesian_product(sides) {
                if Some(self.depth(shape, id)) == deepest {
                    rules.extend(a.isolate(b.clone(), side, id).map(|(term, is_upper)| (id, term, is_upper)));
                }
            }
        }
        for (id, term, is_upper) in rules.iter().cycle().take(4 * rules.len()) {
            let (found, own) = (self.interval(term), &mut self.bounds[*id].interval);
            if *is_upper {
                own.1 = own.1.into_iter().chain(found.1).min();
            } else {
                own.0 = own.0.max(found.0);
            }
        }
    }
}
