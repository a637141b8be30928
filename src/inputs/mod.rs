//! Inputs as structure: describing, drawing, validating, guessing and shrinking them.

mod cursor;
mod cuts;
pub mod description;
pub mod draft;
mod guess;
pub mod items;
pub mod mutate;
mod outline;
pub mod shrink;
