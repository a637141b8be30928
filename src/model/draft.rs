//! A problem found in a paste, sent by the browser or fetched from a site, before it has files.

use std::time::Duration;

use super::{Bytes, Comparison, Signature};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    /// The id that the site uses, such as `abc350/a` or `two-sum`. Untrusted, like every name here.
    pub id: Option<String>,
    pub title: Option<String>,
    pub url: Option<String>,
    /// Markdown.
    pub statement: String,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Bytes>,
    pub samples: Vec<Sample>,
    pub function: Option<Signature>,
    pub comparison: Option<Comparison>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub interactive: bool,
    /// Starting code from the site, by language name.
    pub snippets: Vec<(String, String)>,
    /// The solutions that the page held.
    pub code: Vec<PageCode>,
    /// Every guess, repair and gap, for the user to read.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PageCode {
    pub language: String,
    pub code: String,
    /// The damage from copying that was undone in `code`.
    pub repairs: Vec<String>,
}
