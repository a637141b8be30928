//! What a user asks for. Each workflow takes plain values, reports events, and returns its result as data.

pub mod import;
pub mod stress;
pub mod verify;
pub mod watch;
