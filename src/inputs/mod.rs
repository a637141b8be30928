//! Inputs as structure: describing, drawing, validating, guessing and shrinking them.

pub mod description;
mod guess;
pub mod items;
pub mod shrink;
