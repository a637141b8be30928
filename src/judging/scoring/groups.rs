//! Scoring a solution's cases by subtask.

use std::collections::HashMap;

use crate::model::{CaseReport, Group, GroupReport, GroupVerdict, Member, SCORE_SLACK, Verdict, round_score};

impl Group {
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
            let (score, max_score) = (round_score(score), round_score(group.best()));
            GroupReport { name: group.name.clone(), verdict, score, max_score }
        };
        groups.iter().copied().map(report).collect()
    }

    fn verdict_from(&self, members: &[Outcome]) -> Verdict {
        use Verdict::{Ac, Ce, Je, Mle, Ole, Ran, Re, Skip, Tle, Wa};
        let has = |verdict: &Verdict| members.iter().any(|member| member.verdict == *verdict);
        let first_of = |order: &[Verdict]| order.iter().copied().find(has);
        let failure = match self.verdict {
            GroupVerdict::FirstFailure => members.iter().map(|member| member.verdict).find(|v| v.is_failure()),
            GroupVerdict::WorstFailure => first_of(&[Ce, Re, Mle, Tle, Ole, Wa]),
            GroupVerdict::AlwaysAccept => members.iter().any(|member| member.verdict.is_failure()).then_some(Ac),
        };
        let overriding = first_of(if self.accept_if_any { &[Je, Ac, Ran] } else { &[Je] });
        overriding.or(failure).or(first_of(&[Skip, Ac])).unwrap_or(Ran)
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
    use crate::model::{Aggregate, Award, show_score};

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
