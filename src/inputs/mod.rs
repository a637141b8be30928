//! Inputs as structure: describing, drawing, validating, guessing and shrinking them.

mod cursor;
mod cuts;
pub mod description;
mod guess;
pub mod items;
pub mod mutate;
mod outline;
pub mod shrink;
