//! Shrinks planted failures with oracles in this process, under each kind of guidance.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::{Guide, Shrunk, count_tokens, shrink};
use crate::inputs::description::Description;

type Fails = fn(&str) -> bool;

const HOUR: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Guidance {
    Description,
    Validator,
    Nothing,
}

fn numbers(text: &str) -> Vec<i64> {
    text.split(|letter: char| !letter.is_ascii_digit() && letter != '-').filter_map(|word| word.parse().ok()).collect()
}

fn rows(text: &str) -> Vec<Vec<i64>> {
    text.lines().map(numbers).collect()
}

fn degree(text: &str) -> usize {
    let ends: Vec<i64> = rows(text).iter().skip(1).flat_map(|row| row[..2].to_vec()).collect();
    ends.iter().map(|end| ends.iter().filter(|other| *other == end).count()).max().unwrap_or(0)
}

fn has_triangle(text: &str) -> bool {
    let edges = rows(text).split_off(1);
    let joins = |a, b| edges.iter().any(|edge| edge[..2] == [a, b] || edge[..2] == [b, a]);
    edges.iter().any(|edge| (1..=numbers(text)[0]).any(|third| joins(edge[0], third) && joins(edge[1], third)))
}

fn has_falling_query(text: &str) -> bool {
    let rows = rows(text);
    rows[2..].iter().any(|row| row[0] == 2 && rows[1][row[1] as usize - 1] > rows[1][row[2] as usize - 1])
}

/// Shrinks the first drawn input that fails. The description is the truth, whatever the shrinker is told.
fn shrunk(text: &str, fails: Fails, guidance: Guidance, jobs: usize) -> (String, usize) {
    let description = Description::parse(text, None).unwrap();
    let mut samples: Vec<Vec<u8>> = (0..48).map(|seed| description.generate("random", seed).unwrap()).collect();
    let is_failure = |input: &[u8]| fails(str::from_utf8(input).unwrap());
    let mut drawn = (0..5000).map(|seed| description.generate("random", seed).unwrap());
    let original = drawn.find(|input| is_failure(input)).expect(text);
    samples.push(original.clone());
    let stated = (guidance == Guidance::Description).then_some(&description);
    let guide = Guide::new(stated, guidance == Guidance::Validator, &samples);
    let calls = AtomicUsize::new(0);
    let oracle = |input: &[u8]| {
        calls.fetch_add(1, Ordering::Relaxed);
        let validity = description.validate(input);
        let is_allowed = guidance == Guidance::Validator || validity.is_ok();
        assert!(is_allowed, "{text} {guidance:?}: {validity:?}\n{}", input.escape_ascii());
        Ok(validity.is_ok() && is_failure(input))
    };
    let Shrunk { input, is_minimal } = shrink(&original, &guide, &oracle, jobs, Instant::now() + HOUR).unwrap();
    assert!(is_minimal && is_failure(&input));
    (String::from_utf8(input).unwrap(), calls.into_inner())
}

/// A description, a failure, and the fewest tokens and letters that can show it.
const PLANTED: [(&str, Fails, &str); 22] = [
    ("n: 1..100; array(n, 0..1000)", |text| rows(text)[1].iter().any(|&x| x >= 900), "1\n900\n"),
    ("n: 1..100; array(n, 0..1000)", |text| !rows(text)[1].is_sorted(), "2\n1 0\n"),
    ("n: 1..100; array(n, 0..100)", |text| rows(text)[1].iter().sum::<i64>() >= 200, "2\n100 100\n"),
    ("n: 1..60; array(n, 0..1000)", |text| rows(text)[1].windows(2).any(|w| w[0] == w[1] + 7 && w[1] > 0), "2\n8 1\n"),
    ("n: 1..60, k: 1..n; array(n, 0..9)", |text| numbers(text)[1] >= 3, "3 3\n0 0 0\n"),
    (
        "n: 1..60; array(n, 0..9); array(n, 0..9)",
        |text| rows(text)[1].iter().zip(&rows(text)[2]).any(|(a, b)| a * b == 81),
        "1\n9\n9\n",
    ),
    ("n: 1..40; array(n, 0..99, distinct, sorted)", |text| rows(text)[1].len() >= 3, "3\n0 1 2\n"),
    (
        "t: 1..30; repeat t { n: 1..20; array(n, 0..50) }",
        |text| rows(text).iter().skip(2).step_by(2).any(|row| row.len() > 1 && row[1] == 42),
        "1\n2\n0 42\n",
    ),
    ("t: 1..20; repeat t { n: 1..20; string(n, 'a-c') }", |text| text.contains("cab"), "1\n3\ncab\n"),
    ("n: 1..40; permutation(n)", |text| rows(text)[1].windows(3).any(|w| w[1] < w[2] && w[2] < w[0]), "3\n3 1 2\n"),
    ("n: 2..60; tree(n)", |text| degree(text) >= 3, "4\n1 2\n1 3\n1 4\n"),
    ("n: 2..20, m: 1..60; graph(n, m, connected, weight=1..9)", has_triangle, "3 3\n1 2 1\n2 3 1\n1 3 1\n"),
    ("n: 2..20, m: 0..60; graph(n, m)", has_triangle, "3 3\n1 2\n2 3\n1 3\n"),
    ("n: 1..15, m: 1..15; grid(n, m, '.#', once='S')", |text| text.contains("S#"), "1 2\nS#\n"),
    (
        "n: 1..12, m: 1..12; matrix(n, m, 0..20)",
        |text| rows(text)[1..].iter().any(|row| !row.is_sorted()),
        "1 2\n1 0\n",
    ),
    (
        "n: 1..30, q: 1..30; array(n, 0..9); repeat q { [1, 1..n, 0..9] | [2, l: 1..n, l..n] | [3] }",
        has_falling_query,
        "2 1\n1 0\n2 1 2\n",
    ),
    ("string(1..80, 'a-z')", |text| text.as_bytes().windows(2).any(|w| w[0] == w[1]), "aa\n"),
    ("format json; a: array(1..50, 0..50); 0..99", |text| rows(text)[0].contains(&rows(text)[1][0]), "[0]\n0\n"),
    (
        "format json; array(1..30, [l: 0..50, l..50])",
        |text| numbers(text).chunks(2).any(|pair| pair[1] - pair[0] > 8),
        "[[0,9]]\n",
    ),
    ("format json; binary_tree(1..40, 0..9)", |text| text.contains("null,"), "[0,null,0]\n"),
    ("format json; grid(1..9, 1..9, '.#', once='SB')", |text| text.contains("\"B\",\"#\""), "[[\"S\",\"B\",\"#\"]]\n"),
    ("format json; n: 2..30; tree(n, from=0)", |text| rows(text)[1].len() >= 4, "3\n[[0,1],[0,2]]\n"),
];

#[test]
fn planted_failures_shrink_to_their_least_size_with_any_guidance() {
    let mut misses = Vec::new();
    for (text, fails, least) in PLANTED {
        for guidance in [Guidance::Description, Guidance::Validator, Guidance::Nothing] {
            let (input, calls) = shrunk(text, fails, guidance, 1);

            // Without a validator a number may not go below those that the generator gave.
            let size = if guidance == Guidance::Nothing { count_tokens } else { <[u8]>::len };
            if size(input.as_bytes()) > size(least.as_bytes()) || calls > 1500 {
                misses.push(format!("{text} with {guidance:?} gave {input:?} after {calls} candidates"));
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn the_result_is_the_same_however_many_candidates_are_tried_at_once() {
    for (text, fails, _) in [PLANTED[2], PLANTED[10], PLANTED[11], PLANTED[15]] {
        assert_eq!(shrunk(text, fails, Guidance::Validator, 1).0, shrunk(text, fails, Guidance::Validator, 7).0);
    }
}

fn unvalidated(samples: &[&[u8]], fails: Fails) -> String {
    let oracle = |input: &[u8]| Ok(fails(&String::from_utf8_lossy(input)));
    let samples: Vec<Vec<u8>> = samples.iter().map(|sample| sample.to_vec()).collect();
    let shrunk = shrink(&samples[0], &Guide::new(None, false, &samples), &oracle, 1, Instant::now() + HOUR).unwrap();
    String::from_utf8_lossy(&shrunk.input).into_owned()
}

#[test]
fn with_no_validator_values_stay_in_the_range_that_was_seen() {
    let samples: [&[u8]; 2] = [b"6\r\n70 52 99 61 58 83 \r\n", b"5\r\n50 77 64 90 55 \r\n"];
    assert_eq!(unvalidated(&samples, |_| true), "1\r\n50 \r\n");
}

#[test]
fn one_sample_is_enough_to_find_the_counts() {
    assert_eq!(unvalidated(&[b"2\n4\n7 7 9 7\n5\n7 7 8 7 7\n"], |text| text.contains('8')), "2\n1\n7\n1\n8\n");
}

#[test]
fn the_calls_on_an_object_are_cut_with_their_arguments() {
    let calls = b"[\"Cache\",\"put\",\"get\",\"put\",\"get\"]\n[[2],[5,6],[7],[3,4],[9]]\n";
    assert_eq!(unvalidated(&[calls], |text| text.contains("get")), "[\"Cache\",\"get\"]\n[[2],[7]]\n");
}

#[test]
fn bytes_that_are_not_text_are_cut_by_the_line() {
    assert_eq!(unvalidated(&[b"a\xff\nb\xfe\nc\n"], |text| text.contains('b')), "b\u{fffd}\n");
}

#[test]
fn a_spent_budget_leaves_the_input_and_says_so() {
    let input = b"3\n1 2 3\n";
    let shrunk = shrink(input, &Guide::new(None, true, &[input.to_vec()]), &|_| Ok(true), 1, Instant::now()).unwrap();
    assert!(shrunk.input == input && !shrunk.is_minimal);
}
