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
#[serde(default)]
pub struct Diff {
    /// Lines paired by position. Their numbers show where some are left out.
    pub rows: Vec<DiffRow>,
    pub answer_lines: u64,
    pub output_lines: u64,
    /// How many pairs of lines differ, where lines can be paired by position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub differing_lines: Option<u64>,
    /// Counting stopped before the end, so more lines may differ.
    pub count_cut: bool,
    /// What would make the two agree, or why they look alike.
    pub hints: Vec<String>,
}

/// A line of the answer beside one of the output. A side that has no such line is None.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DiffRow {
    pub differs: bool,
    pub expected: Option<DiffLine>,
    pub found: Option<DiffLine>,
}

/// A line, or a window on a long one with `…` where it is cut. Invisible characters are spelled out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DiffLine {
    /// From 1.
    pub number: u64,
    pub before: String,
    /// The first token that differs.
    pub marked: String,
    pub after: String,
}

impl DiffRow {
    /// The line's number in the output, or else in the answer.
    pub fn number(&self) -> u64 {
        self.found.as_ref().or(self.expected.as_ref()).map_or(0, |line| line.number)
    }
}
