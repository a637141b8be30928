//! The cache, and safe reading and writing of the user's files.

pub mod files;
pub mod home;
