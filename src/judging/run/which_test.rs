//! Telling which test a wrong line belongs to, in a case whose first line counts its tests.

use std::io;
use std::ops::Range;

use itertools::Itertools;
use regex::regex;

use crate::compare::Mismatch;
use crate::judging::cases::Data;
use crate::model::text;

/// Nobody reads a larger case.
const MAX_SIZE: u64 = 1 << 20;
const SHOWN_LINES: usize = 8;
const SHOWN_WIDTH: usize = 100;

pub fn hint(input: Data<'_>, answer: Data<'_>, mismatch: &Mismatch) -> Option<String> {
    if input.size().max(answer.size()) > MAX_SIZE {
        return None;
    }
    let read = |data: Data<'_>| io::read_to_string(data.open().ok()?).ok();
    describe(&read(input)?, &read(answer)?, usize::try_from(mismatch.answer.as_ref()?.line).ok()?)
}

/// `line` is the answer's, from 1.
fn describe(input: &str, answer: &str, line: usize) -> Option<String> {
    let (input, answer) = (input.trim_end().lines().collect_vec(), answer.trim_end().lines().collect_vec());
    let count: usize = input.first()?.trim().parse().ok().filter(|count| (2..input.len()).contains(count))?;
    let number = test_of_line(&answer, line, count)?;
    // Without a way to divide the input, its first number may count anything.
    let candidates = divisions(&input, count).into_iter().map(|tests| tests[number - 1].clone()).unique().collect_vec();
    let opening = format!("line {line} belongs to test {number} of {count}");
    match &candidates[..] {
        [] => None,
        [lines] => {
            let shown = input[lines.clone()].iter().map(|line| text::clip(line, SHOWN_WIDTH)).collect_vec();
            let shown = text::first_few(&shown, SHOWN_LINES).join("\n");
            Some(format!("{opening}, which starts at line {} of the input:\n{shown}", lines.start + 1))
        }
        _ => Some(opening),
    }
}

/// The test, from 1, where the answer has a line or a `Case` heading for each.
fn test_of_line(answer: &[&str], line: usize, count: usize) -> Option<usize> {
    let up_to_line = answer.get(..line)?;
    let headings = |lines: &[&str]| lines.iter().filter(|line| regex!(r"^Case #?\d+").is_match(line)).count();
    let number = if headings(answer) == count {
        headings(up_to_line)
    } else if answer.len() == count {
        line
    } else {
        0
    };
    (number > 0).then_some(number)
}

/// The ways in which the lines after the first make `count` tests: of equal length, or each with a first line that
/// has a number for how many lines follow.
fn divisions(input: &[&str], count: usize) -> Vec<Vec<Range<usize>>> {
    let divide = |length_at: &dyn Fn(&str) -> Option<usize>| {
        let (mut tests, mut start) = (Vec::new(), 1usize);
        for _ in 0..count {
            let end = start.checked_add(length_at(input.get(start)?)?.max(1))?;
            tests.push(start..end);
            start = end;
        }
        (start == input.len()).then_some(tests)
    };
    let counted = (0..3).cartesian_product(0..=3).filter_map(|(position, more)| {
        divide(&|first| first.split_whitespace().nth(position)?.parse::<usize>().ok()?.checked_add(more))
    });
    divide(&|_| Some((input.len() - 1) / count)).into_iter().chain(counted).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_test_is_named_only_where_it_is_plain() {
        let arrays = "3\n2\n10 20\n1\n70\n3\n40 50 60\n";
        assert_eq!(
            describe(arrays, "30\n70\n150\n", 2).unwrap(),
            "line 2 belongs to test 2 of 3, which starts at line 4 of the input:\n1\n70"
        );
        let graphs = "2\n5 1\n1 2\n6 2\n1 2\n2 3\n";
        assert!(
            describe(graphs, "Case #1:\n4\nCase #2:\n4\n", 4).unwrap().ends_with("line 4 of the input:\n6 2\n1 2\n2 3")
        );
        assert_eq!(describe("3\n1 2 3\n", "1\n2\n3\n", 2), None);
        assert_eq!(describe(arrays, "YES\n1\nNO\nNO\n", 3), None);
        assert_eq!(describe(arrays, "30\n70\n150\n", 4), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_input_that_is_shown_is_the_tests_own(sizes in prop::collection::vec(1usize..4, 2..6), pick in 0usize..6) {
            let test = |(index, size): (usize, &usize)| format!("{size}{}", format!("\nrow{index}").repeat(*size));
            let tests = sizes.iter().enumerate().map(test).collect_vec();
            let (input, index) = (format!("{}\n{}\n", tests.len(), tests.join("\n")), pick % tests.len());
            let hint = describe(&input, &"0\n".repeat(tests.len()), index + 1).unwrap();
            let expected = format!("belongs to test {} of", index + 1);
            prop_assert!(hint.contains(&expected));
            prop_assert!(hint.split_once(":\n").is_none_or(|(_, shown)| shown == tests[index]), "{}", hint);
        }

        #[test]
        fn any_text_is_safe(input in "[0-4 \\n-]{0,24}", answer in "(Case 1|[0-2]|\\n){0,8}", line in 0usize..6) {
            prop_assert!(describe(&input, &answer, line).is_none_or(|hint| hint.starts_with("line ")));
        }
    }
}
