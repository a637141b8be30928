//! The cache, and safe reading and writing of the user's files.

mod cache;
mod entry;
mod facts;
pub mod files;
pub mod home;
mod key;
mod ledger;
mod record;

pub use cache::{Cache, Shelf};
pub use facts::{Facts, Stamp};
pub use key::{Key, hash};
pub use ledger::Ledger;
