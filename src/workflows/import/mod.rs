//! Making a problem from a paste, a web page or the browser.

mod place;
mod save;

pub use save::{Destination, Imported, save};
