//! The language as a whole: what is drawn is valid and never changes, and every error has a place.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Description, Rng, SIZES};

/// Between them these use every part of the language.
pub const EXAMPLES: [&str; 24] = [
    "n: 1..50, k: 1..n\na: array(n, -1e9..1e9)",
    "t: 1..20\nrepeat t {\n n: 1..60 total 100\n array(n, 1..n)\n string(n, \"a-c\")\n}",
    "n: 1..30; permutation(n); permutation(n, from=0); array(n, 1..40, distinct, sorted); array(n-1, 1..index)",
    "n: 1..9, m: 1..9; grid(n, m, \".#\", once=\"ST\"); matrix(n, m, 0..9)",
    "n: 1..40; tree(n, weight=1..100)",
    "n: 1..12, m: 0..200; graph(n, m, connected)",
    "n: 1..9, m: 0..30; graph(n, m, acyclic, from=0); k: 0..20; graph(n, k, directed, loops, multi)",
    "n: 1..9, q: 1..20\nrepeat q {\n [1, i: 1..n, -5..5]\n | [2, l: 1..n, r: l..n]\n | \"stop\"\n}",
    "repeat 1..9 { a: 1..5, b: 1..5; require a != b }",
    "x: -1.50..2, bool, \"L\" | \"R\"; string(1..20, \"a-z \"); array(0..9, 2^62..2^63-1)",
    "n: 1..20; array(n, [0..9, 0..9], distinct); repeat n { k: 0..3, array(k, 1..n) }",
    "format json; d: array(1..50, string(4, \"0-9\")); t: string(4, \"0-9\"); require t not in d",
    "format json; grid(1..8, 1..8, \".#\", once=\"SBT\")",
    "format json; let n: 1..9; matrix(n, n, 0..n-1); s: string(0..9, '\"\\\\密'); k: 0..len(s); tree(1..9, from=0)",
    "format json; binary_tree(0..20, -30..30, distinct, sorted); array(0..5, [l: 0..9, l..9], sorted)",
    "n: 1..99; require n % 2 == 0 and 4 <= n <= 98; a: array(n, 0..9); sum(a), max(a), min(n, 3), abs(0-n)",
    "t: 1..9; repeat t { n: 1..30, m: 1..30; total n*m <= 200; matrix(n, m, 1..999, distinct) }",
    "n: 2..30 step 2, k: 0..n/2; string(n, '.#', weights=[9, 1], once='x'*k); array(n, -9..9 step 3)",
    "string(1..9, '0-9', first='1-9'); string(1..9, 'a-f', distinct); s: string(1..20, 'ab ', words); count(s, 'a')",
    "n: 1..9; a: array(n, -9..9 if value != 0); item(a), a[n]; array(n, a[index]..9); array(n, [0..9, 0..9], distinct=1)",
    "n: 1..12, m: 0..40; graph(n, m, ordered, weight=[1..9, 'a' | 'b']); tree(n, ordered)",
    "var held: 0; q: 1..30; repeat q { ['push', 1..9] set held = held+1 | 'pop' if held > 0 set held = held-1 }",
    "format json; let n: 1..9; let m: 1..20/n; array(2*n, 1..n); array(m+1, 0..1); var last: 0; array(n, last..last+3 set last = value)",
    "format json; g: grid(2..5, 2..5, '01', weights=[3, 1]) if value[1][1] == '0'; count(g, '1')",
];

fn parsed(text: &str) -> Description {
    Description::parse(text, None).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn drawn(text: &str, size: &str, seed: u32) -> String {
    String::from_utf8(parsed(text).generate(size, seed).unwrap_or_else(|error| panic!("{text}: {error}"))).unwrap()
}

#[test]
fn whatever_is_drawn_is_valid_and_has_an_outline() {
    for text in EXAMPLES {
        let description = parsed(text);
        for (size, seed) in SIZES.into_iter().flat_map(|size| (0..40).map(move |seed| (size, seed))) {
            let input = drawn(text, size, seed);
            assert_eq!(description.validate(input.as_bytes()), Ok(()), "{text}\n{size} {seed}\n{input}");
            assert!(description.outline(input.as_bytes()).is_some(), "{text}\n{input}");
        }
    }
}

/// Users' locks hold the hashes of drawn cases. If this fails, undo the change; never update the figures.
#[test]
fn the_bytes_for_a_seed_never_change() {
    assert_eq!(drawn(EXAMPLES[0], "small", 1), "5 5\n-1 -1 2 3 0\n");
    assert_eq!(drawn(EXAMPLES[4], "small", 1), "5\n3 4 2\n1 2 1\n3 5 1\n1 4 1\n");
    let hash = |text: &str| {
        let inputs = SIZES.into_iter().flat_map(|size| (0..40).map(move |seed| drawn(text, size, seed * 99_991)));
        blake3::hash(inputs.collect::<String>().as_bytes()).to_hex()[..8].to_owned()
    };
    let pinned = [
        "509d4aa7", "e01512bf", "bcb74e1f", "455f1cde", "800d7c41", "d7dbc106", "96e06ce4", "84d783c0", "f7ed45fe",
        "884c4e78", "40234c9c", "dcf05ef1", "9a2e08b9", "df707dcc", "02d51dfe", "302b768d", "130c66cb", "b75d7254",
        "4d1ef2d4", "a89d3c40", "e7dc6097", "6ed9cf78", "6ef2b271", "1302c8ff",
    ];
    assert_eq!(EXAMPLES.map(hash), pinned);
}

#[test]
fn the_generator_matches_the_published_splitmix64_vector() {
    let mut rng = Rng(1234567);
    assert_eq!([rng.word(), rng.word()], [6457827717110365317, 3203168211198807973]);
}

#[test]
fn spacing_comments_and_names_do_not_change_what_is_drawn() {
    let plain = drawn("n: 1..50, k: 1..n; array(n, -9..9)", "random", 3);
    let pasted = "\u{feff}\r\n长度：1 .. 50，k:1..=长度  # why\r\n\r\na: array（长度,\r\n  −9..9）\r\n";
    assert_eq!(drawn(pasted, "random", 3), plain);
}

#[test]
fn the_largest_input_reaches_every_size_and_keeps_a_total() {
    assert!(drawn("n: 1..300, m: 1..400; graph(n, m, connected)", "max", 1).starts_with("300 400\n"));
    assert!(drawn("n: 1..5, m: 1..400; graph(n, m)", "max", 1).starts_with("5 10\n"));
    for seed in 0..8 {
        let input = drawn("t: 1..50; repeat t { n: 1..700 total 700; array(n, 0..1) }", "max", seed);
        assert_eq!(input.lines().skip(1).step_by(2).map(|n| n.parse::<usize>().unwrap()).sum::<usize>(), 700);
    }
}

#[test]
fn a_total_of_a_product_is_nearly_reached_and_weights_are_kept() {
    for seed in 0..8 {
        let input =
            drawn("t: 1..50; repeat t { n: 1..300, m: 1..300; total n*m <= 1e4; grid(n, m, '#') }", "max", seed);
        assert!((9000..=10_000).contains(&input.matches('#').count()), "{input}");
        let walls = drawn("string(2000, '.#', weights=[9, 1])", "extreme", seed).matches('#').count();
        assert!((140..260).contains(&walls), "{walls}");
    }
}

#[test]
fn the_newer_keywords_are_still_free_as_names() {
    assert_eq!(
        drawn("total: 3; total; var: 4; var - 1; value: 5; value; on: 6; count: 7; count", "max", 1),
        "3\n3\n4\n3\n5\n5\n6\n7\n7\n"
    );
}

#[test]
fn a_broken_input_is_refused_with_its_place_and_reason() {
    let array = "n: 1..5; a: array(n, 1..9, distinct, sorted)";
    for (text, input, message) in [
        (array, "6\n", "line 1, column 1, in `n`: 6 is outside 1..5"),
        (array, "2\n1\n", "line 2, column 2, in `a`: expected an integer, found the end of the input"),
        (array, "1\n1 2\n", "line 2, column 3, in `a`: expected the end of the line, found `2`"),
        (array, "1\n01\n", "expected an integer, found `01`"),
        (array, "2\n1 1\n", "1 is there twice"),
        (array, "2\n2 1\n", "1 is out of order"),
        (array, "1\n1\n\n7\n", "line 4, column 1: expected the end of the input, found `7`"),
        ("permutation(3)", "1 3 3", "3 is there twice"),
        ("tree(4)", "1 2\n2 3\n3 1\n", "do not connect"),
        ("graph(3, 2)", "1 2\n2 1\n", "line 2, column 1: this edge is there twice"),
        ("graph(3, 1)", "2 2\n", "a loop"),
        ("graph(3, 2, acyclic)", "1 2\n2 1\n", "a cycle"),
        ("grid(2, 2, '.', once='S')", "..\n..\n", "lacks a `S`"),
        ("grid(2, 2, '.', once='S')", "S.\n.S\n", "line 2, column 2: this is one `S` too many"),
        ("grid(2, 1..2, '.')", "..\n.\n", "this row has 1 cells"),
        ("string(2, 'a-c')", "ad", "`d` is not one of `abc`"),
        ("repeat 2 { 1..9 total 10 }", "5\n6\n", "brings the total to 11"),
        ("[1, 1..3] | [2, 5..6]", "2 3", "3 is outside 5..6"),
        ("0.0..1.0", "0.25", "at most 1 decimal places"),
        (EXAMPLES[11], "[\"0001\"]\n\"0001\"\n", "`t not in d` does not hold"),
        ("format json; let n: 1..3; matrix(n, n, 0..9)", "[[1,2]]", "a size of 2 should be 1"),
        ("format json; binary_tree(1..9, 1..9, sorted)", "[2,3]", "out of order"),
        ("format json; binary_tree(1..9, 1..9)", "[2,null,null,3]", "no parent"),
        ("repeat 2 { n: 1..9, m: 1..9; total n*m <= 10 }", "2 3\n1 5\n", "this brings the total to 11"),
        ("matrix(2, 2, 1..9, distinct)", "1 2\n3 1\n", "line 2, column 3: 1 is there twice"),
        ("array(2, [1..9, 1..9], distinct=1)", "1 2\n1 3\n", "is there twice"),
        ("k: 1..3; string(3, '.', once='#'*k)", "2\n.#.\n", "the string lacks a `#`"),
        ("string(2, '0-9', first='1-9')", "01", "`0` cannot come first"),
        ("string(1..4, 'a ', words)", "a  a", "not between two words"),
        ("1..9 step 2", "4", "4 is not 1 plus a multiple of 2"),
        ("a: array(2, 1..9); item(a)", "1 2\n3\n", "not an item of `a`"),
        ("graph(3, 1, ordered)", "2 1\n", "larger end"),
        ("format json; let n: 1..9; array(2*n, 0..1)", "[0,0,0]", "a size of 3 should be 2"),
        (EXAMPLES[21], "3\npush 1\npop\npop\n", "line 4, column 1"),
        ("n: 0..1e7; repeat n { repeat n { string(0, 'a') } }", "9999999", "too short"),
    ] {
        let refusal = parsed(text).validate(input.as_bytes()).expect_err(input);
        assert!(refusal.contains(message), "{text}: {refusal}");
    }
}

#[test]
fn lines_that_nothing_counts_may_be_closed_by_a_last_line() {
    for text in ["repeat 0..3 { n: 1..3; array(n, 0..1) }; 0", "matrix(0..3, 2, 0..1); 0, 0"] {
        for seed in 0..20 {
            assert_eq!(parsed(text).validate(drawn(text, "small", seed).as_bytes()), Ok(()));
        }
        assert!(parsed(text).validate(b"2\n1 1\n").is_err());
    }
}

#[test]
fn a_size_that_the_input_does_not_show_is_found_and_still_bounded() {
    let blocks = "t: 1..3; repeat t { let k: 0..2; repeat k { 1..9 }; 0 }";
    for (text, valid, invalid) in [
        ("let k: 0..2; array(k, 1..9), 0", ["0", "4 5 0"], ["4 5", "4 5 6 0"]),
        ("let k: 1..3; array(k, 0..9), array(k, 0..9)", ["1 2", "1 2 3 4"], ["1", "1 2 3"]),
        (blocks, ["2\n0\n0\n", "2\n1\n2\n0\n3\n0\n"], ["2\n1\n0\n", "1\n1\n2\n3\n0\n"]),
        ("string(0..2, 'ab'), 1..9", [" 7", "ab 7"], ["abb 7", "ab"]),
        ("string(1..4, 'a1 '), 1", ["a 1", "a 1 1"], ["a1", "a a a 1"]),
        ("1 | [1, 2], 2", ["1 2", "1 2 2"], ["1", "1 2 2 2"]),
    ] {
        for (input, is_valid) in valid.map(|it| (it, true)).into_iter().chain(invalid.map(|it| (it, false))) {
            assert_eq!(parsed(text).validate(input.as_bytes()).is_ok(), is_valid, "{text}: {input:?}");
        }
    }
}

#[test]
fn an_input_may_have_windows_line_ends_and_spare_blanks() {
    assert_eq!(parsed(EXAMPLES[0]).validate("\u{feff}2  1 \r\n-5 7 \r\n\r\n".as_bytes()), Ok(()));
    assert_eq!(parsed(EXAMPLES[11]).validate(b"[ \"0001\", \"\\u0030002\" ]\r\n\"0003\""), Ok(()));
}

#[test]
fn a_mistake_in_a_description_gets_its_place_and_a_next_step() {
    for (text, place, message, help) in [
        ("n: 1..9\narray(m, 1..9)", (2, 7), "`m` is not known", "`m: 1..100`"),
        ("n: 1..9\naray(n, 1..9)", (2, 1), "not a kind of value", "`array`"),
        ("array(3, 1..9, sortd)", (1, 16), "not an option", "`sorted`"),
        ("array(3)", (1, 8), "expected `,`", "array(n, 1..100)"),
        ("n: 9..1", (1, 4), "is empty", "lower end"),
        ("1 <= n <= 5", (1, 3), "end of the line", "`n: 1..100`"),
        ("n: 1..9 m: 1..9", (1, 9), "end of the line", "`,`"),
        ("n: 1..9, tree(n)", (1, 10), "stand alone", "line of its own"),
        ("repeat 3 {\n1..9", (1, 1), "never closed", "`}`"),
        ("s: string(3, 'ab'); 1..s", (1, 24), "expected an integer", "len("),
        ("let n: 1..9; 1..n", (1, 17), "does not show `n`", "as a size"),
        ("n: 1..9, n: 1..9", (1, 10), "twice", "another name"),
        ("repeat 3 { repeat 1..9 { 1..9 } }", (1, 19), "where this ends", "size first"),
        ("array(1..9, 1..9), 0", (1, 1), "where this ends", "size first"),
        ("1..10^40", (1, 4), "cannot work this out", "1e30"),
        ("n: 1..9; 1..9 set n = 1", (1, 19), "only a `var`", "`var size: 0`"),
        ("string(3, 'abc', weights=[1, 2])", (1, 1), "2 weights for 3 letters", "one for each"),
        ("n: 1..9; total n <= n", (1, 21), "not a constant", "total n*m"),
        ("n: 1..9; n[1]", (1, 12), "no items", "`a[1]`"),
        ("array(3, 1..index, sorted)", (1, 10), "`index`", "remove"),
    ] {
        let error = Description::parse(text, None).expect_err(text);
        let parts = error.parts();
        assert_eq!(parts.place.as_ref().map(|at| (at.line, at.column)), Some(place), "{text}: {error}");
        assert!(parts.message.contains(message) && parts.help.as_ref().unwrap().contains(help), "{text}: {parts:?}");
    }
}

#[test]
fn what_is_too_deep_too_large_or_impossible_is_refused() {
    for deep in ["(".repeat(9000), "[".repeat(9000), "-".repeat(9000), "1+".repeat(9000), "repeat 1 {".repeat(900)] {
        assert!(Description::parse(&deep, None).unwrap_err().to_string().contains("nests more than"));
    }
    assert!(Description::parse(&"1\n".repeat(40_000), None).unwrap_err().to_string().contains("longer than"));
    for (text, message) in [
        ("array(1e9, 0..1)", "would pass"),
        ("matrix(1e5, 1e5, 0..1)", "would pass"),
        ("grid(1e6, 1e6, 'a')", "would pass"),
        ("array(5, 1..3, distinct)", "cannot draw"),
        ("n: 1..9; require n > 9", "does not hold"),
    ] {
        assert!(parsed(text).generate("max", 0).unwrap_err().to_string().contains(message), "{text}");
    }
}

/// Descriptions that mix the kinds of values with the kinds of sizes, many of which the input does not show.
fn any_description() -> impl Strategy<Value = String> {
    use prop::sample::select;
    let size = || select(&["0", "2", "n", "k", "k", "k+1", "2*j", "j", "0..2", "1..2"][..]);
    let word = || {
        prop_oneof![
            select(
                &["0", "0..2", "0..k", "1..3 total 6", "0..4 step 2", "0..2 if value != 1", "bool", "'a'", "0.0..0.2"]
                    [..]
            )
            .prop_map(str::to_owned),
            (size(), select(&["ab", "a1", "a "][..]))
                .prop_map(|(size, letters)| format!("string({size}, '{letters}')")),
        ]
    };
    let order = || select(&["", "", ", sorted", ", distinct"][..]);
    let row = || {
        prop_oneof![
            2 => word(),
            2 => (size(), word(), order()).prop_map(|(size, item, order)| format!("array({size}, {item}{order})")),
            1 => size().prop_map(|size| format!("permutation({size})")),
            1 => (word(), word()).prop_map(|(a, b)| format!("[{a}, {b}]")),
        ]
    };
    let field = || prop_oneof![4 => row(), 1 => (row(), row()).prop_map(|(a, b)| format!("{a} | {b}"))];
    let line = || {
        prop_oneof![
            6 => prop::collection::vec(field(), 1..4).prop_map(|fields| fields.join(", ")),
            1 => (size(), field()).prop_map(|(size, item)| format!("array({size}, {item})")),
            1 => (size(), size(), word()).prop_map(|(rows, columns, item)| format!("matrix({rows}, {columns}, {item})")),
            1 => (size(), size()).prop_map(|(rows, columns)| format!("grid({rows}, {columns}, '.#')")),
            1 => size().prop_map(|size| format!("tree({size})")),
            1 => size().prop_map(|size| format!("graph(3, {size})")),
            1 => size().prop_map(|size| format!("t: binary_tree({size}, 1..9); len(t)")),
        ]
    };
    let repeat = (size(), line()).prop_map(|(size, line)| format!("repeat {size} {{ {line} }}"));
    let body = prop::collection::vec(prop_oneof![3 => line(), 1 => repeat], 1..4);
    (select(&["", "", "", "format json;"][..]), any::<bool>(), body).prop_map(|(format, is_repeated, body)| {
        let body = format!("let k: 0..2; let j: 1..n+1; {}", body.join("; "));
        if is_repeated {
            format!("{format} n: 0..2; repeat 2 {{ {body} }}")
        } else {
            format!("{format} n: 0..2; {body}")
        }
    })
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_description_accepts_what_it_draws(text in any_description(), seed: u32) {
        if let Ok(description) = Description::parse(&text, None)
            && let Ok(input) = description.generate("small", seed)
        {
            prop_assert_eq!(description.validate(&input), Ok(()), "{:?}", String::from_utf8_lossy(&input));
            prop_assert!(description.outline(&input).is_some());
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_description_is_refused_or_draws_valid_inputs(
        text in prop::sample::select(&EXAMPLES[..]),
        place: prop::sample::Index,
        length in 0..4usize,
        patch in prop::sample::select(&["", "0", "-", "n", "..", ",", ";", "|", "[", ")", "密"][..]),
    ) {
        let start = text.floor_char_boundary(place.index(text.len()));
        let damaged = format!("{}{patch}{}", &text[..start], &text[text.ceil_char_boundary(start + length)..]);
        if let Ok(description) = Description::parse(&damaged, None)
            && let Ok(input) = description.generate("small", 1)
        {
            prop_assert_eq!(description.validate(&input), Ok(()), "{}", damaged);
        }
    }

    #[test]
    fn a_damaged_input_has_an_outline_whenever_it_is_valid(
        text in prop::sample::select(&EXAMPLES[..]),
        seed: u32,
        place: prop::sample::Index,
        byte in prop::sample::select(&b"09- \n[],\"\\a\xff"[..]),
    ) {
        let (description, mut input) = (parsed(text), drawn(text, "small", seed).into_bytes());
        let place = place.index(input.len());
        input[place] = byte;
        let outline = description.outline(&input);
        prop_assert!(description.validate(&input).is_err() || outline.is_some());
    }
}
