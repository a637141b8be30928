//! What a user asks for. Each workflow takes plain values, reports events, and returns its result as data.

pub mod bundle;
pub mod cases;
pub mod clean;
pub mod describe;
pub mod doctor;
pub mod editor;
pub mod exec;
pub mod export;
pub mod fix;
pub mod generate;
pub mod import;
pub mod list;
pub mod login;
pub mod overrides;
pub mod paste;
pub mod play;
pub mod report;
pub mod scaffold;
pub mod stress;
pub mod submit;
pub mod targets;
pub mod test;
pub mod verify;
pub mod watch;
