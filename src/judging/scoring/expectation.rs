//! Whether a solution earned what it is declared to.

use std::collections::HashSet;

use crate::model::{
    CaseReport, Expectation, Rule, SCORE_SLACK, Scope, SolutionReport, Verdict, show_range, show_score, show_verdicts,
    text,
};

impl Expectation {
    /// Why `solution` does not meet this, if it does not. On `partial` cases a declared failure need not occur.
    pub fn unmet(&self, solution: &SolutionReport, partial: bool) -> Option<String> {
        let declares = |verdict| self.on_all_cases().any(|rule| rule.verdict.contains(&verdict));
        if solution.verdict == Verdict::Ce {
            return (!declares(Verdict::Ce)).then(|| format!("expected {self}, but it does not compile"));
        }
        if !declares(Verdict::Je)
            && let Some(place) = jury_failure(solution)
        {
            return Some(format!("expected {self}, but the jury failed (JE) on {place}"));
        }
        if solution.verdict == Verdict::Skip && !partial {
            return Some(format!("expected {self}, but it was not run"));
        }
        let accepted = [Rule { verdict: vec![Verdict::Ac], ..Rule::default() }];
        let rules = if self.0.is_empty() { &accepted[..] } else { &self.0 };
        rules.iter().find_map(|rule| rule.check(solution, partial).err())
    }
}

fn jury_failure(solution: &SolutionReport) -> Option<String> {
    if let Some(case) = solution.cases.iter().find(|case| case.verdict == Verdict::Je) {
        return Some(case.name.clone());
    }
    if let Some(group) = solution.groups.iter().rfind(|group| group.verdict == Verdict::Je) {
        return Some(format!("group `{}`, whose score is above its maximum", group.name));
    }
    (solution.verdict == Verdict::Je).then(|| "it".to_owned())
}

/// Whether `verdict` is in `list`. RAN is as near to AC as a case with no trusted answer can come.
fn allows(list: &[Verdict], verdict: Verdict) -> bool {
    let plain = |verdict| if verdict == Verdict::Ran { Verdict::Ac } else { verdict };
    list.iter().any(|&listed| plain(listed) == plain(verdict))
}

/// What a solution earned within a rule's scope.
struct Earned<'a> {
    verdict: Verdict,
    /// The name and verdict of each case, or of the group.
    parts: Vec<(&'a str, Verdict)>,
    messages: Vec<&'a str>,
    /// The score and the best possible.
    score: Option<(f64, f64)>,
}

impl<'a> Earned<'a> {
    fn on(cases: impl Iterator<Item = &'a CaseReport>) -> Earned<'a> {
        let (parts, messages): (Vec<_>, _) =
            cases.map(|case| ((case.name.as_str(), case.verdict), case.message.as_str())).unzip();
        Earned { verdict: Verdict::overall(parts.iter().map(|part| part.1)), parts, messages, score: None }
    }

    fn within(scope: &Scope, solution: &'a SolutionReport) -> Result<Earned<'a>, String> {
        let all = || Earned::on(solution.cases.iter());
        let total = solution.score.zip(solution.max_score);
        match scope {
            Scope::All => Ok(Earned { verdict: solution.verdict, score: total, ..all() }),
            Scope::Cases(names) => {
                let names: HashSet<&String> = names.iter().collect();
                Ok(Earned::on(solution.cases.iter().filter(|case| names.contains(&case.name))))
            }
            Scope::Group(name) => {
                let group = solution.groups.iter().find(|group| group.name == *name).ok_or_else(|| {
                    let names = solution.groups.iter().map(|group| group.name.as_str()).filter(|name| !name.is_empty());
                    format!("there is no subtask `{name}`; {}", text::suggest(name, names))
                })?;
                let (parts, score) = (vec![(group.name.as_str(), group.verdict)], Some((group.score, group.max_score)));
                Ok(Earned { verdict: group.verdict, parts, score, ..all() })
            }
        }
    }
}

/// Whether every case before the first failing one was run, so that no other case could decide the verdict.
fn first_failure_is_certain(solution: &SolutionReport) -> bool {
    let run = solution.cases.iter().filter(|case| case.verdict != Verdict::Skip);
    run.enumerate().find(|(_, case)| case.verdict.is_failure()).is_some_and(|(before, case)| case.index == before)
}

impl Rule {
    fn check(&self, solution: &SolutionReport, partial: bool) -> Result<(), String> {
        let earned = match Earned::within(&self.scope, solution) {
            Err(_) if partial && solution.groups.is_empty() => return Ok(()),
            earned => earned?,
        };
        let (scope, verdict) = (&self.scope, earned.verdict);
        let may_fail = self.verdict.iter().any(|&verdict| verdict.is_failure() && verdict != Verdict::Ce);
        let undecided = partial && (verdict == Verdict::Skip || (may_fail && !first_failure_is_certain(solution)));
        if !self.verdict.is_empty() && !allows(&self.verdict, verdict) && !undecided {
            let place = match earned.parts.iter().find(|part| part.1 == verdict) {
                Some((name, _)) if verdict.is_failure() && !matches!(scope, Scope::Group(_)) => format!(" on {name}"),
                _ => String::new(),
            };
            return Err(format!("expected {}{scope}, got {verdict}{place}", show_verdicts(&self.verdict)));
        }
        let stray = earned.parts.iter().find(|part| part.1 != Verdict::Skip && !allows(&self.permitted, part.1));
        if !self.permitted.is_empty()
            && let Some((name, found)) = stray
        {
            return Err(format!("expected only {}{scope}, got {found} on {name}", show_verdicts(&self.permitted)));
        }
        if partial { Ok(()) } else { self.check_whole(&earned) }
    }

    /// The demands that only a run of every case can break.
    fn check_whole(&self, earned: &Earned<'_>) -> Result<(), String> {
        let scope = &self.scope;
        if !self.required.is_empty() && !earned.parts.iter().any(|part| allows(&self.required, part.1)) {
            let required = show_verdicts(&self.required);
            return Err(format!("expected {required}{scope} at least once, got {}", earned.verdict));
        }
        if let Some(wanted) = self.message.as_ref().filter(|&m| !earned.messages.iter().any(|said| said.contains(m))) {
            return Err(format!("expected a message containing `{wanted}`{scope}, got none"));
        }
        if self.score.is_none() && !self.imperfect {
            return Ok(());
        }
        let (score, best) = earned.score.ok_or_else(|| format!("expected a score{scope}, but none is given"))?;
        let holds_score = |(low, high): (f64, f64)| (low - SCORE_SLACK..=high + SCORE_SLACK).contains(&score);
        if let Some(range) = self.score.filter(|&range| !holds_score(range)) {
            return Err(format!("expected a score of {}{scope}, got {score}", show_range(range)));
        }
        if self.imperfect && score >= best - SCORE_SLACK {
            return Err(format!("expected less than the full score{scope}, got {}", show_score(score)));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;
    use crate::model::GroupReport;

    fn earning(verdicts: &[Verdict]) -> SolutionReport {
        let case = |(index, &verdict)| CaseReport { name: format!("c{index}"), index, verdict, ..Default::default() };
        let cases = verdicts.iter().enumerate().map(case).collect();
        SolutionReport { verdict: Verdict::overall(verdicts.iter().copied()), cases, ..Default::default() }
    }

    fn unmet(rule: &Rule, solution: &SolutionReport) -> Option<String> {
        Expectation(vec![rule.clone()]).unmet(solution, false)
    }

    #[test]
    fn an_undeclared_solution_must_be_accepted() {
        let expect = Expectation::default();
        assert!(expect.is_accepted());
        assert_eq!(expect.unmet(&earning(&[Ran, Ran]), false), None);
        assert_eq!(expect.unmet(&earning(&[Skip, Wa]), true).unwrap(), "expected AC, got WA on c1");
        assert_eq!(expect.unmet(&earning(&[Skip]), false).unwrap(), "expected AC, but it was not run");
        assert_eq!(expect.unmet(&earning(&[]), true), None);
    }

    #[test]
    fn the_first_failure_must_be_a_declared_one() {
        let expect = Expectation::verdicts([Wa, Tle]);
        assert!(!expect.is_accepted() && !expect.is_too_slow());
        assert_eq!(expect.unmet(&earning(&[Ac, Tle, Re]), false), None);
        assert_eq!(expect.unmet(&earning(&[Ac, Re, Wa]), false).unwrap(), "expected WA or TLE, got RE on c1");
        assert_eq!(expect.unmet(&earning(&[Ran]), false).unwrap(), "expected WA or TLE, got RAN");
    }

    #[test]
    fn part_of_the_cases_breaks_only_what_the_rest_cannot_mend() {
        let expect = Expectation::verdicts([Wa]);
        assert_eq!(expect.unmet(&earning(&[Ac]), true), None);
        assert_eq!(expect.unmet(&earning(&[Skip, Re]), true), None);
        assert!(expect.unmet(&earning(&[Ac, Re, Skip]), true).is_some());
    }

    #[test]
    fn neither_a_compile_error_nor_a_jury_error_passes_for_a_declared_failure() {
        let broken = SolutionReport { verdict: Ce, ..Default::default() };
        for expect in [Expectation::verdicts([Re]), Expectation(vec![Rule::default()])] {
            assert!(expect.unmet(&broken, true).unwrap().contains("does not compile"));
            assert!(expect.unmet(&earning(&[Re, Je]), false).unwrap().contains("(JE) on c1"));
        }
        assert_eq!(Expectation::verdicts([Ce]).unmet(&broken, false), None);
        assert!(Expectation::verdicts([Ce]).unmet(&earning(&[Ac]), true).is_some());
    }

    #[test]
    fn permitted_and_required_look_at_every_case_in_scope() {
        let rule = Rule { permitted: vec![Ac, Tle], required: vec![Tle], ..Rule::default() };
        assert_eq!(unmet(&rule, &earning(&[Ran, Tle, Skip])), None);
        assert_eq!(unmet(&rule, &earning(&[Tle, Wa])).unwrap(), "expected only AC or TLE, got WA on c1");
        assert_eq!(unmet(&rule, &earning(&[Ac])).unwrap(), "expected TLE at least once, got AC");
        let narrow = Rule { scope: Scope::Cases(vec!["c0".into()]), ..rule };
        assert_eq!(unmet(&narrow, &earning(&[Tle, Wa])), None);
        assert!(unmet(&narrow, &earning(&[Ac, Tle])).is_some());
    }

    #[test]
    fn rules_can_speak_of_a_score_a_group_or_a_message() {
        let mut solution = SolutionReport { score: Some(30.0), max_score: Some(100.0), ..earning(&[Ac, Tle]) };
        solution.groups = vec![GroupReport { name: "big".into(), verdict: Tle, score: 0.0, max_score: 70.0 }];
        solution.cases[0].message = "12 queries".into();
        let scoring = |low, high| Rule { score: Some((low, high)), imperfect: true, ..Rule::default() };
        assert_eq!(unmet(&scoring(30.0, 30.0), &solution), None);
        assert_eq!(unmet(&scoring(40.0, 50.0), &solution).unwrap(), "expected a score of 40 to 50, got 30");
        assert!(unmet(&scoring(0.0, 30.0), &SolutionReport { max_score: Some(30.0), ..solution.clone() }).is_some());
        assert!(unmet(&scoring(0.0, 0.0), &earning(&[Wa])).is_some());
        let group = |name: &str, v| Rule { scope: Scope::Group(name.into()), verdict: vec![v], ..Rule::default() };
        assert_eq!(unmet(&group("big", Tle), &solution), None);
        assert_eq!(unmet(&group("big", Ac), &solution).unwrap(), "expected AC in big, got TLE");
        assert!(unmet(&group("bigg", Tle), &solution).unwrap().contains("did you mean `big`?"));
        let saying = |message: &str| Rule { message: Some(message.into()), ..Rule::default() };
        assert_eq!(unmet(&saying("queries"), &solution), None);
        assert!(unmet(&saying("guesses"), &solution).is_some());
        assert_eq!(Expectation(vec![group("big", Tle), saying("x")]).to_string(), "TLE in big, message `x`");
    }
}
