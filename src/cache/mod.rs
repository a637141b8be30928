//! Content-addressed storage for builds and results.

mod digest;
mod entry;
mod key;
mod reads;
mod record;
mod result_cache;
mod store;

pub use digest::{FileDigest, Scan, Stamp};
pub use entry::is_whole;
pub use key::{Keyed, hash, key_of};
pub use reads::key_of_reads;
pub use result_cache::{CachedResult, ResultCache};
pub use store::{Bucket, Cache, Lease};
