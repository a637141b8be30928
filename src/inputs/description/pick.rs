//! Chooses sizes, numbers and letters.
//!
//! Uniform values seldom repeat or touch a bound, and bugs live there. So each part of a description gets a
//! *style* that lasts for a whole input: few distinct values, all at the top, one letter far commoner than the rest.

use std::collections::HashMap;

use super::rng::Rng;
use crate::model::{Error, Result, text};

pub const SIZES: [&str; 4] = ["small", "random", "extreme", "max"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub reach: Reach,
    pub spread: Spread,
}

/// How large lists, strings and counts get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// At most this much above their least.
    Within(usize),
    Any,
    Greatest,
}

/// Where the other values lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    NearZero,
    Anywhere,
    Ends,
}

impl Plan {
    pub fn named(size: &str, seed: u32) -> Result<Plan> {
        let mut rng = Rng::keyed(seed.into(), 0);
        let (reach, spread) = match size {
            "small" => (Reach::Within(rng.choose(&[3, 5, 8])), Spread::NearZero),
            "random" => (Reach::Any, Spread::Anywhere),
            "extreme" => (Reach::Within(rng.choose(&[1, 4, 20, 200])), Spread::Ends),
            "max" => (Reach::Greatest, if rng.one_in(3) { Spread::Ends } else { Spread::Anywhere }),
            _ => return Err(Error::usage(format!("`{size}` is not a size")).help(text::suggest(size, SIZES))),
        };
        Ok(Plan { reach, spread })
    }
}

/// About how many values an input holds when its sizes are free.
const FREE_VALUES: usize = 1_000_000;
/// After this many failed attempts, styles give way to uniform values.
const STYLED_ATTEMPTS: usize = 4;

pub struct Picker {
    pub rng: Rng,
    pub plan: Plan,
    /// The failed attempts at the part being drawn. The more there are, the less the plan binds.
    pub slack: usize,
    pub styles: u64,
}

impl Picker {
    pub fn restyle(&mut self) {
        self.styles = self.rng.word();
    }

    /// The choices that last for part `id`. Half of the time all parts share them, so that their values meet.
    pub fn style(&self, id: usize) -> Rng {
        Rng::keyed(self.styles, if self.styles & 1 == 0 { 0 } else { id as u64 })
    }

    pub fn is_loose(&self) -> bool {
        self.slack >= STYLED_ATTEMPTS
    }

    /// A size in `low..=high`, for something that is drawn `copies` times.
    pub fn size(&mut self, low: i128, high: i128, copies: usize) -> i128 {
        let give = 1i128 << (self.slack / STYLED_ATTEMPTS).min(40);
        let within = |reach: usize| (high - low).min(reach as i128 + give - 1);
        match self.plan.reach {
            Reach::Greatest if self.slack < 20 * STYLED_ATTEMPTS => high - self.rng.between(0, within(0)),
            Reach::Within(reach) => {
                // Many test cases hide each other's sizes, and cost a brute force dearly.
                let reach = if copies > 1 && reach > 20 { (reach / copies).max(20) } else { reach };
                low + self.rng.between(0, within(reach))
            }
            Reach::Any if self.rng.one_in(2) => low + self.rng.between(0, within(FREE_VALUES / copies.max(1))),
            _ => low + self.rng.magnitude(within(FREE_VALUES / copies.max(1))),
        }
    }

    pub fn integer(&mut self, low: i128, high: i128, id: usize) -> i128 {
        if self.is_loose() || low == high {
            return self.rng.between(low, high);
        }
        let (mut style, zero) = (self.style(id), 0.clamp(low, high));
        let rng = &mut self.rng;
        let value = match (self.plan.spread, style.below(6)) {
            (Spread::NearZero, kind) => {
                let width = [1, 2, 4, 9, 9, 30][kind];
                rng.between(low.max(zero - width), high.min(zero + width))
            }
            (Spread::Anywhere, 0) if low < zero && (zero == high || rng.one_in(2)) => zero - rng.magnitude(zero - low),
            (Spread::Anywhere, 0) => zero + rng.magnitude(high - zero),
            (Spread::Anywhere, 1) => {
                let pool = 2 + style.below(7);
                Rng::keyed(style.word(), rng.below(pool) as u64).between(low, high)
            }
            (Spread::Anywhere, _) => rng.between(low, high),
            (Spread::Ends, 0) => high,
            (Spread::Ends, 1) => low,
            (Spread::Ends, 2) => rng.choose(&[low, high]),
            (Spread::Ends, 3) => high - rng.between(0, 2),
            (Spread::Ends, 4) => rng.choose(&[low, low + 1, high - 1, high, -1, 0, 1]),
            (Spread::Ends, _) => {
                let any = rng.between(low, high);
                rng.choose(&[low, high, high, any])
            }
        };
        value.clamp(low, high)
    }

    /// `count` different numbers of `low..=high`, which holds that many.
    pub fn distinct(&mut self, count: usize, low: i128, high: i128, id: usize) -> Vec<i128> {
        let mut style = self.style(id);
        let width = (count as i128 * style.choose(&[1, 2, 4]) + style.between(0, 2)).min(high - low + 1);
        let (start, width) = match (self.plan.spread, style.below(3)) {
            _ if self.is_loose() => (low, high - low + 1),
            (Spread::NearZero, _) => ((-width / 2).clamp(low, high - width + 1), width),
            (Spread::Ends, 0) => (low, width),
            (Spread::Ends, _) => (high - width + 1, width),
            (Spread::Anywhere, _) => (low, high - low + 1),
        };
        // A shuffle of the whole window that stores only the places it has touched.
        let mut moved: HashMap<i128, i128> = HashMap::new();
        let next = |place: i128| {
            let other = self.rng.between(place, width - 1);
            let displaced = moved.remove(&place).unwrap_or(place);
            start + if other == place { displaced } else { moved.insert(other, displaced).unwrap_or(other) }
        };
        (0..count as i128).map(next).collect()
    }

    /// `count` picks among `choices` things, such as the letters of an alphabet.
    pub fn picks(&mut self, count: usize, choices: usize, id: usize) -> Vec<usize> {
        let (mut style, last) = (self.style(id), choices - 1);
        let (spread, kind) = if self.is_loose() { (Spread::Anywhere, 5) } else { (self.plan.spread, style.below(6)) };
        let any = style.below(choices);
        let (common, period) = (style.choose(&[0, last, any]), 2 + style.below(3));
        let rng = &mut self.rng;
        let pick = |position: usize| match (spread, kind) {
            (Spread::NearZero, 0) => rng.below(choices.min(2)),
            (Spread::NearZero, 1) => rng.below(choices.min(3)),
            (Spread::NearZero | Spread::Anywhere, 2) if !rng.one_in(period) => common,
            (Spread::NearZero, 3) | (Spread::Ends, 2) => rng.choose(&[0, last]),
            (Spread::Ends, 0) => 0,
            (Spread::Ends, 1) => last,
            (Spread::Ends, 3) => position % period % choices,
            (Spread::Ends, 4) if position + 1 < count => common,
            (Spread::Ends, 5) if !rng.one_in(8) => common,
            _ => rng.below(choices),
        };
        (0..count).map(pick).collect()
    }

    /// Now and then puts a list in rising or falling order, which is the worst case of many algorithms.
    pub fn arrange<T: Ord>(&mut self, items: &mut [T], id: usize) {
        match self.style(id + 1).below(if self.plan.spread == Spread::Ends { 4 } else { 12 }) {
            _ if self.is_loose() => {}
            0 => items.sort_unstable(),
            1 => items.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
    }
}
