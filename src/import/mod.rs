//! Problems that come in from a paste or from the browser.

pub mod http;
mod id;
mod paste;

pub use id::problem_id;
pub use paste::{PASTE_CAP, read_paste, read_paste_of};
