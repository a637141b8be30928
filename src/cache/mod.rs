//! Content-addressed storage for builds and results.

mod digest;
mod entry;
mod store;

mod key;
mod record;
mod result_cache;

pub use digest::{FileDigest, Stamp};
pub use key::{Key, Keyed, hash, key_of};
pub use result_cache::{CachedResult, ResultCache};
pub use store::{Bucket, Cache, Lease};
