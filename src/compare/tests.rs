//! The streaming comparisons against naive twins, over random chunkings.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::Value as Json;

use super::*;
use crate::model::{Mode, Tolerance};

const KATTIS: Mode = Mode::Kattis { case_sensitive: false, space_change_sensitive: false };
const TEXT_MODES: [Mode; 7] = [
    Mode::Lines,
    Mode::Tokens,
    Mode::Exact,
    Mode::Unordered,
    KATTIS,
    Mode::Kattis { case_sensitive: true, space_change_sensitive: false },
    Mode::Kattis { case_sensitive: false, space_change_sensitive: true },
];
const JSON_MODES: [Mode; 3] = [Mode::Json, Mode::JsonUnordered, Mode::JsonUnorderedDeep];

fn strict(mode: Mode) -> Comparison {
    Comparison::new(mode, None)
}

fn within(mode: Mode, bound: f64) -> Comparison {
    Comparison::new(mode, Tolerance::either(bound).ok())
}

fn mismatch(comparison: Comparison, answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Option<Mismatch> {
    compare(comparison, answer.as_ref(), output.as_ref()).unwrap()
}

#[track_caller]
fn check(comparison: Comparison, passing: &[(&str, &str)], failing: &[(&str, &str)]) {
    for (answer, output) in passing {
        assert_eq!(mismatch(comparison, answer, output), None, "{answer:?} against {output:?}");
    }
    for (answer, output) in failing {
        assert!(mismatch(comparison, answer, output).is_some(), "{answer:?} against {output:?} passed");
    }
}

#[test]
fn decimals_that_share_enough_places_pass_only_when_the_rest_is_digits() {
    let passing = [("0 0.1234561 7\n", "0 0.1234569 7\n"), ("0 -.123456 7\n", "0 -.1234569 7\n")];
    let failing = [
        ("0 0.1234500 7\n", "0 0.1234599 7\n"),
        ("0 0.1234561 7\n", "0 0.1234562e3 7\n"),
        ("0 0.1234561 7\n", "0 0.1234562x 7\n"),
        ("0 v0.1234561 7\n", "0 v0.1234562 7\n"),
        ("0 1.0.1234561 7\n", "0 1.0.1234562 7\n"),
        ("0 1234561 7\n", "0 1234562 7\n"),
        ("0 0.1234561 7\n", "0 0.1234562 8\n"),
    ];
    for mode in [Mode::Lines, Mode::Tokens] {
        check(within(mode, 1e-6), &passing, &failing);
    }
    let relative = Comparison::new(KATTIS, Some(Tolerance { absolute: None, relative: Some(1e-6) }));
    check(relative, &[], &[("0 0.0000001 7\n", "0 0.0000009 7\n")]);
}

#[test]
fn a_mode_is_scanned_as_json_exactly_when_it_says_so() {
    for mode in Mode::named() {
        assert_eq!(method(mode).syntax == modes::Syntax::Json, mode.is_json(), "{}", mode.name());
    }
}

/// Gives out at most so many bytes per read.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let size = into.len().min(self.1);
        self.0.read(&mut into[..size])
    }
}

fn in_chunks(comparison: Comparison, answer: &str, output: &str, sizes: (usize, usize)) -> Option<Mismatch> {
    let mut matcher = Matcher::new(comparison, Trickle(answer.as_bytes(), sizes.0));
    for piece in output.as_bytes().chunks(sizes.1) {
        matcher.push(piece).unwrap();
    }
    assert_eq!(matcher.is_identical(), answer.starts_with(output));
    matcher.finish().unwrap()
}

/// The bound is a power of two and the numbers are few, so plain doubles decide exactly.
const BOUND: f64 = 0.25;

fn twin_close(comparison: Comparison, a: &str, b: &str) -> bool {
    let number = |text: &str| text.parse::<f64>().ok().filter(|value| value.is_finite() && text.len() <= 1024);
    let (Some(x), Some(y), Some(_)) = (number(a), number(b), comparison.tolerance) else { return false };
    if !matches!(comparison.mode, Mode::Kattis { .. }) && ![a, b].iter().any(|text| text.contains(['.', 'e', 'E'])) {
        return a == b || [a, b].iter().all(|text| ["0", "-0"].contains(text));
    }
    (x - y).abs() <= BOUND * x.abs().max(1.0)
}

fn can_pair<T>(left: &[T], right: &[&T], same: &dyn Fn(&T, &T) -> bool) -> bool {
    let Some((first, rest)) = left.split_first() else { return right.is_empty() };
    (0..right.len()).any(|i| same(first, right[i]) && can_pair(rest, &[&right[..i], &right[i + 1..]].concat(), same))
}

fn twin_text(comparison: Comparison, answer: &str, output: &str) -> bool {
    let mode = comparison.mode;
    let is_free = matches!(mode, Mode::Tokens | Mode::Kattis { space_change_sensitive: false, .. });
    let pieces = |text: &str| -> Vec<String> {
        let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
        runs.map(|run| String::from_utf8_lossy(run).into_owned())
            .filter(|run| !is_free || !run.trim().is_empty())
            .collect()
    };
    let any_case = comparison.ignore_case || matches!(mode, Mode::Kattis { case_sensitive: false, .. });
    let same = |a: &&str, b: &&str| {
        let (a, b) = (pieces(a), pieces(b));
        let same_piece =
            |a: &String, b| a == b || (any_case && a.eq_ignore_ascii_case(b)) || twin_close(comparison, a, b);
        a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| same_piece(a, b))
    };
    let [left, right] = [answer, output].map(|text| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>());
    match mode {
        Mode::Lines => left.len() == right.len() && left.iter().zip(&right).all(|(a, b)| same(a, b)),
        Mode::Unordered => {
            let count = left.len().max(right.len());
            let [left, right] =
                [answer, output].map(|text| text.lines().map(str::trim_end).take(count).collect::<Vec<_>>());
            left.len() == right.len() && can_pair(&left, &right.iter().collect::<Vec<_>>(), &same)
        }
        _ => same(&answer, &output),
    }
}

fn twin_json(comparison: Comparison, a: &Json, b: &Json, depth: usize) -> bool {
    let inner = |a: &Json, b: &Json| twin_json(comparison, a, b, depth + 1);
    let is_free = comparison.mode == Mode::JsonUnorderedDeep || (comparison.mode == Mode::JsonUnordered && depth == 0);
    match (a, b) {
        (Json::Number(a), Json::Number(b)) => {
            a.as_f64() == b.as_f64() || twin_close(comparison, &a.to_string(), &b.to_string())
        }
        (Json::Array(a), Json::Array(b)) if is_free => can_pair(a, &b.iter().collect::<Vec<_>>(), &inner),
        (Json::Array(a), Json::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| inner(a, b)),
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| inner(a, b)))
        }
        _ => a == b,
    }
}

/// Two texts made of pieces that are mostly the same or akin, so that near misses are common.
fn text_pair() -> impl Strategy<Value = (String, String)> {
    let words = ["1", "1.0", "1.25", "1.5", "2", "-0", "0", ".125", "1e0", "nan", "inf", "a", "A", "密", "-", ""];
    let spaces = [" ", "  ", "\n", "\r\n", " \n", "\n\n", "\t", ""];
    let kin = |pool: Vec<&'static str>| {
        (select(pool.clone()), select(pool), 0..4).prop_map(|(a, b, roll)| (a, if roll == 0 { b } else { a }))
    };
    let stretch = prop_oneof![12 => Just((1, 1)), 1 => Just((20_000, 20_000)), 1 => Just((1, 20_000))];
    (prop::collection::vec((kin(words.to_vec()), kin(spaces.to_vec()), stretch), 0..5), any::<bool>()).prop_map(
        |(parts, swap)| {
            let (mut answer, mut output) = (String::new(), String::new());
            for (word, space, stretch) in parts {
                // Long runs cross the edges of the windows.
                let long =
                    |space: &str, times| if space.contains('\n') { space.to_owned() } else { space.repeat(times) };
                answer += &format!("{}{}", word.0, long(space.0, stretch.0));
                output += &format!("{}{}", word.1, long(space.1, stretch.1));
            }
            if swap { (output, answer) } else { (answer, output) }
        },
    )
}

fn json_pair() -> impl Strategy<Value = (String, String)> {
    let numbers = vec!["1", "1.0", "1.25", "1.5", "2", "10e-1", "0", "0.0"];
    let strings = vec![
        r#""a""#,
        r#""\u0061""#,
        r#""a b""#,
        r#""a  b""#,
        r#""\"{""#,
        r#""\u0022{""#,
        r#""😀""#,
        r#""\ud83d\ude00""#,
        "null",
    ];
    let leaf = select(vec![numbers, strings]).prop_flat_map(|pool| (select(pool.clone()), select(pool), 0..3));
    let leaf = leaf.prop_map(|(a, b, roll)| (a.to_owned(), if roll == 0 { b } else { a }.to_owned()));
    leaf.prop_recursive(3, 10, 4, |inner| {
        (prop::collection::vec(inner, 0..4), 0..3, 0..3, select(vec![",", ", ", "\n ,"])).prop_map(
            |(items, kind, turn, comma)| {
                let item =
                    |index: usize, text: &str| if kind == 0 { format!("\"k{index}\":{text}") } else { text.to_owned() };
                let (left, mut right): (Vec<_>, Vec<_>) =
                    items.iter().enumerate().map(|(index, (a, b))| (item(index, a), item(index, b))).unzip();
                if turn == 0 {
                    right.reverse();
                }
                let (open, close) = if kind == 0 { ('{', '}') } else { ('[', ']') };
                (format!("{open}{}{close}", left.join(",")), format!("{open}{}{close}", right.join(comma)))
            },
        )
    })
}

/// Points that each have many neighbours, and the same in another order after each has moved, now and then too far.
fn crowded_points() -> impl Strategy<Value = (Vec<Json>, Vec<Json>)> {
    let step = || prop_oneof![30 => -2..=2i8, 1 => -4..=4i8];
    let moves = prop::collection::vec((select(vec!["a", "b"]), [-12..12i8, 0..3], [step(), step()]), 1..60);
    moves.prop_flat_map(|moves| {
        let point = |name: &str, x: i8, y: i8| serde_json::json!([f64::from(x) / 8.0, name, f64::from(y) / 8.0]);
        let answer = Vec::from_iter(moves.iter().map(|&(name, [x, y], _)| point(name, x, y)));
        let output = Vec::from_iter(moves.iter().map(|&(name, [x, y], [dx, dy])| point(name, x + dx, y + dy)));
        (Just(answer), Just(output).prop_shuffle())
    })
}

/// Kuhn's matching, on a table of all pairs.
fn augments(item: usize, fits: &[Vec<bool>], holders: &mut [Option<usize>], seen: &mut [bool]) -> bool {
    for other in (0..holders.len()).filter(|&other| fits[item][other]) {
        if !std::mem::replace(&mut seen[other], true)
            && holders[other].is_none_or(|it| augments(it, fits, holders, seen))
        {
            holders[other] = Some(item);
            return true;
        }
    }
    false
}

fn chunking() -> impl Strategy<Value = (usize, usize)> {
    (select(vec![7, 1000, 1 << 20]), select(vec![1, 13, 1031, 5000, 1 << 20]))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn text_modes_agree_with_their_twin((answer, output) in text_pair(), sizes in chunking(), tolerant: bool, any_case: bool) {
        for mode in TEXT_MODES {
            let comparison = if tolerant { within(mode, BOUND) } else { strict(mode) };
            let comparison = Comparison { ignore_case: any_case && mode.can_ignore_case(), ..comparison };
            let found = in_chunks(comparison, &answer, &output, sizes);
            prop_assert_eq!(found.is_none(), twin_text(comparison, &answer, &output), "{:?}: {:?}", mode, found);
        }
    }

    #[test]
    fn json_modes_agree_with_their_twin((answer, output) in json_pair(), sizes in chunking(), tolerant: bool) {
        let [a, b] = [&answer, &output].map(|text| serde_json::from_str::<Json>(text).unwrap());
        for mode in JSON_MODES {
            let comparison = if tolerant { within(mode, BOUND) } else { strict(mode) };
            let found = in_chunks(comparison, &answer, &output, sizes);
            prop_assert_eq!(found.is_none(), twin_json(comparison, &a, &b, 0), "{:?}: {:?}", mode, found);
        }
    }

    #[test]
    fn broken_json_never_equals_valid_json((answer, mut output) in json_pair(), at: prop::sample::Index, junk in select(vec!["", "\"", "\\", ",", "]", "{", "0", " ", "."])) {
        let at = output.floor_char_boundary(at.index(output.len()));
        output.replace_range(at..output.ceil_char_boundary(at + usize::from(junk.is_empty())), junk);
        let (a, b) = (serde_json::from_str::<Json>(&answer).unwrap(), serde_json::from_str::<Json>(&output));
        for comparison in JSON_MODES.map(strict) {
            let is_same = b.as_ref().is_ok_and(|b| twin_json(comparison, &a, b, 0));
            prop_assert_eq!(mismatch(comparison, &answer, &output).is_none(), is_same, "{}", output);
        }
    }

    #[test]
    fn close_rows_are_paired_whenever_they_can_be(rows in prop::collection::vec([0..5u8, 0..5, 0..5, 0..5], 1..7)) {
        let side = |from: usize| -> String {
            rows.iter().map(|row| format!("{:.3} {:.3}\n", f64::from(row[from]) / 8.0, f64::from(row[from + 1]) / 8.0)).collect()
        };
        let (comparison, answer, output) = (within(Mode::Unordered, BOUND), side(0), side(2));
        prop_assert_eq!(mismatch(comparison, &answer, &output).is_none(), twin_text(comparison, &answer, &output));
    }

    #[test]
    fn crowded_points_are_paired_whenever_they_can_be((answer, output) in crowded_points(), deep: bool) {
        let comparison = within(if deep { Mode::JsonUnorderedDeep } else { Mode::JsonUnordered }, BOUND);
        let fits = Vec::from_iter(answer.iter().map(|a| output.iter().map(|b| twin_json(comparison, a, b, 1)).collect()));
        let mut holders = vec![None; output.len()];
        let is_same = (0..answer.len()).all(|item| augments(item, &fits, &mut holders, &mut vec![false; output.len()]));
        let verdict = mismatch(comparison, Json::from(answer).to_string(), Json::from(output).to_string()).map(|it| it.verdict);
        prop_assert_eq!(verdict, if is_same { None } else { Some(Verdict::Wa) });
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_long_common_start_changes_only_the_line_number((answer, output) in json_pair(), lines in 4_000..12_000u64, size in 1000..70_000usize) {
        let start = "[\"\\\"{\", {\"a\":1}]\n".repeat(lines as usize);
        for comparison in [Mode::Json, Mode::Lines, Mode::Tokens].map(|mode| within(mode, BOUND)) {
            let [answer, output] = [&answer, &output].map(|text| format!("{text}\n{}", &start[..70_000.min(start.len()) / 17 * 17]));
            let long = in_chunks(comparison, &format!("{start}{answer}"), &format!("{start}{output}"), (size, size));
            let line = |found: Mismatch| found.output.unwrap().line;
            prop_assert_eq!(long.map(line), mismatch(comparison, &answer, &output).map(|found| line(found) + lines));
        }
    }
}

#[test]
fn a_tolerance_is_inclusive_and_covers_only_finite_decimals() {
    check(
        within(Mode::Lines, 1e-6),
        &[
            ("0.000", "-0.000"),
            ("0.000", "0"),
            ("3.0", "3"),
            ("0.1", "0.100001"),
            ("2000000.0", "2000002"),
            ("0", "-0"),
            ("5.", "+.5e1"),
        ],
        &[
            ("0.1", "0.1000010000000001"),
            ("2000000.0", "2000002.0000000001"),
            ("2.5", "nan"),
            ("inf", "3"),
            ("1e999", "2e999"),
            ("1.0", "0x1p0"),
            ("1.0", "1.0x"),
            ("1.0", "1e"),
            ("0.0", "."),
            ("0.0", "-"),
            ("0.0", ""),
            ("7", "007"),
            ("5000000000 0.5", "5000000001 0.5"),
            ("123456789012345678901234567890", "123456789012345678901234567891"),
        ],
    );
    check(within(Mode::Lines, 0.0), &[("0.50", ".5")], &[("0.1", "0.10000000000000000001"), ("0.0", "1e-400")]);
    check(within(KATTIS, 1e-6), &[("5000000000 yes", "5000000001\nYES")], &[("2.5", "nan")]);
}

#[test]
fn only_whitespace_stands_for_whitespace_at_every_place_in_a_block() {
    let answer = "1 22 333 ".repeat(8) + "4";
    for index in 0..answer.len() {
        let mut output = answer.replace(' ', "\n");
        assert_eq!(mismatch(strict(Mode::Tokens), &answer, &output), None);
        output.replace_range(index..=index, if answer.as_bytes()[index] == b' ' { "\x0e" } else { " " });
        assert!(mismatch(strict(Mode::Tokens), &answer, &output).is_some(), "{output:?}");
    }
}

#[test]
fn json_numbers_are_exact_at_any_size() {
    check(
        strict(Mode::Json),
        &[("2.0", "2.00000"), ("[1e2]\n3\n", "[ 100 ]\r\n3"), ("-0.0", "0"), ("not json", "not  json")],
        &[
            ("9007199254740993", "9007199254740992"),
            ("1", "01"),
            ("[1,2]", "[1 2]"),
            ("12", "1 2"),
            ("1", "\"1\""),
            ("1\n2", "1"),
        ],
    );
}

#[test]
fn an_empty_line_is_an_item_when_the_order_is_free() {
    check(
        strict(Mode::Unordered),
        &[("\n1\n", "1\n\n"), ("1\n2", "2\n1\n\n\n")],
        &[("\n1\n", "1\n"), ("1\n1\n2", "1\n2\n2")],
    );
}

#[test]
fn deep_nesting_is_refused_without_overflowing_the_stack() {
    let nested = |inner: &str| format!("{}{inner}{}", "[".repeat(50_000), "]".repeat(50_000));
    assert_eq!(mismatch(strict(Mode::Json), nested("1, 2"), nested("1,2")), None);
    let refusal = mismatch(strict(Mode::JsonUnorderedDeep), nested("1,2"), nested("2,1")).unwrap();
    assert!(refusal.message.contains("nests over 128 deep"), "{}", refusal.message);
}

#[test]
fn one_huge_token_is_compared_in_bounded_memory() {
    const SIZE: u64 = 4 << 20;
    for (mode, lead) in [(Mode::Tokens, "a "), (Mode::Tokens, "a  "), (Mode::Json, "a  \""), (Mode::Json, "a {\"")] {
        let start = lead.replace("  ", " ");
        let mut matcher = Matcher::new(within(mode, 1e-6), start.as_bytes().chain(io::repeat(b'7').take(SIZE)));
        matcher.push(lead.as_bytes()).unwrap();
        for _ in 1..SIZE / 4096 {
            matcher.push(&[b'7'; 4096]).unwrap();
            assert!(matcher.answer.bytes.len() + matcher.output.bytes.len() < 512 << 10);
        }
        matcher.push(&[b'8'; 4096]).unwrap();
        assert!(matcher.finish().unwrap().unwrap().message.len() < 200);
    }
}

#[test]
fn a_message_names_the_line_and_both_sides() {
    for (mode, answer, output, message) in [
        (Mode::Lines, "1\n3\n", "1\n4\n", "line 2: expected 3, found 4"),
        (Mode::Lines, "4 5\n", "45\n", "line 1: expected 4, found 45"),
        (Mode::Lines, "4 5\n", "4\n5\n", "line 1: expected 5, found the end of the line"),
        (Mode::Lines, "4 5\n", "4  5\n", "line 1: expected a space, found 2 spaces"),
        (Mode::Lines, " *\n", "*\n", "line 1: expected a space, found no space"),
        (Mode::Lines, "1\n2\n", "1\n", "line 2: expected 2, found the end of the output"),
        (Mode::Lines, "1\n", "1\n\n2\n", "line 3: expected the end of the output, found 2"),
        (Mode::Lines, "1\n", "", "expected 1, but the output is empty"),
        (Mode::Lines, "密码\n", "密\u{a0}\n", "line 1: expected 密码, found 密\\u{a0}"),
        (Mode::Exact, "1\n", "1\r\n", "line 1: expected the end of the line, found \\r"),
        (Mode::Json, "[\"ab\",1]", "[\"ac\", 1]", "line 1: expected \"ab\", found \"ac\""),
        (Mode::Json, "[1,2]", "[1]", "line 1: expected `,`, found `]`"),
        (Mode::Unordered, "a\nb\n", "c\na\n", "the output lacks the line b, and has c instead"),
        (Mode::JsonUnordered, "[[1,2]]", "[[1,2],[3]]", "the output has the extra item [3]"),
    ] {
        assert_eq!(mismatch(strict(mode), answer, output).unwrap().message, message);
    }
}
