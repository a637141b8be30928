//! Subtasks and their points.

use serde::{Deserialize, Serialize};

use super::{CaseReport, GroupReport};

/// A subtask, or the whole problem at the root.
#[derive(Clone, Debug, Default, PartialEq)]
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
}

#[derive(Clone, Debug, PartialEq)]
pub enum Member {
    /// A case, and what it is worth when accepted.
    Case {
        name: String,
        points: f64,
    },
    Group(Group),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Aggregate {
    #[default]
    Sum,
    Min,
    Max,
    Mean,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl Group {
    /// Scores one solution's cases. The root comes first, then every group below it.
    pub fn score(&self, _cases: &[CaseReport]) -> Vec<GroupReport> {
        todo!()
    }
}
