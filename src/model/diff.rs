//! Bounded excerpts of inputs, outputs and their differences.

use serde::{Deserialize, Serialize};

/// The start of a text, safe to show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub text: String,
    /// Whether more follows `text`.
    pub cut: bool,
    /// The size of the whole.
    pub bytes: u64,
}

/// A window on the first difference between an answer and an output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    /// What would make the two agree, or why they look alike.
    pub hints: Vec<String>,
}
