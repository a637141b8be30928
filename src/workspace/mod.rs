//! What the user keeps: `judge.toml`, `problem.toml`, and the folders around them.

pub mod config;
pub mod problem;
pub mod scaffold;
