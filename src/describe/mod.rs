//! Input descriptions: one short text that generates, validates and guides shrinking.

use crate::model::{Result, Signature};

pub struct Description;

impl Description {
    /// Errors point at a place in `text`.
    pub fn parse(_text: &str, _function: Option<&Signature>) -> Result<Description> {
        todo!()
    }

    /// `size` is `small`, `random`, `extreme` or `max`. The bytes for a seed never change.
    pub fn generate(&self, _size: &str, _seed: u32) -> Result<Vec<u8>> {
        todo!()
    }

    /// Says where and why `input` breaks the description.
    pub fn validate(&self, _input: &[u8]) -> Result<(), String> {
        todo!()
    }
}
