//! Function-style solutions: signatures, and the drivers that turn a function into a program.

mod metadata;
mod signature;

pub use metadata::from_leetcode_metadata;
pub use signature::parse_signature;

use crate::model::{Result, Signature};

/// A program made of a user's function and a driver.
pub struct Driven {
    pub signature: Signature,
    /// Names and contents, all in one folder. The first is the main file.
    pub files: Vec<(String, String)>,
    /// The name that compiler messages and tracebacks give the user's code, with the user's line numbers.
    pub users_file: String,
}

/// Wraps `code` in a driver, or gives `None` when it is a program of its own. `family` is `rust`, `cpp`, `python`, ...
pub fn drive(_family: &str, _code: &str, _stated: Option<&Signature>) -> Result<Option<Driven>> {
    todo!()
}

/// The signature that `code` makes plain, if it is function-style.
pub fn infer(_family: &str, _code: &str) -> Option<Signature> {
    todo!()
}

/// An empty solution for `signature`, as LeetCode would offer it.
pub fn template(_family: &str, _signature: &Signature) -> Option<String> {
    todo!()
}

/// A Rust file that lets Cargo and rust-analyzer check the function-style file at `path`; `None` for a program.
pub fn cargo_wrapper(_code: &str, _path: &str) -> Option<String> {
    todo!()
}
