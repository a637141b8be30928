//! Building programs, making cases, and judging solutions on them.

pub mod build;
pub mod cases;
pub mod check;
mod classify;
mod engine;
mod invocation;
mod places;
mod request;
pub mod run;
mod scoring;
#[cfg(all(test, target_os = "linux"))]
mod tests;

pub use classify::{Budget, describe_ending};
pub use engine::{Engine, EngineSettings};
pub use invocation::copy_case_files;
pub use request::{Head, Request};
