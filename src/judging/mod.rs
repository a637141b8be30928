//! Building programs, making cases, and judging solutions on them.

pub mod build;
pub mod cases;
pub mod check;
mod request;
pub mod run;

pub use request::{Head, Machine, Request};
