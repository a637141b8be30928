//! Problems that come in from a paste or from the browser.

mod companion;
pub mod http;
mod id;
mod listener;
mod paste;
mod place;
mod save;

pub use id::{numbered_ids, portable_id, problem_id};
pub use listener::{Arrival, Listener};
pub use paste::{PASTE_CAP, read_paste, read_paste_of};
pub use save::{Destination, Imported, save};
