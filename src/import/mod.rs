//! Problems that come in from a paste or from the browser.

mod companion;
pub mod http;
mod id;
mod listener;
mod paste;
mod place;
mod save;

pub use companion::Delivery;
pub use id::problem_id;
pub use listener::{Arrival, COMPANION_PORTS, Listener};
pub use paste::{PASTE_CAP, read_paste, read_paste_of};
pub use save::{Destination, Imported, save};
