//! Finds the slots that a statement means by `nums[i]`, `grid[i].length`, `a_{i,j}` or `Node.val`.

use itertools::Itertools;
use regex::regex;

use super::fact::{Fact, Trait};
use super::shape::{Form, Id, Shape, Style, key};
use super::term::Term;

/// The name with its subscripts, indices and members that starts `text`.
pub fn reference(text: &str) -> Option<&str> {
    let pattern = pattern!(
        r"^[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+|_\{[^{}]{0,12}\})*(?:\[[^\[\]]{1,12}\]|\.",
        r"(?:length|size|len|val|value)\b(?:\(\))?)*"
    );
    pattern.find(text).map(|found| found.as_str())
}

/// Every reference in `text`, with its offset.
pub fn references(text: &str) -> Vec<(usize, &str)> {
    let mut found: Vec<(usize, &str)> = Vec::new();
    for word in regex!(r"'[^']'|[A-Za-z][A-Za-z0-9_]*(?:'s\b)?").find_iter(text) {
        if found.last().is_none_or(|(at, last)| at + last.len() <= word.start()) {
            found.extend(reference(&text[word.start()..]).map(|name| (word.start(), name)));
        }
    }
    found
}

impl Shape {
    /// Each thing that `written` may stand for. A name that the shape lacks gives none.
    pub fn resolve(&self, written: &str) -> Vec<Term> {
        let (name, rest) =
            written.split_at(regex!(r"^(?:[^\[.{]|\{[^}]*\})*").find(written).map_or(0, |name| name.end()));
        let mut terms = self.named(name);
        // In plain text `x[i]` is one more way to write `x_i`.
        if terms.is_empty() && rest.starts_with("[") && self.style == Style::Plain {
            return self.named(&format!("{name}_i"));
        }
        let steps = regex!(r"\[[^\]]*\]|\.[a-z]+").find_iter(rest).map(|step| step.as_str()).collect_vec();
        for (place, step) in steps.iter().enumerate() {
            let is_measured = steps[place..].iter().any(|later| later.starts_with(".l") || later.starts_with(".s"));
            terms = terms.iter().flat_map(|term| self.step(term, step, is_measured)).collect();
        }
        terms
    }

    fn named(&self, name: &str) -> Vec<Term> {
        let lookup = |names: &std::collections::HashMap<String, Vec<Term>>, name: &str| {
            let alike = names.iter().filter(|(own, _)| own.eq_ignore_ascii_case(name)).min_by_key(|(own, _)| *own);
            names.get(name).or(alike.map(|(_, terms)| terms)).cloned()
        };
        let whole = key(name);
        if matches!(name, "an" | "in" | "on") {
            return Vec::new();
        }
        if let Some(terms) = self.names.get(&whole).or(self.item_names.get(&whole)) {
            return terms.clone();
        }
        let flattened = regex!(r"^(.+?)(ij|i|j|[0-9]|n)$")
            .captures(name)
            .filter(|found| found[1].len() == 1 || name.ends_with(['i', 'j']));
        let split = name.rsplit_once('_').or_else(|| Some(name.split_at(flattened?[1].len())));
        let Some((base, subscript)) = split.map(|(base, subscript)| (key(base), subscript)) else {
            // `A` and `I` are also words.
            return lookup(&self.names, &whole).filter(|_| !matches!(name, "a" | "A" | "I")).unwrap_or_default();
        };
        let depth = 1 + subscript.matches(',').count() + usize::from(key(subscript) == "ij");
        let descend = |terms: Vec<Term>, steps: usize| {
            (0..steps).fold(terms, |terms, _| terms.iter().flat_map(|term| self.step(term, "[i]", false)).collect())
        };
        if let Some(terms) = self.item_names.get(&base) {
            return descend(terms.clone(), depth - 1);
        }
        match lookup(&self.names, &base) {
            Some(terms) if name.ends_with('2') && !name.contains('_') && self.is_number(&terms[0]) => {
                vec![terms[0].clone().with("^", Term::Number(2))]
            }
            Some(terms) => descend(terms, depth),
            // `x_i` for `x_1` and `x_2`.
            None => {
                let numbered = (0..10).map(|number| format!("{base}{number}"));
                numbered
                    .filter_map(|name| self.names.get(&name).or(self.item_names.get(&name)))
                    .flatten()
                    .cloned()
                    .collect()
            }
        }
    }

    fn is_number(&self, term: &Term) -> bool {
        term.slot().is_none_or(|id| matches!(self[id].form, Form::Number | Form::Length))
    }

    fn step(&self, term: &Term, step: &str, is_measured: bool) -> Vec<Term> {
        let slots = |ids: &[Id]| ids.iter().map(|&id| Term::Slot(id)).collect_vec();
        let place = step.trim_matches(['[', ']']).parse::<usize>().ok().filter(|_| !is_measured);
        let item_at = |from_one: Term| vec![Term::Apply("[", vec![term.clone(), from_one])];
        let numbered = |place: usize| item_at(Term::Number(place as i128 + 1));
        if let Some(last) = regex!(r"^\[ ?([mn]) ?- ?1 ?\]").captures(step).filter(|_| self.style != Style::Plain) {
            return self.named(&last[1]).into_iter().flat_map(item_at).collect();
        }
        let Some(id) = term.slot() else { return place.map(numbered).unwrap_or_default() };
        match (self[id].form, place) {
            _ if step.starts_with(".v") => slots(&self[id].parts),
            (Form::Record, _) if step.starts_with('.') => vec![Term::Number(self[id].parts.len() as i128)],
            _ if step.starts_with('.') => slots(self[id].length.as_slice()),
            (Form::Record, Some(place)) => slots(self[id].parts.get(place..=place).unwrap_or_default()),
            (Form::List | Form::Text, Some(place)) if self.style != Style::Plain => numbered(place),
            (Form::List | Form::Record, _) => slots(&self[id].parts),
            (Form::Text | Form::Number, None) => vec![term.clone()],
            _ => Vec::new(),
        }
    }

    /// Gives `name` a meaning by which `term` is `times * name + plus`.
    pub fn define(&mut self, name: &str, term: Term, (times, plus): (i128, i128)) {
        if let Some(id) = term.slot() {
            if (times, plus) == (1, 0) && self[id].name.is_empty() {
                self.slots[id].name = key(name);
            }
            if self[id].form == Form::Length && self.depth(id) > 0 && !name.contains('_') {
                self.facts.push(Fact::Has(id, Trait::Shared));
            }
            if times > 1 {
                self.facts.push(Fact::Has(id, Trait::Step(times, plus.rem_euclid(times))));
            }
        }
        let term = term.plus(-plus);
        self.names.insert(key(name), vec![if times == 1 { term } else { term.with("/", Term::Number(times)) }]);
    }

    /// Learns the names that a statement gives to lengths, as in `n == nums.length` or "an `m x n` grid".
    pub fn learn_names(&mut self, text: &str) {
        let linear = regex!(r"^(?:([2-9]) ?\*? ?)?([A-Za-z]\w*)(?: ?([-+]) ?([0-9]))?$");
        let sides = regex!(r"(?:[\w.\[\]]+(?: ?[-+*] ?\w+)* ?==? ?)+[\w.\[\]]+(?: ?[-+*] ?\w+)*(?-u)");
        let text = regex!(r"[^\x00-\x7f]").replace_all(text, ";");
        let mut found = Vec::new();
        for chain in sides.find_iter(&text) {
            let sides =
                chain.as_str().split('=').map(|side| side.trim().trim_end_matches('.')).filter(|side| !side.is_empty());
            for (name, measured) in
                sides.clone().cartesian_product(sides).filter(|(_, other)| other.contains(".length"))
            {
                let (Some(name), Some(own)) = (linear.captures(name), reference(measured)) else { continue };
                let number = |group: usize| name.get(group).and_then(|digits| digits.as_str().parse::<i128>().ok());
                let plus =
                    number(4).unwrap_or(0) * if name.get(3).is_some_and(|sign| sign.as_str() == "-") { -1 } else { 1 };
                let Ok(more) =
                    format!("{}{}", measured[own.len()..].replace(' ', ""), if own == measured { "0" } else { "" })
                        .parse::<i128>()
                else {
                    continue;
                };
                found.push((name[2].to_owned(), own, (number(1).unwrap_or(1), plus - more)));
            }
        }
        for (name, measured, linear) in found.into_iter().sorted_by_key(|(_, _, linear)| *linear != (1, 0)) {
            if let (true, Some(term)) = (self.resolve(&name).is_empty(), self.resolve(measured).into_iter().next()) {
                self.define(&name, term, linear);
            }
        }
    }

    /// Gives the names that are still unknown to the lengths that the story suggests, or that have none.
    pub fn guess_names(&mut self, story: &str, constraints: &str) {
        let is_unknown = |shape: &Shape, name: &str| {
            shape.resolve(name).is_empty() && references(constraints).iter().any(|(_, own)| *own == name)
        };
        let width = |shape: &Shape, list: Id| {
            shape[*shape[list].parts.first()?]
                .length
                .filter(|&id| shape[shape[id].parent.unwrap_or(id)].form != Form::Number)
        };
        let grid = self.tops().find_map(|list| Some([self[list].length?, width(self, list)?]));
        if let (Some(sizes), Some(found)) = (grid, regex!(r"(?-u)\b([a-zA-Z]) ?[x*] ?([a-zA-Z])\b").captures(story)) {
            for (name, size) in [&found[1], &found[2]].into_iter().zip(sizes) {
                if is_unknown(self, name) {
                    self.define(name, Term::Slot(size), (1, 0));
                }
            }
        }
        for name in ["n", "m", "N"] {
            let is_tied =
                |length: Id| self.style == Style::Plain && self.facts.iter().any(|fact| fact.slots().contains(&length));
            let is_free = |&length: &Id| {
                !is_tied(length) && self[length].name.is_empty() && self[self.top(length)].form != Form::Number
            };
            let free = self.tops().filter_map(|top| self[top].length).find(is_free);
            if let Some(length) = free.filter(|_| is_unknown(self, name)) {
                self.define(name, Term::Slot(length), (1, 0));
            }
        }
    }
}
