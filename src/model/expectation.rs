//! What a solution is declared to earn.

use serde::{Deserialize, Serialize};

use super::{SolutionReport, Verdict};

/// Rules that must all hold. With none, the solution must be accepted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Expectation(pub Vec<Rule>);

/// A demand on some cases. An empty list demands nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rule {
    pub scope: Scope,
    /// The verdict over those cases is one of these.
    pub verdict: Vec<Verdict>,
    /// Every case has one of these verdicts.
    pub permitted: Vec<Verdict>,
    /// Some case has one of these verdicts.
    pub required: Vec<Verdict>,
    /// The score lies in this closed range.
    pub score: Option<(f64, f64)>,
    /// Some case's message contains this.
    pub message: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    #[default]
    All,
    Group(String),
    Cases(Vec<String>),
}

impl Expectation {
    /// The solution's verdict must be one of these.
    pub fn verdicts(verdict: impl Into<Vec<Verdict>>) -> Expectation {
        Expectation(vec![Rule { verdict: verdict.into(), ..Rule::default() }])
    }

    /// Whether the solution is declared right on every case.
    pub fn is_accepted(&self) -> bool {
        todo!()
    }

    /// Why `solution` does not meet this, if it does not. On `partial` cases a declared failure need not occur.
    pub fn unmet(&self, _solution: &SolutionReport, _partial: bool) -> Option<String> {
        todo!()
    }
}
