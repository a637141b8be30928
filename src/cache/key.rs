//! Content hashes, and the cache keys made of them.

use std::fmt::Debug;

/// The BLAKE3 hash of `bytes`, in hex.
pub fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}

/// A hash over a list of parts. Lengths are hashed too, so no two lists run together.
#[derive(Clone)]
pub struct Key(Vec<u8>);

impl Key {
    pub fn new(purpose: &str) -> Key {
        Key(Vec::with_capacity(256)).with(purpose)
    }

    pub fn with(mut self, part: impl AsRef<[u8]>) -> Key {
        let part = part.as_ref();
        self.0.extend((part.len() as u64).to_le_bytes());
        self.0.extend(part);
        self
    }

    /// Adds every field of `value`. A change in its debug form costs a cache miss and nothing more.
    pub fn with_fields(self, value: impl Debug) -> Key {
        self.with(format!("{value:?}"))
    }

    pub fn finish(self) -> String {
        blake3::hash(&self.0).to_hex()[..32].to_owned()
    }
}
