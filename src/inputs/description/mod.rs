//! Input descriptions: one short text that generates, validates and guides shrinking.
//!
//! The language and the bytes drawn for a seed are frozen. `docs/descriptions.md` is the reference.

mod draw;
mod edges;
mod expression;
mod graphs;
mod lex;
mod parameters;
mod parse;
mod pick;
mod read;
mod rng;
mod shapes;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

pub use edges::broken_rule;
pub use pick::{Plan, Reach, Spread};
pub use rng::Rng;
pub use syntax::Rules;
pub use value::{in_order, level_order, show_decimal, tree_of};

use super::outline::Outline;
use crate::model::{Error, Result, Signature, text};

/// The sizes that [`Description::generate`] takes.
pub const SIZES: [&str; 4] = ["small", "random", "extreme", "max"];

#[derive(Debug)]
pub struct Description {
    text: String,
    grammar: syntax::Grammar,
}

impl Description {
    /// Errors point at a place in `text`.
    pub fn parse(text: &str, function: Option<&Signature>) -> Result<Description> {
        let mut grammar = parse::parse(text, function.is_some())?;
        if let Some(signature) = function {
            parameters::bind(text, &mut grammar, signature)?;
        }
        Ok(Description { text: text.to_owned(), grammar })
    }

    /// `size` is `small`, `random`, `extreme` or `max`. The bytes for a seed never change.
    pub fn generate(&self, size: &str, seed: u32) -> Result<Vec<u8>> {
        let plan = Plan::named(size, seed)
            .ok_or_else(|| Error::usage(format!("`{size}` is not a size")).help(text::suggest(size, SIZES)))?;
        self.draw(plan, seed)
    }

    /// Like [`Description::generate`], with finer control than the named sizes give.
    pub fn draw(&self, plan: Plan, seed: u32) -> Result<Vec<u8>> {
        draw::draw(&self.text, &self.grammar, plan, seed)
    }

    /// Says where and why `input` breaks the description.
    pub fn validate(&self, input: &[u8]) -> Result<(), String> {
        read::validate(&self.text, &self.grammar, input)
    }

    /// The parts of `input` that can be cut or simplified. Its layout must fit, but its values need not.
    pub fn outline(&self, input: &[u8]) -> Option<Outline> {
        read::outline(&self.text, &self.grammar, input)
    }
}
