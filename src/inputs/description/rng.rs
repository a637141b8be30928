//! SplitMix64, with its own ranges and shuffle so that no library can change what a seed gives.

#[derive(Clone, Debug)]
pub struct Rng(pub u64);

impl Rng {
    /// A stream that depends on both numbers.
    pub fn keyed(seed: u64, key: u64) -> Rng {
        Rng(Rng(seed).word() ^ Rng(!key).word())
    }

    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number in `0..count`, or 0 when that is empty.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.word()) * count as u128) >> 64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// A number in `low..=high`.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let count = (high - low) as u128 + 1;
        let mut word = || u128::from(self.word());
        let offset = if count >> 32 == 0 { (word() * count) >> 64 } else { (word() << 64 | word()) % count };
        low + offset as i128
    }

    /// A number in `0..=most` whose number of binary digits is uniform.
    pub fn magnitude(&mut self, most: i128) -> i128 {
        let digits = self.below((128 - most.leading_zeros()) as usize + 1);
        self.between((1 << digits) >> 1, most.min((1 << digits) - 1))
    }

    pub fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A position in `weights`, each as likely as its weight.
    pub fn weighted(&mut self, weights: &[usize]) -> usize {
        let (mark, mut sum) = (self.below(weights.iter().sum()), 0);
        let is_past = |weight: &usize| {
            sum += weight;
            sum > mark
        };
        weights.iter().position(is_past).unwrap_or(0)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
