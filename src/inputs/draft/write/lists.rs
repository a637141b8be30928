//! Writes a list as the shape that says most about it: a graph, a permutation, a grid, a matrix or an array.

use itertools::Itertools;

use super::Writer;
use super::words::spell;
use crate::inputs::draft::fact::{Fact, Trait};
use crate::inputs::draft::shape::{Form, Id, Style};
use crate::inputs::draft::term::Term;

impl Writer<'_> {
    pub fn list(&self, id: Id) -> Option<String> {
        let (slot, item) = (&self.shape[id], *self.shape[id].parts.first()?);
        let graph = self.traits(id, |found| if let Trait::Graph(option) = found { Some(*option) } else { None });
        if !graph.is_empty() {
            return self.graph(id, &graph);
        }
        let size = self.size(slot.length?)?;
        if self.has(id, &Trait::Permutation) {
            self.has(id, &Trait::Distinct(None));
            let from = if self.shape[item].numbers.contains(&0) { ", from=0" } else { "" };
            let is_free = self.solved.bounds[item].conditions.is_empty() && !slot.is_column;
            return is_free.then(|| format!("permutation({size}{from})"));
        }
        if let Some(text) = self.rectangle(id, item, &size) {
            return Some(text);
        }
        let keys = self.traits(id, |found| if let Trait::Distinct(key) = found { Some(*key) } else { None });
        let mut options = match keys.iter().flatten().min() {
            Some(key) => format!(", distinct={key}"),
            None if keys.is_empty() => String::new(),
            None => ", distinct".to_owned(),
        };
        if self.has(id, &Trait::Sorted) {
            options += ", sorted";
        }
        let value = self.value(item)?;
        Some(match slot.form {
            Form::Tree => format!("binary_tree({size}, {value}{options})"),
            _ if slot.is_column && self.shape[item].parts.is_empty() => format!("array({size}, [{value}]{options})"),
            _ => format!("array({size}, {value}{options})"),
        })
    }

    /// A grid or a matrix, if the rows are of one length and nothing is said about them as rows.
    fn rectangle(&self, id: Id, row: Id, height: &str) -> Option<String> {
        let width = self.shape[row].length.filter(|_| matches!(self.shape[row].form, Form::List | Form::Text))?;
        let is_shared = |term: Term| term.slots().iter().all(|&own| self.solved.depth(self.shape, own) == 0);
        let cell = self.shape[row].parts.first().copied().unwrap_or(row);
        let is_about_rows = |fact: &Fact| match fact {
            Fact::Has(_, Trait::Letters(_) | Trait::DistinctCells | Trait::Text) => false,
            Fact::Has(own, Trait::Once(_)) => *own == row,
            Fact::Has(own, _) => [id, row].contains(own) || (*own == cell && self.shape[cell].form == Form::Text),
            _ => false,
        };
        if !is_shared(self.solved.size(width))
            || self.solved.facts.iter().any(is_about_rows)
            || !self.solved.bounds[row].conditions.is_empty()
            || !self.shape[cell].parts.is_empty()
        {
            return None;
        }
        let is_plain = self.shape.style == Style::Plain;
        let is_letter = self.shape[cell].length.is_some_and(|length| self.solved.size(length) == Term::Number(1));
        let is_grid =
            if cell == row { !is_letter && self.shape[id].is_column == is_plain } else { is_letter && !is_plain };
        if is_grid && self.shape[cell].form == Form::Text {
            self.has(cell, &Trait::Text);
            return Some(format!(
                "grid({height}, {}, {}{})",
                self.size(width)?,
                spell(self.letters(cell)),
                self.once(id)
            ));
        }
        let distinct = if cell != row && self.has(id, &Trait::DistinctCells) { ", distinct" } else { "" };
        if cell == row {
            None
        } else {
            Some(format!("matrix({height}, {}, {}{distinct})", self.size(width)?, self.value(cell)?))
        }
    }

    fn graph(&self, id: Id, properties: &[&str]) -> Option<String> {
        let (fields, length) = (self.shape.edge_fields(id)?, self.shape[id].length?);
        let (ends, weights) = fields.split_at(2);
        let [first, second] = [0, 1].map(|end| &self.solved.bounds[ends[end]]);
        let is_seen = |number: i128| ends.iter().any(|&end| self.shape[end].numbers.contains(&number));
        let from = first.interval.0.unwrap_or(i128::from(!is_seen(0)));
        let is_ordered = second.low.iter().any(|term| term.slots().contains(&ends[0]));
        let is_about_ends = |(a, operator, b): &(Term, &str, Term)| {
            *operator == "!=" && [a, b].iter().all(|side| side.slot().is_some_and(|own| ends.contains(&own)))
        };
        if !(0..=1).contains(&from) || !first.conditions.is_empty() || !second.conditions.iter().all(is_about_ends) {
            return None;
        }
        let is_tree = properties.contains(&"tree");
        let is_option = |option: &&&str| !is_tree && !matches!(**option, "simple" | "tree");
        let mut options = properties.iter().filter(is_option).unique().map(|option| format!(", {option}")).join("");
        if !properties.contains(&"multi") {
            self.traits(id, |found| matches!(found, Trait::Distinct(None | Some(2))).then_some(()));
        }
        options += if is_ordered { ", ordered" } else { "" };
        options += if from == 0 { ", from=0" } else { "" };
        match &weights.iter().map(|&weight| self.value(weight)).collect::<Option<Vec<_>>>()?[..] {
            [] => {}
            [weight] => options += &format!(", weight={weight}"),
            several => options += &format!(", weight=[{}]", several.join(", ")),
        }
        let last = second.high.iter().find(|term| !term.slots().contains(&ends[0]));
        let counted = self.solved.bounds[length].equal.is_some() || self.is_declared(length);
        let vertices = match last {
            _ if is_tree && counted => self.solved.size(length).plus(1),
            Some(last) => last.clone().plus(1 - from),
            None => return None,
        };
        let vertices = self.term(&vertices, length).filter(|text| !text.contains("value"));
        let vertices = vertices.or_else(|| is_tree.then(|| format!("{}+1", self.shape[length].name)))?;
        Some(if is_tree {
            format!("tree({vertices}{options})")
        } else {
            format!("graph({vertices}, {}{options})", self.size(length)?)
        })
    }
}
