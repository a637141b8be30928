//! Subtasks and their points.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{CaseReport, GroupReport, Verdict};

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
    (if rounded == 0.0 { tidy(score) } else { rounded } + 0.0).to_string()
}

fn tidy(score: f64) -> f64 {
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
    fn of(self, scores: impl ExactSizeIterator<Item = f64>) -> f64 {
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
        self.max_score.unwrap_or_else(|| {
            let worth = self.counted().map(|member| match member {
                Member::Case { points, .. } => *points,
                Member::Group(group) => group.best(),
            });
            self.aggregate.of(worth.collect::<Vec<_>>().into_iter())
        })
    }

    /// Scores one solution's cases. The root comes first, then every group below it.
    ///
    /// A RAN case earns its points, and a case that was not run earns none. A group with no failure is SKIP
    /// when one of its cases was not run or a group that it needs did not pass.
    pub fn score(&self, cases: &[CaseReport]) -> Vec<GroupReport> {
        let groups = self.flatten();
        let mut scorer = Scorer {
            cases: cases.iter().map(|case| (case.name.as_str(), case)).collect(),
            groups: groups.iter().map(|&group| (group.name.as_str(), group)).collect(),
            known: HashMap::new(),
        };
        let report = |group: &Group| {
            let Outcome { verdict, score } = scorer.group(group);
            GroupReport { name: group.name.clone(), verdict, score: tidy(score), max_score: tidy(group.best()) }
        };
        groups.iter().copied().map(report).collect()
    }

    fn counted(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| !matches!(member, Member::Group(group) if group.ignored))
    }

    fn verdict_from(&self, members: &[Outcome]) -> Verdict {
        use Verdict::*;
        let has = |verdict: &Verdict| members.iter().any(|member| member.verdict == *verdict);
        let first_of = |order: &[Verdict]| order.iter().copied().find(has);
        let failure = match self.verdict {
            GroupVerdict::FirstFailure => members.iter().map(|member| member.verdict).find(|v| v.is_failure()),
            GroupVerdict::WorstFailure => first_of(&[Ce, Re, Mle, Tle, Ole, Wa]),
            GroupVerdict::AlwaysAccept => members.iter().any(|member| member.verdict.is_failure()).then_some(Ac),
        };
        first_of(if self.accept_if_any { &[Je, Ac, Ran] } else { &[Je] })
            .or(failure)
            .or(first_of(&[Skip, Ac]))
            .unwrap_or(Ran)
    }
}

#[derive(Clone, Copy, Default)]
struct Outcome {
    verdict: Verdict,
    score: f64,
}

struct Scorer<'a> {
    cases: HashMap<&'a str, &'a CaseReport>,
    groups: HashMap<&'a str, &'a Group>,
    /// Keyed by address, since nothing makes a package's group names distinct.
    known: HashMap<*const Group, Outcome>,
}

impl Scorer<'_> {
    fn group(&mut self, group: &Group) -> Outcome {
        if let Some(&outcome) = self.known.get(&std::ptr::from_ref(group)) {
            return outcome;
        }
        // A group that comes to need itself finds this, and does not score.
        self.known.insert(group, Outcome::default());
        let mut members = Vec::new();
        for member in group.counted() {
            let outcome = match member {
                Member::Case { name, points } => self.case(name, *points, group.reject_score),
                Member::Group(inner) => self.group(inner),
            };
            members.push(outcome);
            if group.stop_at_failure && outcome.verdict.is_failure() {
                break;
            }
        }
        let mut verdict = group.verdict_from(&members);
        let mut score = group.aggregate.of(members.iter().map(|member| member.score));
        if group.max_score.is_some_and(|most| score > most + SCORE_SLACK) {
            verdict = Verdict::Je;
        }
        if !group.needs.iter().all(|name| self.passes(name)) {
            score = 0.0;
            verdict = if verdict.is_failure() { verdict } else { Verdict::Skip };
        }
        self.known.insert(group, Outcome { verdict, score });
        Outcome { verdict, score }
    }

    fn passes(&mut self, name: &str) -> bool {
        let group = self.groups.get(name).copied();
        group.is_some_and(|group| matches!(self.group(group).verdict, Verdict::Ac | Verdict::Ran))
    }

    fn case(&self, name: &str, points: f64, reject_score: f64) -> Outcome {
        let Some(case) = self.cases.get(name) else { return Outcome::default() };
        let score = match (case.verdict, case.award) {
            // A partly right output is WA with an award. An award never outweighs a crash or a broken limit.
            (Verdict::Ac | Verdict::Ran | Verdict::Wa, Some(award)) => award.of(points),
            (Verdict::Ac | Verdict::Ran, None) => points,
            (Verdict::Skip | Verdict::Je, _) => 0.0,
            _ => reject_score,
        };
        Outcome { verdict: case.verdict, score }
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    /// Cases named `a`, `b`, ... with these verdicts.
    fn cases(verdicts: &[Verdict]) -> Vec<CaseReport> {
        let case = |(name, &verdict)| CaseReport { name: String::from(name), verdict, ..CaseReport::default() };
        ('a'..).zip(verdicts).map(case).collect()
    }

    fn subtask(name: &str, points: f64, aggregate: Aggregate, cases: &str) -> Group {
        Group::subtask(name, points, aggregate, cases.chars().map(String::from).collect())
    }

    fn root(groups: impl IntoIterator<Item = Group>) -> Group {
        Group { members: groups.into_iter().map(Member::Group).collect(), ..Group::default() }
    }

    fn table(group: &Group, cases: &[CaseReport]) -> Vec<(Verdict, f64)> {
        group.score(cases).into_iter().map(|report| (report.verdict, report.score)).collect()
    }

    #[test]
    fn a_min_subtask_is_all_or_nothing_and_a_sum_subtask_is_shared() {
        let problem = root([subtask("min", 40.0, Aggregate::Min, "ab"), subtask("sum", 60.0, Aggregate::Sum, "bcd")]);
        assert_eq!(table(&problem, &cases(&[Ac, Tle, Wa, Ac])), [(Tle, 20.0), (Tle, 0.0), (Tle, 20.0)]);
        assert_eq!(table(&problem, &cases(&[Ran, Ran, Ac, Ac])), [(Ac, 100.0), (Ran, 40.0), (Ac, 60.0)]);
        assert_eq!(problem.score(&[])[0].max_score, 100.0);
    }

    #[test]
    fn shares_add_up_to_the_whole() {
        assert_eq!(table(&subtask("", 100.0, Aggregate::Sum, "abcdefg"), &cases(&[Ac; 7])), [(Ac, 100.0)]);
        assert_eq!([100.0 / 3.0, 30.0, -0.0, 0.001].map(show_score), ["33.33", "30", "0", "0.001"]);
    }

    #[test]
    fn a_group_with_an_unrun_case_is_not_accepted() {
        let group = subtask("", 10.0, Aggregate::Min, "abc");
        assert_eq!(table(&group, &cases(&[Ac, Skip, Ac])), [(Skip, 0.0)]);
        assert_eq!(table(&group, &cases(&[Ac])), [(Skip, 0.0)]);
        assert_eq!(table(&group, &cases(&[Skip, Wa])), [(Wa, 0.0)]);
    }

    #[test]
    fn an_award_counts_unless_the_run_itself_failed() {
        let mut results = cases(&[Wa, Ac, Tle]);
        results[0].award = Some(Award::Fraction(0.5));
        results[1].award = Some(Award::Points(7.0));
        results[2].award = Some(Award::Fraction(1.0));
        assert_eq!(table(&subtask("", 30.0, Aggregate::Sum, "abc"), &results), [(Wa, 12.0)]);
        assert_eq!(table(&subtask("", 30.0, Aggregate::Min, "ab"), &results), [(Wa, 7.0)]);
        assert_eq!(table(&subtask("", 30.0, Aggregate::Max, "abc"), &results), [(Wa, 15.0)]);
        assert_eq!(table(&subtask("", 30.0, Aggregate::Mean, "ab"), &results), [(Wa, 11.0)]);
        let capped = Group { max_score: Some(5.0), ..subtask("", 5.0, Aggregate::Sum, "b") };
        assert_eq!(table(&capped, &results)[0].0, Je);
    }

    #[test]
    fn needs_carry_through_in_any_order_and_a_cycle_scores_nothing() {
        let needing = |name, need: &str| Group { needs: vec![need.into()], ..subtask(name, 1.0, Aggregate::Min, name) };
        let chain = root([needing("a", "b"), needing("b", "c"), subtask("c", 1.0, Aggregate::Min, "c")]);
        assert_eq!(table(&chain, &cases(&[Ac, Ac, Wa])), [(Wa, 0.0), (Skip, 0.0), (Skip, 0.0), (Wa, 0.0)]);
        assert_eq!(table(&chain, &cases(&[Ac, Ac, Ran]))[0], (Ac, 3.0));
        assert_eq!(table(&root([needing("a", "b"), needing("b", "a")]), &cases(&[Ac, Ac]))[0], (Skip, 0.0));
    }

    #[test]
    fn the_kattis_grader_flags_change_verdict_and_score() {
        let plain = || subtask("", 4.0, Aggregate::Sum, "abcd");
        let results = cases(&[Ac, Wa, Re, Ac]);
        assert_eq!(table(&Group { verdict: GroupVerdict::WorstFailure, ..plain() }, &results), [(Re, 2.0)]);
        assert_eq!(table(&Group { verdict: GroupVerdict::AlwaysAccept, ..plain() }, &results), [(Ac, 2.0)]);
        assert_eq!(table(&Group { stop_at_failure: true, ..plain() }, &results), [(Wa, 1.0)]);
        let lenient = Group { accept_if_any: true, reject_score: -0.5, ..plain() };
        assert_eq!(table(&lenient, &results), [(Ac, 1.0)]);
        assert_eq!(table(&lenient, &cases(&[Ac, Je, Ac, Ac]))[0].0, Je);
        let sample = Group { ignored: true, ..subtask("sample", 9.0, Aggregate::Sum, "b") };
        let problem = root([sample, subtask("secret", 5.0, Aggregate::Sum, "a")]);
        assert_eq!(table(&problem, &results), [(Ac, 5.0), (Wa, 0.0), (Ac, 5.0)]);
        assert_eq!(problem.best(), 5.0);
    }

    #[test]
    fn a_group_survives_json() {
        let problem = root([Group { needs: vec!["x".into()], ..subtask("a", 10.0, Aggregate::Sum, "abc") }]);
        assert_eq!(serde_json::from_str::<Group>(&serde_json::to_string(&problem).unwrap()).unwrap(), problem);
    }
}
