//! Reads what a sentence says of the calls on a class.

use itertools::Itertools;
use regex::regex;

use super::clause::Clause;
use super::fact::{Fact, Trait, only};
use super::names::references;
use super::shape::{Form, Style};
use super::term::Term;

impl Clause<'_> {
    /// Comes before the other readers, which would take the number of calls for a parameter's bound.
    pub fn read_calls(&mut self) {
        let Style::Class(methods) = &self.shape.style else { return };
        let is_about_calls = regex!(r"(?i)\bcall|operations|调用|操作|次").is_match(&self.rest);
        let never_empty = pattern!(
            r"(?i)non-?empty|not (?:be )?empty|(?:are|be) valid|at least one (?:element|number|item|value)|非空|",
            r"不为空|是有效的|都有效|至少有一个"
        );
        let rising = regex!(r"(?i)(strictly |严格)?(?:increasing|non-decreasing|chronological|递增|时间顺序)");
        let count = regex!(r"(?:<=|最多|至多)[^0-9]*?((?:[0-9][0-9*^ e]*)?(?:[0-9]|\b[mn]\b(?:\^?2)?))");
        if is_about_calls && never_empty.is_match(&self.rest) {
            let names = references(&self.rest).into_iter().map(|(_, name)| name.to_owned());
            self.claims.push(vec![vec![Fact::NeverEmpty(names.filter(|name| methods.contains(name)).collect())]]);
            self.rest.clear();
        } else if let Some(found) = rising.captures(&self.rest) {
            let named = self.named_in(&self.rest).iter().filter_map(Term::slot).collect_vec();
            let is_parameter = |&id: &usize| self.shape[id].form == Form::Number && self.shape[id].name != "calls";
            if let Some(id) = named.into_iter().find(is_parameter) {
                self.claims.push(only(id, Trait::Rising(found.get(1).is_some().into())));
                self.rest.clear();
            }
        } else if is_about_calls && regex!(r"(?i)at least (?:one call|once)|至少.*一次").is_match(&self.rest) {
            // That a method is called at least once is a promise about the tests, and no solution relies on it.
            self.rest.clear();
        } else if is_about_calls
            && self.rest.matches("<=").count() < 2
            && let Some(found) = count.captures(&self.rest)
        {
            self.rest = format!("1 <= calls <= {}", &found[1]);
        }
    }
}
