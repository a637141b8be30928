//! Content hashes, and the cache keys made of them.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

/// The BLAKE3 hash of `bytes`, in hex.
pub fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}

/// The cache key of `value`. With a derived `Hash`, no field of it can be left out.
pub fn key_of<T: Hash>(value: &T) -> String {
    let mut key = Key::new(std::any::type_name::<T>());
    value.hash(&mut key);
    Key::finish(key)
}

/// A value that is hashed once, for use in many keys.
#[derive(Clone)]
pub struct Keyed<T> {
    value: T,
    key: String,
}

impl<T: Hash> Keyed<T> {
    pub fn new(value: T) -> Keyed<T> {
        Keyed { key: key_of(&value), value }
    }
}

impl<T> Deref for Keyed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Hash for Keyed<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        blake3::hash(&self.0).as_bytes().iter().take(8).fold(0, |sum, &byte| sum << 8 | u64::from(byte))
    }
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
