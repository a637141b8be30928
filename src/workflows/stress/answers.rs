//! Sorts answers into kinds, and counts how they were spread.

use std::hash::{DefaultHasher, Hash, Hasher};

use itertools::Itertools;
use serde::Serialize;

use crate::model::text;

const SHOWN_LETTERS: usize = 24;
const SHOWN_ANSWERS: usize = 3;
/// The bytes of an answer that decide its kind.
const LOOKED_AT: usize = 256;

/// What is remembered of one answer.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AnswerDigest {
    hash: blake3::Hash,
    shown: String,
    /// The same for answers that likely came about in the same way, such as large numbers of one length.
    pub kind: u64,
}

impl AnswerDigest {
    pub fn of(answer: &[u8]) -> AnswerDigest {
        let answer = answer.trim_ascii();
        let start = String::from_utf8_lossy(&answer[..answer.len().min(LOOKED_AT)]);
        let words = start.split(|c: char| c.is_whitespace() || "[],".contains(c)).filter(|word| !word.is_empty());
        let words = words.collect_vec();
        let mut kind = DefaultHasher::new();
        (words.len() + 1).ilog2().hash(&mut kind);
        for word in words.iter().take(1) {
            match word.parse::<f64>() {
                Ok(number) if number.abs() <= 8.0 => (0, number.ceil() as i32).hash(&mut kind),
                Ok(number) => (number.signum() as i32, number.abs().log10() as i32).hash(&mut kind),
                // A word such as `Yes` is a kind of its own, but a computed string would always be new.
                Err(_) if regex::regex!("^(?:[A-Z][a-z]+|[A-Z]+|true|false|null)$").is_match(word) => {
                    word.chars().next().hash(&mut kind);
                }
                Err(_) => word.len().ilog2().hash(&mut kind),
            }
        }
        let shown = text::clip(&start.split_whitespace().join(" "), SHOWN_LETTERS);
        AnswerDigest { hash: blake3::hash(answer), shown, kind: kind.finish() }
    }
}

/// How the answers to the distinct inputs were spread.
#[derive(Default, Serialize)]
pub struct Spread {
    pub total: usize,
    pub distinct: usize,
    pub commonest: Vec<CommonAnswer>,
}

#[derive(Serialize)]
pub struct CommonAnswer {
    /// Its start, on one line.
    pub text: String,
    pub count: usize,
}

impl Spread {
    pub fn of<'a>(answers: impl Iterator<Item = &'a AnswerDigest>) -> Spread {
        let counts = answers.counts();
        let ranked = counts.iter().map(|(answer, &count)| (std::cmp::Reverse(count), &answer.shown));
        let commonest = ranked.k_smallest(SHOWN_ANSWERS);
        let commonest = commonest.map(|(count, text)| CommonAnswer { text: text.clone(), count: count.0 }).collect();
        Spread { total: counts.values().sum(), distinct: counts.len(), commonest }
    }
}
