//! What version 0.1.0 stored, accepted and printed, and every later version must too.
//!
//! The files in `tests/fixtures/released` come from that version's binary. Never regenerate them: a failure here
//! means that a user's files or scripts would break.

#[path = "../common/mod.rs"]
mod common;
#[allow(dead_code, reason = "these tests use only a part of it")]
#[path = "../online/server.rs"]
mod server;

mod commands;
mod fixture;
mod json;
mod settings;
mod workspace;
