//! Groups of cases, and sharing out their points as school judges do.

use std::collections::BTreeMap;

use crate::model::{Aggregate, Case, Group, Member};

/// The name of the group that is the whole problem.
pub const ROOT: &str = "all";

/// The whole problem, whose score is the sum over `members`.
pub fn root(members: impl IntoIterator<Item = Member>) -> Group {
    Group { name: ROOT.to_owned(), members: members.into_iter().collect(), ..Group::default() }
}

pub fn own_cases(group: &Group) -> impl Iterator<Item = (&str, f64)> {
    group.members.iter().filter_map(|member| match member {
        Member::Case { name, points } => Some((name.as_str(), *points)),
        Member::Group(_) => None,
    })
}

/// The stated scores, and for the others whole shares of what is left of `total`, the last ones a point more.
pub fn shares(total: f64, stated: &[Option<f64>]) -> Vec<f64> {
    let left = (total - stated.iter().flatten().sum::<f64>()).max(0.0);
    let count = stated.iter().filter(|score| score.is_none()).count() as f64;
    let (each, extra) = ((left / count).floor(), left % count);
    let mut after = count;
    let mut share = || {
        after -= 1.0;
        each + (extra - after).clamp(0.0, 1.0)
    };
    stated.iter().map(|score| score.unwrap_or_else(&mut share)).collect()
}

/// The 2 in `big2-5` or `2_5`.
pub fn subtask_in_name(name: &str) -> Option<u32> {
    let (front, number) = name.rsplit_once(['-', '_'])?;
    number.parse::<u32>().ok()?;
    front[front.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].parse().ok()
}

/// Subtasks that pass or fail as a whole, when every case is named for one and there are several.
pub fn by_names(cases: &[Case]) -> Option<Group> {
    let mut subtasks: BTreeMap<u32, Vec<String>> = BTreeMap::new();
    for case in cases {
        subtasks.entry(subtask_in_name(&case.name)?).or_default().push(case.name.clone());
    }
    if subtasks.len() < 2 {
        return None;
    }
    let subtasks = shares(100.0, &vec![None; subtasks.len()]).into_iter().zip(subtasks);
    let groups = subtasks.map(|(points, (id, names))| Group::subtask(id.to_string(), points, Aggregate::Min, names));
    Some(root(groups.map(Member::Group)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_of_the_points_goes_to_the_last() {
        assert_eq!(shares(100.0, &[None, None, None]), [33.0, 33.0, 34.0]);
        assert_eq!(shares(100.0, &[None, Some(50.0), None, None]), [16.0, 50.0, 17.0, 17.0]);
        assert_eq!(shares(100.0, &[Some(120.0), None]), [120.0, 0.0]);
    }
}
