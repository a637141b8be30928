//! Inputs as structure: describing, drawing, validating, guessing and shrinking them.

mod cursor;
pub mod description;
mod guess;
pub mod items;
mod outline;
pub mod shrink;
