//! Drafts an input description from a statement and its samples, or from the samples alone.
//!
//! The signature or the samples give a `Shape`. Each sentence of the statement is then read as claims about its slots.
//! A claim is kept only if the description that it leads to accepts every sample and can be drawn from, so a
//! misreading costs a constraint, which is quoted, and never the draft.

/// A regular expression that is written in several pieces.
macro_rules! pattern {
    ($($piece:literal),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(concat!($($piece),+)).expect("a valid pattern"));
        &*PATTERN
    }};
}

mod bounds;
mod calls;
mod clause;
mod comparison;
mod fact;
mod formula;
mod function;
mod hints;
mod letters;
mod markup;
mod names;
mod observed;
mod plain;
mod properties;
mod reading;
mod shape;
mod spelling;
mod statement;
mod term;
#[cfg(test)]
mod tests;
mod wording;
mod write;

use std::cell::Cell;

use itertools::Itertools;
use serde::Serialize;

use self::fact::{Claim, Fact, Trait};
use self::reading::Reading;
use self::shape::{Id, Shape};
use self::statement::Statement;
use self::write::Written;
use super::description::Description;
use crate::model::{Signature, text};

/// Only so much of a statement is read, and only so many of its claims are tried.
const MAX_STATEMENT_BYTES: usize = 64 << 10;
const MAX_CLAIMS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Basis {
    Statement,
    Samples,
}

#[derive(Clone, Debug, Serialize)]
pub struct Drafted {
    /// A description that accepts every sample, with the rest of this as its opening comment.
    pub text: String,
    pub basis: Basis,
    /// The constraints that it does not keep to.
    pub unused: Vec<String>,
    /// What it assumes, as sentences.
    pub guessed: Vec<String>,
}

const NOT_USED: &str = "# Not used: ";
const ASSUMED: &str = "# Assumed: ";

fn first_line(basis: Basis) -> String {
    format!("# Drafted from the {basis}. Once you have checked it, delete this line.")
}

impl Drafted {
    /// The draft that a stored description is, unless its first line is gone.
    pub fn of(description: &str) -> Option<Drafted> {
        let lines = || description.lines().map(str::trim);
        let basis =
            [Basis::Statement, Basis::Samples].into_iter().find(|&own| lines().any(|line| line == first_line(own)))?;
        let quoted = |mark: &str| lines().filter_map(|line| line.strip_prefix(mark)).map(str::to_owned).collect();
        Some(Drafted { text: description.to_owned(), basis, unused: quoted(NOT_USED), guessed: quoted(ASSUMED) })
    }

    fn new(body: &str, basis: Basis, unused: Vec<String>, guessed: Vec<String>) -> Drafted {
        let tidy = |line: String| text::clip(&line.replace(char::is_control, " "), 240);
        let [unused, guessed] =
            [unused, guessed].map(|lines| lines.into_iter().map(tidy).unique().take(30).collect_vec());
        let quoted = |mark: &str, lines: &[String]| lines.iter().map(|line| format!("{mark}{line}\n")).join("");
        let text = format!("{}\n{}{}{body}", first_line(basis), quoted(NOT_USED, &unused), quoted(ASSUMED, &guessed));
        Drafted { text, basis, unused, guessed }
    }
}

struct Drafter<'a> {
    shape: &'a Shape,
    samples: &'a [&'a str],
    signature: Option<&'a Signature>,
    facts: Vec<Fact>,
    written: Written,
    tries: usize,
}

/// `None` when the samples have no layout in common, or do not fit the signature.
pub fn draft(statement: &str, samples: &[&str], signature: Option<&Signature>) -> Option<Drafted> {
    let statement =
        Statement::read(&statement[..statement.floor_char_boundary(MAX_STATEMENT_BYTES)], signature.is_some());
    let (hints, whole) = (hints::read(&statement), statement.whole());
    let (mut shape, line_texts) = match signature {
        Some(signature) => (function::shape(signature, samples, &whole)?, Vec::new()),
        None => plain::shape(samples, &hints)?,
    };
    let structure = shape.facts.len();
    if signature.is_some() {
        shape.learn_names(&whole);
    }
    shape.guess_names(&statement.body, &[&statement.constraints[..], &statement.input].concat().join("\n"));
    shape.name_all();
    let facts = shape.facts[..structure].to_vec();
    let written = check(&shape, &facts, samples, signature)?;
    let mut drafter = Drafter { shape: &shape, samples, signature, facts, written, tries: 0 };
    for fact in &shape.facts[structure..] {
        drafter.try_claim(&vec![vec![fact.clone()]]);
    }
    let flattened = Cell::new(None);
    let mut readings = reading::read(&shape, &statement, &line_texts, &flattened);
    let before = drafter.facts.len();
    // Bounds come first, since whether the rest can be drawn depends on them.
    let is_bound = |claim: &Claim| {
        claim.iter().flatten().all(|fact| {
            matches!(fact, Fact::AtMost(..) | Fact::Equal(..) | Fact::Has(_, Trait::ItemOf(_) | Trait::OneOf(_)))
        })
    };
    drafter.try_readings(&mut readings, is_bound);
    let basis = if drafter.facts.len() > before { Basis::Statement } else { Basis::Samples };
    let (bounds, others): (Vec<Claim>, _) =
        observed::claims(&shape, &drafter.written.unstated, basis).into_iter().partition(is_bound);
    bounds.iter().for_each(|claim| _ = drafter.try_claim(claim));
    drafter.try_readings(&mut readings, |claim| !is_bound(claim));
    others.iter().for_each(|claim| _ = drafter.try_claim(claim));
    let mut guessed = drafter.guesses(basis);
    let mut is_limited = false;
    for limit in observed::size_limits(&shape, &drafter.facts) {
        is_limited |= drafter.try_claim(&vec![vec![limit]]);
    }
    if is_limited {
        guessed.push("an input holds at most about two million values".to_owned());
    }
    guessed.extend(
        flattened.get().map(|(number, base, power)| format!("{number} stands for {base}^{power}, and likewise")),
    );
    let unused = readings.into_iter().filter(|reading| !reading.is_used).map(|reading| reading.text).collect();
    Some(Drafted::new(&drafter.written.text, basis, unused, guessed))
}

/// The description with these facts, if it accepts the samples and can be drawn from.
fn check(shape: &Shape, facts: &[Fact], samples: &[&str], signature: Option<&Signature>) -> Option<Written> {
    let written = write::write(shape, facts)?;
    if written.text.contains(|letter: char| letter.is_control() && letter != '\n') {
        return None;
    }
    let description = Description::parse(&written.text, signature).ok()?;
    let fits = samples.iter().all(|sample| description.validate(sample.as_bytes()).is_ok());
    (fits && description.is_easy_to_draw()).then_some(written)
}

impl Drafter<'_> {
    fn try_claim(&mut self, claim: &Claim) -> bool {
        for more in claim {
            self.tries += 1;
            if more.iter().all(|fact| self.facts.contains(fact)) {
                return true;
            } else if self.tries > MAX_CLAIMS {
                return false;
            }
            let facts = [&self.facts[..], more].concat();
            if let Some(written) = check(self.shape, &facts, self.samples, self.signature) {
                (self.facts, self.written) = (facts, written);
                return true;
            }
        }
        false
    }

    fn try_readings(&mut self, readings: &mut [Reading], is_wanted: impl Fn(&Claim) -> bool) {
        for reading in readings {
            for claim in reading.claims.iter().filter(|claim| is_wanted(claim)) {
                reading.is_used &= self.try_claim(claim) || !reading.is_constraint;
            }
        }
    }

    fn guesses(&self, basis: Basis) -> Vec<String> {
        let names = |slots: &[Id]| {
            slots.iter().map(|&id| format!("`{}`", self.shape[self.shape.top(id)].name)).unique().join(", ")
        };
        let unstated = self
            .written
            .unstated
            .iter()
            .copied()
            .filter(|&id| self.shape[id].name != "calls" && self.shape.tests.is_none_or(|(_, count)| count != id))
            .collect_vec();
        let mut guessed = Vec::new();
        if basis == Basis::Samples {
            guessed.push("the layout, and whatever holds in all the samples, holds in every input".to_owned());
        } else if !unstated.is_empty() {
            guessed.push(format!(
                "where the statement gives no bounds or letters for {}, those of the samples",
                names(&unstated)
            ));
        }
        if !self.written.narrowed.is_empty() {
            guessed.push(format!(
                "{} stays within its type, though the statement allows more",
                names(&self.written.narrowed)
            ));
        }
        guessed
    }
}
