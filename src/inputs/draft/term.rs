//! Formulas over the slots of an input, and the little algebra that turns a constraint into a bound.

use super::shape::Id;
use crate::inputs::description::MAX_NUMBER;

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(i128),
    Real(f64),
    Slot(Id),
    /// The position in the list, from 1.
    Index,
    /// An operator or a function, by its spelling in a description. `total` sums over the whole input.
    Apply(&'static str, Vec<Term>),
}

/// The least and the greatest value, where they are known.
pub type Interval = (Option<i128>, Option<i128>);

fn compute(operator: &str, a: i128, b: i128) -> Option<i128> {
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div_euclid(b),
        "%" => a.checked_rem_euclid(b),
        "^" => a.checked_pow(b.try_into().ok()?),
        "min" => Some(a.min(b)),
        "max" => Some(a.max(b)),
        _ => None,
    }
    .filter(|result| result.unsigned_abs() <= MAX_NUMBER as u128)
}

impl Term {
    /// `self operator other`, with constants worked out.
    pub fn with(self, operator: &'static str, other: Term) -> Term {
        if let (Term::Number(a), Term::Number(b)) = (&self, &other)
            && let Some(result) = compute(operator, *a, *b)
        {
            return Term::Number(result);
        }
        match (&self, operator, &other) {
            (Term::Number(10), "^", Term::Number(power @ -18..0)) => Term::Real(10f64.powi(*power as i32)),
            // With `len == 2 * n`, the name `n` stands for half of an even length.
            (Term::Number(_), "*", Term::Apply("/", halved)) if halved[1] == self => halved[0].clone(),
            (_, "+", Term::Number(number)) => self.plus(*number),
            (_, "-", Term::Number(number)) => self.plus(-number),
            (Term::Number(number), "+", _) => other.plus(*number),
            (Term::Number(0), "-", Term::Real(real)) => Term::Real(-real),
            (Term::Real(real), "*", Term::Number(number)) => Term::Real(real * *number as f64),
            _ => Term::Apply(operator, vec![self, other]),
        }
    }

    pub fn plus(self, number: i128) -> Term {
        if let Term::Apply("+", operands) = &self
            && let Term::Number(own) = operands[1]
        {
            return operands[0].clone().plus(own.saturating_add(number));
        }
        match self {
            _ if number == 0 => self,
            Term::Number(own) => Term::Number(own.saturating_add(number)),
            _ => Term::Apply("+", vec![self, Term::Number(number)]),
        }
    }

    /// The term without the constant that is added to it, and that constant.
    pub fn split(&self) -> (Term, i128) {
        match self {
            Term::Apply("+", operands) => {
                operands[1].constant().map_or((self.clone(), 0), |own| (operands[0].clone(), own))
            }
            _ => (self.clone(), 0),
        }
    }

    pub fn constant(&self) -> Option<i128> {
        match *self {
            Term::Number(number) => Some(number),
            Term::Real(real) if real.fract() == 0.0 && real.abs() < 1e30 => Some(real as i128),
            _ => None,
        }
    }

    pub fn slot(&self) -> Option<Id> {
        if let Term::Slot(id) = self { Some(*id) } else { None }
    }

    pub fn slots(&self) -> Vec<Id> {
        match self {
            Term::Slot(id) => vec![*id],
            Term::Apply(_, operands) => operands.iter().flat_map(Term::slots).collect(),
            _ => Vec::new(),
        }
    }

    pub fn replace(&self, old: &Term, new: &Term) -> Term {
        match self {
            _ if self == old => new.clone(),
            Term::Apply(operator, operands) => match &operands[..] {
                [a, b] => a.replace(old, new).with(operator, b.replace(old, new)),
                _ => Term::Apply(operator, operands.iter().map(|operand| operand.replace(old, new)).collect()),
            },
            _ => self.clone(),
        }
    }

    /// Rewrites `self <= other`, or `>=` unless `is_upper`, as a bound of slot `id`. Factors are taken to be positive.
    pub fn isolate(&self, other: Term, is_upper: bool, id: Id) -> Option<(Term, bool)> {
        if other.slots().contains(&id) {
            return if self.slots().contains(&id) { None } else { other.isolate(self.clone(), !is_upper, id) };
        }
        let Term::Apply(operator, operands) = self else {
            return (self.slot() == Some(id)).then_some((other, is_upper));
        };
        let [a, b] = &operands[..] else { return None };
        let is_first = a.slots().contains(&id);
        let (own, rest) = if is_first { (a, b.clone()) } else { (b, a.clone()) };
        match *operator {
            "+" => own.isolate(other.with("-", rest), is_upper, id),
            "-" if is_first => own.isolate(other.with("+", rest), is_upper, id),
            "-" => own.isolate(rest.with("-", other), !is_upper, id),
            "*" if is_upper => own.isolate(other.with("/", rest), true, id),
            "*" => own.isolate(other.plus(-1).with("/", rest).plus(1), false, id),
            "/" if is_first && is_upper => own.isolate(other.plus(1).with("*", rest).plus(-1), true, id),
            "/" if is_first => own.isolate(other.with("*", rest), false, id),
            _ => None,
        }
    }

    pub fn interval(&self, of_slot: &dyn Fn(Id) -> Interval) -> Interval {
        let (operator, a, b) = match self {
            Term::Slot(id) => return of_slot(*id),
            Term::Apply(operator, operands) if operands.len() == 2 => {
                (*operator, operands[0].interval(of_slot), operands[1].interval(of_slot))
            }
            _ => return (self.constant(), self.constant()),
        };
        let both = |a: Option<i128>, b: Option<i128>| compute(operator, a?, b?);
        match operator {
            "+" => (both(a.0, b.0), both(a.1, b.1)),
            "-" => (both(a.0, b.1), both(a.1, b.0)),
            "min" => (both(a.0, b.0), both(a.1, b.1).or(a.1).or(b.1)),
            "max" => (both(a.0, b.0).or(a.0).or(b.0), both(a.1, b.1)),
            "*" | "^" if a.0 >= Some(0) && b.0 >= Some(0) => (both(a.0, b.0), both(a.1, b.1)),
            "/" if a.0 >= Some(0) && b.0 > Some(0) => (both(a.0, b.1), both(a.1, b.0)),
            _ => (None, None),
        }
    }

    /// The term as a description writes it. `name` writes a slot, if it can be named at this point.
    pub fn write(&self, name: &dyn Fn(Id) -> Option<String>) -> Option<String> {
        let (operator, operands) = match self {
            Term::Slot(id) => return name(*id),
            Term::Index => return Some("index".to_owned()),
            Term::Apply(operator, operands) => (*operator, operands),
            _ => return self.constant().map(show_number),
        };
        let operand = |place: usize, least: u8| {
            let text = operands[place].write(name)?;
            Some(if operands[place].tightness() < least { format!("({text})") } else { text })
        };
        let own = self.tightness();
        Some(match (operator, &operands[..]) {
            ("total", _) => return None,
            ("[", _) => format!("{}[{}]", operand(0, 0)?, operand(1, 0)?),
            ("+", [_, Term::Number(number @ ..0)]) => format!("{}-{}", operand(0, own)?, show_number(-number)),
            ("-", [Term::Number(0), _]) => format!("-{}", operand(1, own + 1)?),
            ("^", _) => format!("{}^{}", operand(0, own + 1)?, operand(1, own + 1)?),
            ("+" | "-" | "*" | "/" | "%", _) => format!("{}{operator}{}", operand(0, own)?, operand(1, own + 1)?),
            _ => {
                let operands: Option<Vec<String>> = (0..operands.len()).map(|place| operand(place, 0)).collect();
                format!("{operator}({})", operands?.join(", "))
            }
        })
    }

    fn tightness(&self) -> u8 {
        match self {
            Term::Number(number) if show_number(*number).contains(['-', '^']) => 0,
            Term::Apply("+" | "-", _) => 0,
            Term::Apply("*" | "/" | "%", _) => 1,
            Term::Apply("^", _) => 2,
            _ => 3,
        }
    }
}

/// `2e5` and `2^31-1` for what a statement would write so.
pub fn show_number(number: i128) -> String {
    let (sign, size) = (if number < 0 { "-" } else { "" }, number.unsigned_abs());
    let digits = size.to_string();
    let significant = digits.trim_end_matches('0');
    match digits.len() - significant.len() {
        zeros @ 4.. if significant.len() <= 2 => format!("{sign}{significant}e{zeros}"),
        _ if size > 1 << 19 && size.is_power_of_two() => format!("{sign}2^{}", size.ilog2()),
        _ if number > 1 << 19 && (size + 1).is_power_of_two() => format!("2^{}-1", size.ilog2() + 1),
        _ => number.to_string(),
    }
}
