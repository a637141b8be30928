use std::collections::HashSet;

use super::*;
use crate::inputs::description::Description;
use crate::inputs::items::count_tokens;

const DESCRIPTIONS: [&str; 11] = [
    "n: 1..30, k: 1..n; array(n, -1e18..1e18)",
    "t: 1..5; repeat t { n: 1..9; array(n, 1..99, distinct, sorted); string(n, 'a-c') }",
    "n: 1..30; permutation(n)",
    "n: 2..30; tree(n, weight=1..9)",
    "n: 2..30, m: 1..60; graph(n, m, connected)",
    "n: 2..9, m: 2..9; grid(n, m, '.#', once='ST')",
    "n: 1..9, q: 1..9; repeat q { [1, 1..n, 0.00..9.99] | [2, l: 1..n, l..n] }",
    "string(1..30, 'a-z甲乙')",
    "format json; binary_tree(1..30, -9..9)",
    "format json; array(1..30, [l: 0..99, l..99]); bool",
    "format json; array(1..9, string(0..5, 'ab'))",
];

#[test]
fn mutants_are_valid_and_varied_and_both_grow_and_shrink() {
    for text in DESCRIPTIONS {
        let description = Description::parse(text, None).unwrap();
        let mutator = Mutator::new(Guide::new(Some(&description), true, &[]), "");
        let (mut seen, mut changes) = (HashSet::new(), HashSet::new());
        for seed in 0..200 {
            let input = description.generate(if seed % 4 == 0 { "extreme" } else { "small" }, seed).unwrap();
            let mutate = || mutator.mutate(&input, 1 + seed as usize % 3, &mut Rng(seed.into()));
            let Some(mutant) = mutate() else { continue };
            assert_eq!(description.validate(&mutant), Ok(()), "{text}");
            assert_eq!(mutate().as_ref(), Some(&mutant));
            changes.insert(mutant.len().cmp(&input.len()));
            seen.insert(mutant);
        }
        assert!(seen.len() > 100 && changes.len() == 3, "{text}: {} mutants, {changes:?}", seen.len());
    }
}

#[test]
fn a_tree_and_a_permutation_gain_items() {
    for (text, input) in [("n: 2..30; tree(n)", "2\n1 2\n"), ("n: 1..30; permutation(n)", "1\n1\n")] {
        let description = Description::parse(text, None).unwrap();
        let mutator = Mutator::new(Guide::new(Some(&description), true, &[]), "");
        let mut mutants = (0..50).filter_map(|seed| mutator.mutate(input.as_bytes(), 1, &mut Rng(seed)));
        assert!(mutants.any(|mutant| count_tokens(&mutant) > count_tokens(input.as_bytes())), "{text}");
    }
}

#[test]
fn any_bytes_can_be_mutated_by_their_look() {
    const PIECES: [&[u8]; 14] = [
        b"1",
        b"2",
        b"-7",
        b"0.5",
        b" ",
        b"\n",
        b"\r\n",
        b"[",
        b"]",
        b",",
        b"\"a\"",
        b"\xff",
        b"null",
        b"999999999999999999999999999",
    ];
    let mutator = Mutator::new(Guide::new(None, true, &[]), "if n == 999999999999999999");
    let mutated = (0..3000).filter(|&seed| {
        let mut rng = Rng(seed);
        let input = (0..rng.below(12)).map(|_| rng.choose(&PIECES)).collect_vec().concat();
        mutator.mutate(&input, 4, &mut rng).is_some()
    });
    assert!(mutated.count() > 2000);
}

#[test]
fn each_killer_fits_a_plain_list_and_each_order_fits_a_permutation() {
    for (text, fitting) in [("n: 1..3001; array(n, 1..1e9)", 8), ("n: 1..3001; permutation(n)", 5)] {
        let description = Description::parse(text, None).unwrap();
        let mutator = Mutator::new(Guide::new(Some(&description), true, &[]), "");
        let list = mutator.long_list(description.generate("max", 1).unwrap()).unwrap();
        let inputs: HashSet<_> = KILLERS.iter().filter_map(|killer| mutator.killer_input(&list, killer)).collect();
        assert_eq!(inputs.len(), fitting, "{text}");
    }
}
