//! Reads the formulas in a sentence, such as `1 <= l, r <= min(n, 2*10^5)`.

use std::cell::Cell;

use itertools::Itertools;
use regex::regex;

use super::fact::Fact;
use super::names::reference;
use super::shape::{Form, Shape, Style};
use super::term::Term;
use crate::inputs::cursor::plain_number;

const MAX_DEPTH: usize = 16;
/// A formula stands for one term for each meaning of its names, up to so many.
const MAX_MEANINGS: usize = 64;

/// The last number that was read as a flattened power, with its base and its exponent.
pub type Flattened = Cell<Option<(i128, i128, i128)>>;

#[derive(Clone)]
pub struct Formulas<'a> {
    pub shape: &'a Shape,
    pub rest: &'a str,
    /// Given when powers may have been flattened.
    pub flattened: Option<&'a Flattened>,
    pub depth: usize,
}

fn combine(left: &[Term], operator: &'static str, right: &[Term]) -> Vec<Term> {
    let pairs = left.iter().cartesian_product(right).take(MAX_MEANINGS);
    pairs.map(|(a, b)| a.clone().with(operator, b.clone())).collect()
}

impl<'a> Formulas<'a> {
    pub fn take(&mut self, sign: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(sign);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    /// Reads a part, and goes back if it is not there.
    fn attempt<T>(&mut self, part: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = Formulas { depth: self.depth + 1, ..self.clone() };
        let found = if self.depth < MAX_DEPTH { part(&mut ahead) } else { None }?;
        self.rest = ahead.rest;
        Some(found)
    }

    pub fn sum(&mut self) -> Option<Vec<Term>> {
        let mut left = self.product()?;
        for _ in 0..MAX_DEPTH {
            let signed = |own: &mut Self| Some((["+", "-"].into_iter().find(|sign| own.take(sign))?, own.product()?));
            let Some((sign, right)) = self.attempt(signed) else { break };
            left = combine(&left, sign, &right);
        }
        Some(left)
    }

    fn product(&mut self) -> Option<Vec<Term>> {
        let mut left = self.power()?;
        for _ in 0..MAX_DEPTH {
            // `2n` and `n(n-1)` have no sign, and `2 x 10^5` has a letter for one.
            let is_adjacent = regex!(r"^(?:[A-Za-z]|\([A-Za-z] ?[-+])").is_match(self.rest);
            let has_cross = regex!(r"^ ?x ?10").is_match(self.rest);
            let signed = |own: &mut Self| {
                let sign = ["*", "/", "%"].into_iter().find(|sign| own.take(sign));
                Some((sign.or(((has_cross && own.take("x")) || is_adjacent).then_some("*"))?, own.power()?))
            };
            let Some((sign, right)) = self.attempt(signed) else { break };
            left = combine(&left, sign, &right);
        }
        Some(left)
    }

    fn power(&mut self) -> Option<Vec<Term>> {
        if let Some(negated) = self.attempt(|own| own.take("-").then(|| own.power())?) {
            return Some(combine(&[Term::Number(0)], "-", &negated));
        }
        let base = self.attempt(Formulas::operand)?;
        let exponent = self.attempt(|own| own.take("^").then(|| own.power())?);
        Some(exponent.map_or(base.clone(), |exponent| combine(&base, "^", &exponent)))
    }

    fn operand(&mut self) -> Option<Vec<Term>> {
        self.rest = self.rest.trim_start();
        for (open, close) in [("(", ")"), ("{", "}"), ("|", "|")] {
            if self.take(open) {
                let inner = self.sum().filter(|_| self.take(close))?;
                return Some(if open == "|" {
                    inner.into_iter().map(|term| self.magnitude(term)).collect()
                } else {
                    inner
                });
            }
        }
        if self.rest.starts_with(|first: char| first.is_ascii_digit()) {
            return self.number().map(|number| vec![number]);
        }
        let name = reference(self.rest)?;
        self.rest = &self.rest[name.len()..];
        let known = self.shape.resolve(name);
        let terms = match name {
            _ if !known.is_empty() && !self.rest.starts_with('(') => known,
            "min" | "max" | "abs" | "len" | "sum" | "floor" => self.call(name)?,
            "i" | "j" => vec![Term::Index.plus(-i128::from(self.shape.style != Style::Plain))],
            _ if name.len() == 2 && name.chars().all(char::is_uppercase) || matches!(name, "nm" | "mn") => {
                combine(&self.shape.resolve(&name[..1]), "*", &self.shape.resolve(&name[1..]))
            }
            _ => known,
        };
        (!terms.is_empty() && !self.rest.starts_with("!") || self.rest.starts_with("!=") && !terms.is_empty())
            .then_some(terms)
    }

    fn call(&mut self, name: &str) -> Option<Vec<Term>> {
        if name == "sum" {
            let limits = regex!(r"^ ?_(?:\{[^{}]*\}|\w)(?: ?\^ ?(?:\{[^{}]*\}|\w))?");
            self.rest = &self.rest[limits.find(self.rest).map_or(0, |found| found.end())..];
            let is_bracketed = self.rest.trim_start().starts_with('(');
            let terms = if is_bracketed { self.operand() } else { self.product() }?;
            return Some(terms.into_iter().map(|term| self.summed(term)).collect());
        }
        let close = [("(", ")"), ("{", "}")].into_iter().find(|(open, _)| self.take(open))?.1;
        let mut terms = self.sum()?;
        let function = if name == "min" { "min" } else { "max" };
        if self.take(close) {
            let one = |term: Term| match name {
                "floor" => term,
                "min" | "max" => {
                    Term::Apply(function, vec![term.slot().map_or(term, |id| Term::Slot(self.shape.top(id)))])
                }
                _ => self.magnitude(term),
            };
            return Some(terms.into_iter().map(one).collect());
        }
        while self.take(",") {
            terms = combine(&terms, function, &self.sum()?);
        }
        self.take(close).then_some(terms)
    }

    /// `|x|`: the length of a string or a list, or the absolute value of a number.
    fn magnitude(&self, term: Term) -> Term {
        let is_digits =
            |id: usize| self.shape.style == Style::Plain && self.shape[id].name.starts_with(['s', 'S', 'T']);
        match term.slot().filter(|&id| !matches!(self.shape[id].form, Form::Number | Form::Decimal(_)) || is_digits(id))
        {
            Some(id) => self.shape[id].length.map_or(term, Term::Slot),
            None => Term::Apply("abs", vec![term]),
        }
    }

    /// The sum of a list, or else the total of a term over the rows or the test cases.
    fn summed(&self, term: Term) -> Term {
        let shape = self.shape;
        match term.slot() {
            Some(id) if shape[id].form == Form::List => Term::Apply("sum", vec![term]),
            Some(id)
                if shape[id].form == Form::Number
                    && shape[id].parent.is_some_and(|own| shape[own].form == Form::List) =>
            {
                Term::Apply("sum", vec![Term::Slot(shape.top(id))])
            }
            _ => Term::Apply("total", vec![term]),
        }
    }

    fn number(&mut self) -> Option<Term> {
        let found = regex!(r"^([0-9]+(?:\.[0-9]+)?)(?:[eE]\+?([0-9]{1,2}))?").captures(self.rest)?;
        self.rest = &self.rest[found[0].len()..];
        let (units, places) = plain_number(&found[1])?;
        let exponent: u32 = found.get(2).map_or("0", |digits| digits.as_str()).parse().ok()?;
        if places > exponent {
            return Some(Term::Real(found[0].parse().ok()?));
        }
        let power = match units {
            102..=109 => Some((10, units - 100)),
            1010..=1018 => Some((10, units - 1000)),
            230..=232 | 260..=264 => Some((2, units - 200)),
            _ => None,
        };
        let (Some(flattened), Some((base, power)), 0) = (self.flattened, power, exponent) else {
            return Term::Number(units)
                .with("*", Term::Number(10).with("^", Term::Number((exponent - places).into())))
                .constant()
                .map(Term::Number);
        };
        flattened.set(Some((units, base, power)));
        Some(Term::Number(base.pow(power as u32)))
    }

    /// One side of a comparison. With `is_list`, it may be several names between commas.
    fn side(&mut self, is_list: bool) -> Option<Vec<Term>> {
        let mut terms = self.sum()?;
        while is_list && !terms[0].slots().is_empty() {
            let next = |own: &mut Self| {
                (own.take(",") || own.take("、")).then_some(())?;
                let _ = own.take("...") && own.take(",");
                own.sum().filter(|more| !more[0].slots().is_empty())
            };
            let Some(more) = self.attempt(next) else { break };
            terms.extend(more);
        }
        Some(terms.into_iter().take(MAX_MEANINGS).collect())
    }

    fn operator(&mut self) -> Option<&'static str> {
        ["<=", ">=", "==", "!=", "<", ">", "="].into_iter().find(|sign| self.take(sign))
    }

    /// Reads a chain of comparisons, and gives the facts of each link.
    pub fn chain(&mut self) -> Option<Vec<Vec<Fact>>> {
        let (mut left, mut links) = (self.side(true)?, Vec::new());
        loop {
            let is_list = links.is_empty() && left[0].slots().is_empty();
            let link = |own: &mut Self| {
                own.take("...");
                let operator = own.operator()?;
                let _ = own.take("...") && own.operator().is_some();
                Some((operator, own.side(is_list)?))
            };
            let Some((operator, right)) = self.attempt(link) else { break };
            // Where records of two kinds share their names, each is compared within itself.
            let record =
                |term: &Term| self.shape[term.slot()?].parent.filter(|&own| self.shape[own].form == Form::Record);
            let is_meant = |(a, b): &(&Term, &Term)| {
                record(a).is_none() || record(a) == record(b) || right.iter().all(|own| record(own) != record(a))
            };
            let pairs = left.iter().cartesian_product(&right).filter(is_meant);
            links.push(pairs.flat_map(|(a, b)| self.shape.compare(a, operator, b)).collect());
            // In `3 == a.length == b.length` the constant is what each must equal.
            if !operator.starts_with('=') || !left[0].slots().is_empty() {
                left = right;
            }
        }
        // `x == 0 or 1` is a list of values.
        let has_choice = regex!(r"^ ?(?:or|或者?) ?-?[0-9]").is_match(self.rest);
        (!links.is_empty() && !has_choice).then_some(links)
    }
}
