//! Content-addressed storage for builds and results.

mod cache;
mod entry;
mod facts;

mod key;
mod ledger;
mod record;

pub use cache::{Cache, Shelf};
pub use facts::{Facts, Stamp};
pub use key::{Key, hash};
pub use ledger::Ledger;
