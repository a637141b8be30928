//! What the user keeps: `judge.toml`, `problem.toml`, and the folders around them.

pub mod config;
mod context;
pub mod problem;
pub mod scaffold;

pub use context::Context;
