//! Finds a failing input and shrinks it.

mod guess;
mod items;
mod shrink;
