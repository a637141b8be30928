//! Claims that no statement makes: those that are common in inputs, to be kept if they hold in every sample.

use itertools::Itertools;

use super::Basis;
use super::bounds::Solved;
use super::fact::{Claim, Fact, Trait, graph_claim, only};
use super::shape::{Form, Id, Shape, Style};
use super::term::Term;

/// An input with more values than this is held to [`USUAL_VALUES`].
const MAX_VALUES: i128 = 5_000_000;
const USUAL_VALUES: i128 = 2_000_000;
/// Only so many slots are compared with each other.
const MAX_COMPARED: usize = 24;

fn alone(fact: Fact) -> Claim {
    vec![vec![fact]]
}

/// `a < b`, or else `a <= b`.
fn below(a: Id, b: Id) -> Claim {
    [-1, 0].map(|less| vec![Fact::AtMost(Term::Slot(a), Term::Slot(b).plus(less))]).to_vec()
}

/// Claims about the slots in `unstated`, which have no bounds but the samples'. A statement would have said the rest.
pub fn claims(shape: &Shape, unstated: &[Id], basis: Basis) -> Vec<Claim> {
    let is_kind = |id: Id| shape.facts.iter().any(|fact| matches!(fact, Fact::Has(own, Trait::OneOf(_)) if *own == id));
    let is_number = |id: &Id| shape[*id].form == Form::Number && !is_kind(*id);
    let numbers = unstated.iter().copied().filter(is_number).sorted().dedup().take(MAX_COMPARED).collect_vec();
    let counts = shape.facts.iter().filter(|fact| fact.sides().is_some()).flat_map(Fact::slots).collect_vec();
    let is_test_count = |id: Id| shape.tests.is_some() && id == 0;
    let singles = shape.tops().filter(|&id| is_number(&id) && !is_test_count(id)).take(MAX_COMPARED);
    let lengths = shape.tops().filter(|&id| shape.style != Style::Plain && !is_number(&id));
    let sizes = singles.chain(lengths.filter_map(|id| shape[id].length)).collect_vec();
    let mut claims = Vec::new();
    for &id in &numbers {
        let (is_item, seen) = (shape.depth(id) > 0, &shape[id].numbers);
        let may_bound = |&&other: &&Id| {
            let is_size = counts.contains(&other) || shape[other].form == Form::Length;
            let is_earlier = other != id && (shape.style != Style::Plain || other < id);
            is_earlier && if basis == Basis::Samples { is_item || is_size } else { is_size && !counts.contains(&id) }
        };
        // Being below a size may be chance, so the greatest value that was seen still holds.
        let most = seen.iter().max().filter(|_| basis == Basis::Samples && !counts.contains(&id));
        let cap = most.map(|&most| Fact::AtMost(Term::Slot(id), Term::Number(most)));
        for &other in sizes.iter().filter(may_bound) {
            let readings = below(id, other).into_iter().skip(usize::from(is_item && !seen.contains(&0)));
            claims.push(readings.map(|facts| facts.into_iter().chain(cap.clone()).collect()).collect());
        }
        let siblings = match shape[id].parent {
            Some(record) if shape[record].form == Form::Record => &shape[record].parts[..],
            Some(_) => &[],
            None => shape.lines.iter().find(|line| line.contains(&id)).map_or(&[][..], |line| line),
        };
        let before = siblings.iter().copied().rfind(|&other| other < id).filter(is_number);
        // The samples cannot tell which of two equal numbers is a count.
        if let Some(other) = before.filter(|other| basis == Basis::Samples && counts.contains(other)) {
            claims.push(alone(Fact::Equal(Term::Slot(id), Term::Slot(other))));
        }
        if let Some(other) = before.filter(|other| seen.len() > 1 && !counts.contains(other) && !counts.contains(&id)) {
            let is_likely = siblings.first() == Some(&other) || seen.len() > 5;
            let unequal = Some(vec![Fact::Unequal(Term::Slot(other), Term::Slot(id))]).filter(|_| is_item && is_likely);
            let above = below(id, other).into_iter().skip(1).filter(|_| !is_item && basis == Basis::Samples);
            claims.push(below(other, id).into_iter().chain(above).chain(unequal).collect());
        }
        // The numbers after a size may share it out.
        if let [size, ref parts @ ..] = siblings[..]
            && parts.len() > 1
            && parts.last() == Some(&id)
            && basis == Basis::Samples
            && let Some(sum) = parts.iter().map(|&part| Term::Slot(part)).reduce(|sum, part| sum.with("+", part))
        {
            claims.push(alone(Fact::AtMost(sum, Term::Slot(size))));
        }
        if basis == Basis::Samples && seen.iter().min() == Some(&-1) {
            claims.push(alone(Fact::Unequal(Term::Slot(id), Term::Number(0))));
        }
        let remainder = seen.iter().map(|own| own.rem_euclid(2)).all_equal_value();
        if let (Ok(remainder), 4.., Basis::Samples) = (remainder, seen.iter().unique().count(), basis) {
            claims.push(alone(Fact::Has(id, Trait::Step(2, remainder))));
        }
    }
    if basis == Basis::Samples {
        let of_form = |form: Form| (0..shape.slots.len()).filter(move |&id| shape[id].form == form).take(MAX_COMPARED);
        claims.extend(of_form(Form::List).flat_map(|list| of_list(shape, list)));
        let strings = of_form(Form::Text).filter(|&id| shape.depth(id) == 0).collect_vec();
        let lengths = strings.iter().map(|&id| Term::Slot(Shape::length_of(id))).collect_vec();
        if let (&[a, b, ..], Some(length)) = (&sizes[..], lengths.first()) {
            let joined = |operator| vec![Fact::Equal(length.clone(), Term::Slot(a).with(operator, Term::Slot(b)))];
            claims.push(vec![joined("+"), joined("*")]);
        }
        claims.extend(lengths.into_iter().tuple_windows().map(|(earlier, later)| alone(Fact::Equal(later, earlier))));
        let is_long = |id: &&Id| shape[**id].words.iter().any(|word| word.len() > 5);
        claims.extend(strings.iter().filter(is_long).map(|&id| only(id, Trait::Distinct(None))));
    }
    claims
}

fn of_list(shape: &Shape, list: Id) -> Vec<Claim> {
    let has = |found: Trait| vec![Fact::Has(list, found)];
    let longest = shape[Shape::length_of(list)].numbers.iter().copied().max().unwrap_or(0);
    let mut claims = Vec::new();
    let row = &shape[shape[list].parts[0]];
    let is_grid = row.form == Form::List
        || shape.facts.iter().any(|fact| row.length.is_some_and(|own| fact.slots().contains(&own)));
    if longest >= 3 && !is_grid {
        claims.push(vec![has(Trait::Permutation), has(Trait::Distinct(Some(1))), has(Trait::Distinct(None))]);
        claims[0].retain(|facts| shape.edge_fields(list).is_some() || *facts != has(Trait::Distinct(Some(1))));
        claims.push(vec![has(Trait::Sorted)]);
    }
    let (item, size) = (shape[list].parts[0], Term::Slot(Shape::length_of(list)));
    let is_one_short = |fact: &Fact| matches!(fact, Fact::Equal(own, count) if *own == size && count.split().1 == -1);
    if shape[item].form == Form::Number && shape.facts.iter().any(is_one_short) {
        // Each vertex but the first has a parent.
        claims.insert(0, alone(Fact::AtMost(Term::Slot(item), Term::Index)));
    }
    if shape.edge_fields(list).is_some() {
        let graphs = ["tree", "connected", "simple"].map(|property| graph_claim(list, property)[..1].to_vec());
        claims.splice(0..0, graphs);
    }
    let letters = shape.leaves(list).into_iter().filter(|&id| shape[id].form == Form::Text);
    let letters = letters.flat_map(|id| shape[id].words.iter().flat_map(|word| word.chars())).unique().collect_vec();
    if letters.len() <= 8 {
        claims.extend(letters.into_iter().map(|letter| vec![has(Trait::Once(letter))]));
    }
    claims
}

/// Facts that keep the largest input within what can be drawn, where the statement's bounds do not.
pub fn size_limits(shape: &Shape, facts: &[Fact]) -> Vec<Fact> {
    let Some(solved) = Solved::new(shape, facts) else { return Vec::new() };
    let mut limits = Vec::new();
    for leaf in shape.tops().flat_map(|top| shape.leaves(top)) {
        let text = Some(leaf).filter(|&id| shape[id].form == Form::Text);
        let holders = text.into_iter().chain(shape.lists_around(leaf)).filter_map(|id| shape[id].length);
        let sizes = holders.map(|length| solved.size(length)).filter(|size| !size.slots().is_empty()).collect_vec();
        let tests = shape.tests.filter(|_| shape.is_in_tests(leaf)).map(|(_, count)| solved.size(count));
        let calls = shape.names.get("calls").filter(|calls| calls[0].slot() < Some(leaf)).map(|calls| calls[0].clone());
        let (is_repeated, outer) = (tests.is_some() || calls.is_some(), tests.into_iter().chain(calls).collect_vec());
        let most = sizes.iter().chain(&outer).map(|size| solved.interval(size).1.unwrap_or(1));
        let slots = sizes.iter().flat_map(Term::slots).unique().collect_vec();
        let is_bounded = |fact: &Fact| match fact {
            Fact::Total(term, _) => slots.first().is_some_and(|inner| term.slots().contains(inner)),
            Fact::AtMost(product @ Term::Apply("*", _), _) => slots.iter().all(|id| product.slots().contains(id)),
            _ => false,
        };
        if most.fold(1, i128::saturating_mul) <= MAX_VALUES || solved.facts.iter().any(is_bounded) {
            continue;
        }
        let Some(product) = sizes.iter().cloned().reduce(|inner, outer| outer.with("*", inner)) else { continue };
        limits.push(match &slots[..] {
            [inner, ..] if solved.depth(shape, *inner) > 0 => Fact::Total(Term::Slot(*inner), USUAL_VALUES),
            _ if is_repeated => Fact::Total(product, USUAL_VALUES),
            [side] if sizes.len() > 1 => Fact::AtMost(Term::Slot(*side), Term::Number(USUAL_VALUES.isqrt())),
            _ => Fact::AtMost(product, Term::Number(USUAL_VALUES)),
        });
    }
    limits.dedup();
    limits
}
