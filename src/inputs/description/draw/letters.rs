//! Draws strings and grids.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Drawn, Failure, Sampler};
use crate::inputs::description::pick::Spread;
use crate::inputs::description::syntax::{Alphabet, Cells, Node, Range};
use crate::inputs::description::value::Value;

impl Sampler<'_> {
    pub(super) fn string(&mut self, len: &Range, alphabet: &Alphabet, node: &Node) -> Drawn<String> {
        let Alphabet { letters, first, .. } = alphabet;
        let most = if alphabet.distinct { (letters.len() + alphabet.once.len()) as i128 } else { i128::MAX };
        let count = self.size_within(len, (0, most))?;
        let mut drawn = self.cells(1, count, alphabet, node)?;
        let mut is_kept = true;
        if !first.is_empty() && count > 0 && !first.contains(&drawn[0]) {
            is_kept = !alphabet.once.contains(&drawn[0]);
            drawn[0] = self.picker.rng.choose(first);
        }
        if alphabet.words {
            let others = letters.iter().copied().filter(|&letter| letter != ' ').collect_vec();
            for place in 0..count {
                if drawn[place] == ' ' && (place == 0 || place + 1 == count || drawn[place - 1] == ' ') {
                    is_kept &= !alphabet.once.contains(&' ');
                    drawn[place] = self.picker.rng.choose(&others);
                }
            }
        }
        let starts_well = first.is_empty() || drawn.first().is_none_or(|letter| first.contains(letter));
        if !is_kept || !starts_well || (alphabet.distinct && !drawn.iter().all_unique()) {
            return Err(Failure::Retry(node.at, "the options of this string do not hold together".to_owned()));
        }
        Ok(drawn.into_iter().collect())
    }

    pub(super) fn grid(&mut self, rows: &Range, columns: &Range, alphabet: &Alphabet, node: &Node) -> Drawn<Value> {
        let (rows, columns) = (self.size(rows)?, self.size(columns)?);
        let count = rows.saturating_mul(columns);
        self.required(count, alphabet, node)?;
        self.spend(if alphabet.cells == Cells::Joined { rows } else { count.max(rows) }, 0, node.at)?;
        let cells = self.cells(rows, columns, alphabet, node)?;
        let row = |row: usize| alphabet.cells.row(cells[row * columns..][..columns].iter().copied());
        Ok(Value::List((0..rows).map(row).collect()))
    }

    /// How many times each letter of `once` is placed, which `count` cells must have room for.
    fn required(&self, count: usize, alphabet: &Alphabet, node: &Node) -> Drawn<usize> {
        let times = alphabet.times.as_ref().map_or(Ok(1), |times| self.evaluate(times, node.at))?;
        match usize::try_from(times) {
            Ok(times) if times.saturating_mul(alphabet.once.len()) <= count => Ok(times),
            _ => Err(Failure::Retry(node.at, "there are too few cells for the required letters".to_owned())),
        }
    }

    fn cells(&mut self, rows: usize, columns: usize, alphabet: &Alphabet, node: &Node) -> Drawn<Vec<char>> {
        let count = rows.saturating_mul(columns);
        let times = self.required(count, alphabet, node)?;
        self.spend(0, count, node.at)?;
        let (picker, Alphabet { letters, weights, .. }) = (&mut self.picker, alphabet);
        let mut cells: Vec<char> = if alphabet.distinct {
            let mut shuffled = letters.clone();
            picker.rng.shuffle(&mut shuffled);
            shuffled.into_iter().cycle().take(count).collect()
        } else if weights.is_empty() {
            picker.picks(count, letters.len(), node.id).into_iter().map(|pick| letters[pick]).collect()
        } else {
            (0..count).map(|_| letters[picker.rng.weighted(weights)]).collect()
        };
        let mut taken = HashSet::new();
        for &letter in alphabet.once.iter().cycle().take(times * alphabet.once.len()) {
            let is_cornered = picker.plan.spread == Spread::Ends && picker.rng.one_in(2);
            let corners = [0, columns - 1, count - columns, count - 1];
            let mut place = if is_cornered { picker.rng.choose(&corners) } else { picker.rng.below(count) };
            while !taken.insert(place) {
                place = picker.rng.below(count);
            }
            cells[place] = letter;
        }
        Ok(cells)
    }
}
