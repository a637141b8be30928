//! Receiving problems from the Competitive Companion browser extension.

pub mod http;
mod listener;
mod message;

pub use listener::{Arrival, Listener};
