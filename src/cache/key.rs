//! Content hashes, and the cache keys made of them.

use std::hash::{Hash, Hasher};

/// The BLAKE3 hash of `bytes`, in hex.
pub fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}

/// The cache key of `value`. With a derived `Hash`, no field of it can be left out.
pub fn key_of<T: Hash>(value: &T) -> String {
    let mut written = Written(Vec::with_capacity(256));
    (std::any::type_name::<T>(), value).hash(&mut written);
    hash(&written.0)[..32].to_owned()
}

/// Collects what a value's `Hash` writes, since 64 bits are too few for a key.
struct Written(Vec<u8>);

impl Hasher for Written {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        blake3::hash(&self.0).as_bytes().iter().take(8).fold(0, |sum, &byte| sum << 8 | u64::from(byte))
    }
}

/// A value that is hashed once, for use in many keys.
#[derive(Clone, derive_more::Deref)]
pub struct Keyed<T> {
    #[deref]
    value: T,
    key: String,
}

impl<T: Hash> Keyed<T> {
    pub fn new(value: T) -> Keyed<T> {
        Keyed { key: key_of(&value), value }
    }
}

impl<T> Hash for Keyed<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}
