//! Writes a shape and its facts as a description. A fact that it cannot express makes it give nothing.

mod lists;
mod words;

use std::cell::RefCell;
use std::collections::HashSet;

use itertools::Itertools;
use regex::regex;

use super::bounds::Solved;
use super::fact::{Fact, Trait};
use super::shape::{Form, Id, Shape, Style};
use super::term::{Term, show_number};

pub struct Written {
    pub text: String,
    /// The slots whose bounds or letters are only those of the samples.
    pub unstated: Vec<Id>,
    /// The parameters whose stated bounds pass their type's.
    pub narrowed: Vec<Id>,
}

struct Writer<'a> {
    shape: &'a Shape,
    solved: &'a Solved,
    notes: RefCell<Notes>,
}

#[derive(Default)]
struct Notes {
    /// The positions of the facts that have been written.
    used: HashSet<usize>,
    unstated: Vec<Id>,
    narrowed: Vec<Id>,
}

pub fn write(shape: &Shape, facts: &[Fact]) -> Option<Written> {
    let solved = Solved::new(shape, facts)?;
    let writer = Writer { shape, solved: &solved, notes: RefCell::default() };
    let text = writer.lines()?.join("\n") + "\n";
    let Notes { used, unstated, narrowed } = writer.notes.into_inner();
    let is_written = |(place, fact): (usize, &Fact)| {
        used.contains(&place) || fact.sides().is_some() || matches!(fact, Fact::Has(_, Trait::Shared))
    };
    solved.facts.iter().enumerate().all(is_written).then_some(Written { text, unstated, narrowed })
}

impl Writer<'_> {
    /// What `pick` makes of the facts, which then count as written.
    fn take<T>(&self, pick: impl Fn(&Fact) -> Option<T>) -> Vec<T> {
        let found = self.solved.facts.iter().enumerate().filter_map(|(place, fact)| Some((place, pick(fact)?)));
        let (places, found): (Vec<usize>, Vec<T>) = found.unzip();
        self.notes.borrow_mut().used.extend(places);
        found
    }

    fn traits<T>(&self, id: Id, pick: impl Fn(&Trait) -> Option<T>) -> Vec<T> {
        self.take(|fact| match fact {
            Fact::Has(own, found) if *own == id => pick(found),
            _ => None,
        })
    }

    fn has(&self, id: Id, wanted: &Trait) -> bool {
        !self.traits(id, |found| (found == wanted).then_some(())).is_empty()
    }

    fn lines(&self) -> Option<Vec<String>> {
        let (mut lines, mut indent) = (self.counters(), "");
        for (number, tops) in self.solved.lines.iter().enumerate() {
            if let Some((_, count)) = self.shape.tests.filter(|(first, _)| *first == number) {
                lines.push(format!("repeat {} {{", self.size(count)?));
                indent = "  ";
            }
            let slots = tops.iter().flat_map(|&top| self.shape.within(top)).collect_vec();
            for &length in slots.iter().filter(|&&id| self.is_declared(id)) {
                lines.push(format!("{indent}let {}: {}", self.shape[length].name, self.range(length)?));
            }
            let fields: Option<Vec<String>> = tops.iter().map(|&top| self.field(top, true)).collect();
            lines.push(format!("{indent}{}", fields?.join(", ")));
            for (term, limit) in self.take(|fact| match fact {
                Fact::Total(term, limit) if term.slot().is_none() && self.shape.style == Style::Plain => {
                    slots.contains(&self.solved.last(&term.slots())?).then(|| (term.clone(), *limit))
                }
                _ => None,
            }) {
                let name = |id: Id| (self.solved.depth(self.shape, id) == 0).then(|| self.shape[id].name.clone());
                lines.push(format!("{indent}total {} <= {}", term.write(&name)?, show_number(limit)));
            }
        }
        lines.extend(self.shape.tests.map(|_| "}".to_owned()));
        lines.extend(self.shape.closing.clone());
        lines.extend(self.method_rules()?);
        Some(lines)
    }

    fn counters(&self) -> Vec<String> {
        let counter = |fact: &Fact| match fact {
            Fact::NeverEmpty(_) => Some("var held: 0".to_owned()),
            Fact::Has(id, Trait::Rising(_)) => Some(format!("var last_{}: -1e18", self.shape[*id].name)),
            _ => None,
        };
        self.solved.facts.iter().filter_map(counter).unique().collect()
    }

    /// Counts what a class holds by the names of its methods.
    fn method_rules(&self) -> Option<Vec<String>> {
        let Style::Class(methods) = &self.shape.style else { return Some(Vec::new()) };
        let guarded = self.take(|fact| if let Fact::NeverEmpty(methods) = fact { Some(methods.clone()) } else { None });
        let (guarded, adds) = (guarded.concat(), regex!("^(push|add|insert|en[qQ]ueue|offer|append)"));
        if guarded.is_empty() {
            return Some(Vec::new());
        }
        let rule = |method: &String| {
            if adds.is_match(method) {
                Some(format!("on {method} set held = held+1"))
            } else if regex!("^(pop|remove|de[qQ]ueue|poll|delete|erase)").is_match(method) {
                Some(format!("on {method} if held > 0 set held = held-1"))
            } else {
                guarded.contains(method).then(|| format!("on {method} if held > 0"))
            }
        };
        methods.iter().any(|method| adds.is_match(method)).then(|| methods.iter().filter_map(rule).collect())
    }

    /// Whether a formula names the slot.
    fn is_named(&self, id: Id) -> bool {
        self.solved.bounds.iter().any(|bounds| {
            let compared = bounds.conditions.iter().flat_map(|(a, _, b)| [a, b]);
            let mut terms = bounds.low.iter().chain(&bounds.high).chain(&bounds.equal).chain(compared);
            terms.any(|term| term.slots().contains(&id))
        })
    }

    /// Whether the slot is a length that needs a `let`.
    fn is_declared(&self, id: Id) -> bool {
        let is_free = self.shape[id].form == Form::Length && self.solved.bounds[id].equal.is_none();
        let is_totalled =
            |fact: &Fact| matches!(fact, Fact::Total(term @ Term::Apply(..), _) if term.slots().contains(&id));
        is_free
            && self.solved.depth(self.shape, id) == 0
            && (self.shape.depth(id) > 0 || self.is_named(id) || self.solved.facts.iter().any(is_totalled))
    }

    /// How a formula at slot `at` refers to slot `id`, if it can.
    fn name(&self, id: Id, at: Id) -> Option<String> {
        let (shape, slot) = (self.shape, &self.shape[id]);
        if id == at {
            return Some("value".to_owned());
        } else if slot.form == Form::Length && !self.is_declared(id) {
            return Some(format!("len({})", self.name(slot.parent?, at)?));
        }
        let Some(parent) = slot.parent.filter(|_| slot.form != Form::Length) else { return Some(slot.name.clone()) };
        let is_parallel = shape.depth(id) == 1 && shape.depth(at) == 1 && shape.top(id) != shape.top(at);
        match shape[parent].form {
            Form::Record if shape.depth(id) == 0 || shape.path(at).contains(&parent) => Some(slot.name.clone()),
            Form::Record => {
                let place = shape[parent].parts.iter().position(|&field| field == id)?;
                Some(format!("{}[{}]", self.name(parent, at)?, place + 1))
            }
            Form::List if is_parallel => Some(format!("{}[index]", self.name(parent, at)?)),
            _ => None,
        }
    }

    fn term(&self, term: &Term, at: Id) -> Option<String> {
        term.write(&|id| self.name(id, at))
    }

    fn size(&self, length: Id) -> Option<String> {
        match &self.solved.bounds[length].equal {
            Some(term) => self.term(term, length),
            None if self.is_declared(length) => Some(self.shape[length].name.clone()),
            None => self.range(length),
        }
    }

    fn field(&self, id: Id, is_labelled: bool) -> Option<String> {
        let value = self.value(id)?;
        Some(if is_labelled { format!("{}: {value}", self.shape[id].name) } else { value })
    }

    /// The slot's value, with its conditions after it.
    fn value(&self, id: Id) -> Option<String> {
        let slot = &self.shape[id];
        let parts =
            |write: &dyn Fn(Id) -> Option<String>| slot.parts.iter().map(|&id| write(id)).collect::<Option<Vec<_>>>();
        let mut text = match slot.form {
            Form::Bool => "bool".to_owned(),
            Form::List | Form::Tree => self.list(id)?,
            Form::Choice => parts(&|option| self.value(option))?.join("\n  | "),
            Form::Record => format!("[{}]", parts(&|field| self.field(field, self.is_named(field)))?.join(", ")),
            _ => self.word(id)?,
        };
        let condition = |(a, operator, b): &(Term, &str, Term)| {
            Some(format!("{} {operator} {}", self.term(a, id)?, self.term(b, id)?))
        };
        let conditions: Vec<String> = self.solved.bounds[id].conditions.iter().map(condition).collect::<Option<_>>()?;
        if !conditions.is_empty() {
            // A condition belongs to one option of a choice, so each gets it.
            let guard = format!(" if {}", conditions.iter().unique().join(" and "));
            text = if slot.parts.is_empty() { text.replace(" | ", &format!("{guard} | ")) } else { text } + &guard;
        }
        if self.rise(id).is_some() {
            text += &format!(" set last_{} = value", slot.name);
        }
        Some(text)
    }

    fn rise(&self, id: Id) -> Option<i128> {
        self.traits(id, |found| if let Trait::Rising(rise) = found { Some(*rise) } else { None }).into_iter().max()
    }
}
