//! Subtasks and their points.

use serde::{Deserialize, Serialize};

/// A subtask, or the whole problem at the root.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Group {
    pub name: String,
    /// In judging order. A case may belong to several groups.
    pub members: Vec<Member>,
    pub aggregate: Aggregate,
    /// Groups that must pass for this one to score.
    pub needs: Vec<String>,
    /// Members after the first failing one do not count.
    pub stop_at_failure: bool,
    /// What a failed case scores.
    pub reject_score: f64,
    pub verdict: GroupVerdict,
    /// The group passes when any member does.
    pub accept_if_any: bool,
    /// Shown, but left out of its parent's score and verdict.
    pub ignored: bool,
    /// The best score, where the members' points do not tell it. Scoring more is the jury's error.
    pub max_score: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Member {
    /// A case, and what it is worth when accepted.
    Case {
        name: String,
        points: f64,
    },
    Group(Group),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aggregate {
    #[default]
    Sum,
    Min,
    Max,
    Mean,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GroupVerdict {
    #[default]
    FirstFailure,
    WorstFailure,
    AlwaysAccept,
}

/// What a checker awarded for one case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Award {
    /// A share of the case's points, from 0 to 1.
    Fraction(f64),
    Points(f64),
}

/// Scores closer than this are equal: a third of 100 points, three times over, is 100.
pub const SCORE_SLACK: f64 = 1e-6;

/// A score for people: `30`, `33.33`.
pub fn show_score(score: f64) -> String {
    let rounded = (score * 100.0).round() / 100.0;
    // Adding zero turns -0 into 0.
    (if rounded == 0.0 { round_score(score) } else { rounded } + 0.0).to_string()
}

/// `score` without the noise of floating-point sums.
pub fn round_score(score: f64) -> f64 {
    let rounded = (score * 1e9).round() / 1e9;
    if rounded.is_finite() { rounded + 0.0 } else { score.clamp(f64::MIN, f64::MAX) }
}

impl Award {
    /// What it comes to on a case worth `points`.
    pub fn of(self, points: f64) -> f64 {
        match self {
            Award::Fraction(share) => share * points,
            Award::Points(awarded) => awarded,
        }
    }
}

impl Aggregate {
    pub fn of(self, scores: impl ExactSizeIterator<Item = f64>) -> f64 {
        let count = scores.len();
        match self {
            _ if count == 0 => 0.0,
            Aggregate::Sum => scores.sum(),
            Aggregate::Min => scores.fold(f64::INFINITY, f64::min),
            Aggregate::Max => scores.fold(f64::NEG_INFINITY, f64::max),
            Aggregate::Mean => scores.sum::<f64>() / count as f64,
        }
    }
}

impl Group {
    /// A subtask worth `points` in all: shared evenly under `Sum`, and riding on every case otherwise.
    pub fn subtask(name: impl Into<String>, points: f64, aggregate: Aggregate, cases: Vec<String>) -> Group {
        let points = if aggregate == Aggregate::Sum { points / cases.len() as f64 } else { points };
        let members = cases.into_iter().map(|name| Member::Case { name, points }).collect();
        Group { name: name.into(), members, aggregate, ..Group::default() }
    }

    /// This group, then every group below it, each before its own members.
    pub fn flatten(&self) -> Vec<&Group> {
        let below = self.members.iter().flat_map(|member| match member {
            Member::Group(group) => group.flatten(),
            Member::Case { .. } => Vec::new(),
        });
        std::iter::once(self).chain(below).collect()
    }

    /// The score of a solution that is accepted everywhere.
    pub fn best(&self) -> f64 {
        let worth = |member: &Member| match member {
            Member::Case { points, .. } => *points,
            Member::Group(group) => group.best(),
        };
        self.max_score.unwrap_or_else(|| self.aggregate.of(self.counted().map(worth).collect::<Vec<_>>().into_iter()))
    }

    pub fn counted(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| !matches!(member, Member::Group(group) if group.ignored))
    }
}
