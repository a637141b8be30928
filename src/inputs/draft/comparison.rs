//! Turns one comparison of a statement into facts.

use super::fact::{Fact, Trait};
use super::shape::{Form, Shape};
use super::term::Term;

impl Shape {
    /// The facts that say `a operator b`.
    pub fn compare(&self, a: &Term, operator: &str, b: &Term) -> Vec<Fact> {
        let is_list = |id: &usize| matches!(self[*id].form, Form::List | Form::Record | Form::Tree);
        let is_order = operator.starts_with(['<', '>']);
        for (side, other, is_left) in [(a, b, true), (b, a, false)] {
            let Some(list) =
                side.slot().filter(|id| is_list(id) && (is_order || other.slot().is_none_or(|own| !is_list(&own))))
            else {
                continue;
            };
            let each = |leaf| {
                if is_left {
                    self.compare(&Term::Slot(leaf), operator, b)
                } else {
                    self.compare(a, operator, &Term::Slot(leaf))
                }
            };
            return self.leaves(list).into_iter().flat_map(each).collect();
        }
        let measured = |side: &Term, other: &Term| match side.slot() {
            Some(id) if self[id].form == Form::Text && is_order && other.slots().is_empty() => {
                Term::Slot(Shape::length_of(id))
            }
            _ => side.clone(),
        };
        let (a, b) = (&measured(a, b), &measured(b, a));
        if let Some(id) = a.slot().filter(|_| a == b) {
            return self.between_items(id, operator);
        }
        let (a, b) = (self.in_units_of(a, b), self.in_units_of(b, a));
        match operator {
            "<=" => self.at_most(a, b),
            ">=" => self.at_most(b, a),
            "<" | ">" => {
                let (less, more) = if operator == "<" { (a, b) } else { (b, a) };
                if less.slots().is_empty() {
                    self.at_most(less.plus(1), more)
                } else {
                    self.at_most(less, more.plus(-1))
                }
            }
            "!=" => vec![Fact::Unequal(a, b)],
            _ => vec![Fact::Equal(a, b)],
        }
    }

    /// Two items of one list are compared, as in `a[i] < a[i+1]`.
    fn between_items(&self, id: usize, operator: &str) -> Vec<Fact> {
        let Some(&list) = self.lists_around(id).first() else { return Vec::new() };
        let is_whole = self[id].parent == Some(list);
        let distinct = Fact::Has(list, Trait::Distinct(if is_whole { None } else { Some(1) }));
        let leads = is_whole || self[id].parent.is_some_and(|record| self[record].parts.first() == Some(&id));
        match operator {
            "=" | "==" if self[id].form == Form::Length => vec![Fact::Has(id, Trait::Shared)],
            "=" | "==" => Vec::new(),
            "!=" if leads => vec![distinct],
            "<=" if leads => vec![Fact::Has(list, Trait::Sorted)],
            "<" if leads => vec![Fact::Has(list, Trait::Sorted), distinct],
            // No description says it, so the samples refuse it.
            _ => vec![Fact::Unequal(Term::Number(0), Term::Number(0))],
        }
    }

    /// A constant beside a decimal is counted in units of its last place.
    fn in_units_of(&self, term: &Term, other: &Term) -> Term {
        let decimal = other
            .slots()
            .into_iter()
            .find_map(|id| if let Form::Decimal(places) = self[id].form { Some(places) } else { None });
        match (term, decimal) {
            (Term::Number(number), Some(places)) => Term::Number(number.saturating_mul(10i128.pow(places))),
            (Term::Real(real), Some(places)) => Term::Number((real * 10f64.powi(places as i32)).round() as i128),
            _ => term.clone(),
        }
    }

    fn at_most(&self, less: Term, more: Term) -> Vec<Fact> {
        let each = |terms: &[Term], split: &dyn Fn(Term) -> Vec<Fact>| terms.iter().cloned().flat_map(split).collect();
        match (&less, &more) {
            (Term::Apply("abs", inner), _) => {
                let negated = Term::Number(0).with("-", more.clone());
                [self.at_most(inner[0].clone(), more), self.at_most(negated, inner[0].clone())].concat()
            }
            (Term::Number(..=0), Term::Apply("abs", _)) | (Term::Number(..=1), Term::Apply("total", _)) => Vec::new(),
            (_, Term::Apply("min", both)) if both.len() == 2 => each(both, &|own| self.at_most(less.clone(), own)),
            (Term::Apply("max", both), _) if both.len() == 2 => each(both, &|own| self.at_most(own, more.clone())),
            (Term::Apply("total", inner), Term::Number(limit)) => vec![Fact::Total(inner[0].clone(), *limit)],
            (Term::Apply("sum", list), Term::Number(limit)) => {
                let leaves = list[0].slots().into_iter().flat_map(|list| self.leaves(list));
                leaves.map(|leaf| Fact::Total(Term::Slot(leaf), *limit)).collect()
            }
            _ => vec![Fact::AtMost(less, more)],
        }
    }
}
