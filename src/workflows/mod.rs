//! What a user asks for. Each workflow takes plain values, reports events, and returns its result as data.

pub mod export;
pub mod import;
pub mod login;
pub mod overrides;
pub mod play;
pub mod scaffold;
pub mod stress;
pub mod submit;
pub mod targets;
pub mod verify;
pub mod watch;
