//! What a solution is declared to earn.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Verdict, show_score, text};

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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub verdict: Vec<Verdict>,
    /// Every case has one of these verdicts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub permitted: Vec<Verdict>,
    /// Some case has one of these verdicts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<Verdict>,
    /// The score lies in this closed range. Both ends are finite, as JSON demands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<(f64, f64)>,
    /// The score is below the best possible.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub imperfect: bool,
    /// Some case's message contains this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    #[default]
    All,
    /// A subtask. Its one verdict stands for those of its cases.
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
        let all_pass = |list: &[Verdict]| !list.is_empty() && !list.iter().any(|verdict| verdict.is_failure());
        self.0.is_empty() || self.on_all_cases().any(|rule| all_pass(&rule.verdict) || all_pass(&rule.permitted))
    }

    /// Whether some rule can be met only by running out of time.
    pub fn is_too_slow(&self) -> bool {
        self.0.iter().any(|rule| rule.verdict == [Verdict::Tle] || rule.required == [Verdict::Tle])
    }

    pub fn on_all_cases(&self) -> impl Iterator<Item = &Rule> {
        self.0.iter().filter(|rule| rule.scope == Scope::All)
    }
}

/// `WA or TLE`.
pub fn show_verdicts(list: &[Verdict]) -> String {
    list.iter().join(" or ")
}

pub fn show_range((low, high): (f64, f64)) -> String {
    if low == high { show_score(low) } else { format!("{} to {}", show_score(low), show_score(high)) }
}

/// The words that follow a demand: nothing, or ` in big`.
impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Scope::Group(name) if !name.is_empty() => write!(f, " in {name}"),
            Scope::Cases(names) => write!(f, " among {}", text::count(names.len(), "case")),
            _ => Ok(()),
        }
    }
}

/// In short: `AC`, `WA or TLE`, `score 30, TLE in big`.
impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut demands = Vec::new();
        for rule in &self.0 {
            let verdicts = [&rule.verdict, &rule.required, &rule.permitted].into_iter().find(|list| !list.is_empty());
            let words = [
                verdicts.map(|list| show_verdicts(list)),
                rule.score.map(|range| format!("score {}", show_range(range))),
                rule.imperfect.then(|| "a partial score".to_owned()),
                rule.message.as_ref().map(|message| format!("message `{message}`")),
            ];
            demands.extend(words.into_iter().flatten().map(|words| format!("{words}{}", rule.scope)));
        }
        if demands.is_empty() {
            return f.write_str(if self.0.is_empty() { "AC" } else { "any verdict" });
        }
        f.write_str(&demands.join(", "))
    }
}
