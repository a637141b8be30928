//! The structure of an input, as a tree of slots. A slot is one place, such as "an item of `nums`", or its length.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::fact::Fact;
use super::term::Term;
use crate::inputs::cursor::plain_number;
use crate::inputs::items::Item;

pub type Id = usize;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Form {
    #[default]
    Number,
    /// With so many places.
    Decimal(u32),
    Length,
    Bool,
    Text,
    List,
    /// A binary tree.
    Tree,
    Record,
    Choice,
}

#[derive(Clone, Debug, Default)]
pub struct Slot {
    pub form: Form,
    pub name: String,
    /// The list, record or choice that holds it, or what it is the length of.
    pub parent: Option<Id>,
    pub length: Option<Id>,
    /// The item of a list or a tree, the fields of a record, or the options of a choice.
    pub parts: Vec<Id>,
    /// What the samples hold here. Decimals are in units of the last place.
    pub numbers: Vec<i128>,
    pub words: Vec<String>,
    /// The bits of a function's integer.
    pub bits: Option<u32>,
    /// In plain text, a list with each item on a line of its own.
    pub is_column: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Style {
    #[default]
    Plain,
    Function,
    /// With the names of its methods.
    Class(Vec<String>),
}

#[derive(Debug, Default)]
pub struct Shape {
    pub style: Style,
    pub slots: Vec<Slot>,
    /// The outermost slots of each line. A function has a line for each parameter.
    pub lines: Vec<Vec<Id>>,
    /// The first line of a test case, and the length that counts the cases.
    pub tests: Option<(usize, Id)>,
    /// The line that ends the input, such as `0, 0`.
    pub closing: Option<String>,
    /// What the structure itself says, such as which number is the length of which list.
    pub facts: Vec<Fact>,
    /// What a statement's names mean, by [`key`]: those without a subscript, and those with one.
    pub names: HashMap<String, Vec<Term>>,
    pub item_names: HashMap<String, Vec<Term>>,
}

/// `x_1`, `x_{1}` and `x1` are one name.
pub fn key(name: &str) -> String {
    name.replace(['_', '{', '}', ' '], "")
}

/// Whether a word is likelier a string of bits than a number.
pub fn is_binary(word: &str) -> bool {
    word.len() >= 3 && word.bytes().all(|digit| matches!(digit, b'0' | b'1')) && word[1..].contains('1')
}

impl std::ops::Index<Id> for Shape {
    type Output = Slot;

    fn index(&self, id: Id) -> &Slot {
        &self.slots[id]
    }
}

impl Shape {
    pub fn add(&mut self, form: Form, parent: Option<Id>) -> Id {
        self.slots.push(Slot { form, parent, ..Slot::default() });
        let id = self.slots.len() - 1;
        match parent {
            Some(parent) if form == Form::Length => self.slots[parent].length = Some(id),
            Some(parent) => self.slots[parent].parts.push(id),
            None => {}
        }
        id
    }

    /// The length of a slot that [`Shape::add_sized`] has added.
    pub fn length_of(id: Id) -> Id {
        id + 1
    }

    /// Adds a slot whose length is that of each of `seen`.
    pub fn add_sized(&mut self, form: Form, parent: Option<Id>, seen: &[&Item]) -> Id {
        let id = self.add(form, parent);
        let length = self.add(Form::Length, Some(id));
        self.slots[length].numbers = seen.iter().map(|item| item.length() as i128).collect();
        id
    }

    /// Adds a number or a string. With no `form`, it is whichever all of `seen` are.
    pub fn add_word(&mut self, form: Option<Form>, parent: Option<Id>, seen: &[&Item]) -> Id {
        let unescaped = |item: &&Item| match (item.text?, item.is_string) {
            (text, true) => serde_json::from_str(&format!("\"{text}\"")).ok(),
            (text, false) => Some(text.to_owned()),
        };
        let words: Vec<String> = seen.iter().filter_map(unescaped).collect();
        let numbers: Option<Vec<(i128, u32)>> = words.iter().map(|word| plain_number(word)).collect();
        let places = numbers.iter().flatten().map(|(_, places)| *places).max().unwrap_or(0).min(18);
        let form = match form {
            Some(Form::Decimal(least)) => Form::Decimal(places.max(least)),
            Some(form) => form,
            None if numbers.is_none() => Form::Text,
            None if words.iter().any(|word| word.len() > 4) && words.iter().all(|word| is_binary(word)) => Form::Text,
            None if places > 0 => Form::Decimal(places),
            None => Form::Number,
        };
        let id = self.add_sized(form, parent, &[]);
        self.slots[Shape::length_of(id)].numbers = words.iter().map(|word| word.chars().count() as i128).collect();
        let places = if let Form::Decimal(places) = form { places } else { 0 };
        let scaled = |(units, own): (i128, u32)| units.checked_mul(10i128.pow(places.checked_sub(own)?));
        self.slots[id].numbers = numbers.into_iter().flatten().filter_map(scaled).collect();
        self.slots[id].words = words;
        id
    }

    /// Lets a statement refer to the slot as `name`, or with `is_item` as `name_i`.
    pub fn call(&mut self, id: Id, name: &str, is_item: bool) {
        let names = if is_item { &mut self.item_names } else { &mut self.names };
        let meanings = names.entry(key(name)).or_default();
        if !meanings.contains(&Term::Slot(id)) {
            meanings.push(Term::Slot(id));
        }
        if self.slots[id].name.is_empty() {
            self.slots[id].name = key(name);
        }
    }

    pub fn tops(&self) -> impl Iterator<Item = Id> + '_ {
        self.lines.iter().flatten().copied()
    }

    /// The slot and those that hold it, the innermost first.
    pub fn path(&self, id: Id) -> impl Iterator<Item = Id> + '_ {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    pub fn top(&self, id: Id) -> Id {
        self.path(id).last().unwrap_or(id)
    }

    /// The lists that repeat the slot, the innermost first.
    pub fn lists_around(&self, id: Id) -> Vec<Id> {
        let holders = self.path(id).skip(if self[id].form == Form::Length { 2 } else { 1 });
        holders.filter(|&holder| matches!(self[holder].form, Form::List | Form::Tree)).collect()
    }

    pub fn depth(&self, id: Id) -> usize {
        self.lists_around(id).len()
    }

    /// The slot and all that it holds, in the order that their values become known.
    pub fn within(&self, id: Id) -> Vec<Id> {
        let parts = self[id].parts.iter().flat_map(|&part| self.within(part));
        self[id].length.into_iter().chain(parts).chain([id]).collect()
    }

    /// The numbers and strings in the slot, at any depth.
    pub fn leaves(&self, id: Id) -> Vec<Id> {
        let is_leaf = |&own: &Id| self[own].parts.is_empty() && (own == id || self[own].form != Form::Length);
        self.within(id).into_iter().filter(is_leaf).collect()
    }

    pub fn is_in_tests(&self, id: Id) -> bool {
        self.tests.is_some_and(|(first, _)| self.lines[first..].iter().flatten().contains(&self.top(id)))
    }

    /// The fields of a list of records whose first two are integers, as edges are.
    pub fn edge_fields(&self, list: Id) -> Option<&[Id]> {
        let record = &self[*self[list].parts.first().filter(|_| self[list].form == Form::List)?];
        let ends = record.parts.get(..2).filter(|_| record.form == Form::Record)?;
        ends.iter().all(|&end| self[end].form == Form::Number).then_some(&record.parts[..])
    }

    /// Gives every slot a name of its own that a description allows.
    pub fn name_all(&mut self) {
        const RESERVED: &str = "index value bool min max abs len sum count total var on if set step in not and or";
        let mut taken: HashSet<String> = RESERVED.split(' ').map(str::to_owned).collect();
        let is_parameter = |id: Id| self.style != Style::Plain && self[id].parent.is_none();
        let (parameters, others): (Vec<Id>, Vec<Id>) = (0..self.slots.len()).partition(|&id| is_parameter(id));
        taken.extend(parameters.iter().map(|&id| self[id].name.clone()));
        let sizes: Vec<Id> = self.facts.iter().flat_map(Fact::slots).collect();
        for id in others.into_iter().sorted_by_key(|&id| self[id].name.is_empty()).collect_vec() {
            let slot = &self[id];
            let usual = match slot.form {
                _ if !slot.name.is_empty() => slot.name.clone(),
                Form::Length if self.depth(id) == 0 => format!("{}_len", self[self.top(id)].name),
                Form::Length => format!("{}_width", self[self.top(id)].name),
                Form::Number if sizes.contains(&id) => "n m k q".to_owned(),
                Form::Text if slot.parent.is_none() => "s t".to_owned(),
                Form::List if slot.parent.is_none() => "a b c d".to_owned(),
                _ if slot.parent.is_some_and(|parent| self[parent].form != Form::Record) => format!("item{id}"),
                _ => "x y z w u v".to_owned(),
            };
            let numbered = (2..).map(|number| format!("{}{number}", usual.split(' ').next().unwrap_or("x")));
            let name = usual.split(' ').map(str::to_owned).chain(numbered).find(|name| !taken.contains(name));
            self.slots[id].name = name.unwrap_or_default();
            taken.insert(self[id].name.clone());
        }
    }
}
