//! Changes to numbers and letters. Bugs live where values meet each other or a bound, so the changes aim there.

use itertools::Itertools;

use super::{pick, stretch};
use crate::inputs::cuts::{Edit, respell, rewrite};
use crate::inputs::description::Rng;
use crate::inputs::outline::{Letter, Number, Outline};

/// The numbers of one role. Each role is as likely as another, so a lone `k` is not lost beside a long list.
fn one_role<'a>(numbers: &'a [Number], rng: &mut Rng) -> Option<Vec<&'a Number>> {
    let role = *pick(&numbers.iter().map(|number| number.role).unique().collect_vec(), rng)?;
    Some(numbers.iter().filter(|number| number.role == role).collect())
}

/// A number's bounds, stretched to hold its value, since a guessed bound may not.
fn bounds(number: &Number) -> (i128, i128) {
    (number.low.min(number.value), number.high.max(number.value))
}

pub fn change_number(outline: &Outline, constants: &[i128], rng: &mut Rng) -> Option<Vec<Edit>> {
    let peers = one_role(&outline.numbers, rng)?;
    let number = *pick(&peers, rng)?;
    let (value, (low, high)) = (number.value, bounds(number));
    let (other, third) = (pick(&outline.numbers, rng)?.value, pick(&outline.numbers, rng)?.value);
    let near = rng.choose(&[0, 0, 0, 1, -1]);
    let new = match rng.below(16) {
        0 | 1 => value + rng.choose(&[1, -1]),
        2 => value + rng.between(-9, 9),
        3 => rng.choose(&[low, low, low + 1, high - 1, high, high]),
        4 => rng.choose(&[0, 1, -1, 2, -value]),
        5 => pick(&peers, rng)?.value + near,
        6 | 7 => other + near,
        8 => rng.choose(&[other + third, (other - third).abs(), other.saturating_mul(third)]).saturating_add(near),
        9 => rng.choose(&[value * 2, value / 2, other * 2, other / 2, value * 10, value / 10]) + near,
        10 => rng.between(low, high),
        11 => low.max(0) + rng.magnitude((high - low.max(0)).max(0)),
        12 => round_number(high, rng) + near,
        13 => pick(constants, rng)? * rng.choose(&[1, 1, 1, 1, 2, -1]) + near,
        14 => pick(&outline.series, rng)?.len as i128 + near,
        _ => total_of_some(&outline.numbers, rng)? + near,
    };
    (new.unsigned_abs() <= 10u128.pow(30)).then(|| vec![rewrite(number, new)])
}

/// A power of 2 or of 10, or a square, of about `most` or less.
fn round_number(most: i128, rng: &mut Rng) -> i128 {
    let size = rng.magnitude(most.max(1)).max(1);
    rng.choose(&[1 << size.ilog2(), 10i128.pow(size.ilog10()), size.isqrt().pow(2)])
}

fn total_of_some(numbers: &[Number], rng: &mut Rng) -> Option<i128> {
    let peers = one_role(numbers, rng)?;
    Some(peers[stretch(peers.len(), rng)].iter().map(|number| number.value).sum())
}

pub fn change_many_numbers(numbers: &[Number], rng: &mut Rng) -> Option<Vec<Edit>> {
    let all = if rng.one_in(4) { numbers.iter().collect() } else { one_role(numbers, rng)? };
    let chosen = &all[stretch(all.len(), rng)];
    let mut values = chosen.iter().map(|number| number.value).collect_vec();
    let (first, (low, high)) = (*values.first()?, bounds(chosen[0]));
    let (step, width) = (rng.choose(&[1, 1, -1, 2]), rng.choose(&[1, 2, 3, 5, 10, 30]));
    match rng.below(7) {
        0 => values.fill(rng.choose(&[first, first, low, high])),
        1 => values.sort_by_key(|value| value * step),
        2 => values = (0..values.len() as i128).map(|place| first + place * step).collect(),
        3 => values = values.iter().map(|value| value + step).collect(),
        4 => values.fill_with(|| 0.clamp(low, high) + rng.between(if low < 0 { -width } else { 0 }, width)),
        5 => values = chosen.iter().map(|number| bounds(number)).map(|(low, high)| rng.between(low, high)).collect(),
        _ => rng.shuffle(&mut values),
    }
    let within = |(number, value): (&&Number, i128)| rewrite(number, value.clamp(bounds(number).0, bounds(number).1));
    Some(chosen.iter().zip(values).map(within).collect())
}

pub fn change_letters(letters: &[Letter], rng: &mut Rng) -> Option<Vec<Edit>> {
    let letter = pick(letters, rng)?;
    let peers = letters.iter().filter(|other| other.alphabet == letter.alphabet).collect_vec();
    let (count, used) = (letter.alphabet.len(), pick(&peers, rng)?.rank);
    let any = rng.below(count);
    let new = rng.choose(&[any, any, any, any, used, used, (letter.rank + 1) % count, 0, count - 1]);
    let places = stretch(peers.len(), rng);
    let chosen = &peers[places.clone()];
    let mut ranks = chosen.iter().map(|letter| letter.rank).collect_vec();
    let (len, from, period) = (ranks.len(), rng.below(peers.len()), 1 + rng.below(3));
    match rng.below(12) {
        0 => ranks.fill(new),
        1 => ranks.sort_unstable(),
        2 => ranks = (0..len).map(|place| ranks[place.min(len - 1 - place)]).collect(),
        3 => ranks = (0..len).map(|place| peers[(from + place) % peers.len()].rank).collect(),
        4 => ranks = (0..len).map(|place| ranks[place % period]).collect(),
        5 => ranks.fill_with(|| rng.choose(&[letter.rank, new])),
        6 => ranks = ranks.iter().map(|&rank| if rank == letter.rank { new } else { rank }).collect(),
        _ => return Some(vec![respell(letter, new)]),
    }
    Some(chosen.iter().zip(ranks).map(|(letter, rank)| respell(letter, rank)).collect())
}

/// Writes `word` over neighbouring letters, as far as their alphabet has its letters.
pub fn write_word(letters: &[Letter], word: &str, rng: &mut Rng) -> Option<Vec<Edit>> {
    let start = rng.below(letters.len().saturating_sub(word.chars().count()) + 1);
    let write = |(letter, new): (&Letter, char)| {
        Some(respell(letter, letter.alphabet.iter().position(|spelling| spelling.chars().eq([new]))?))
    };
    letters[start..].iter().zip(word.chars()).map(write).collect()
}
