//! Made by `judge`, so that Cargo and rust-analyzer see a function-style solution.
// The site fixes the signature, and nothing here calls it.
#![allow(dead_code, clippy::ptr_arg, clippy::boxed_local, clippy::vec_box)]

mod site {
    pub struct Solution;
}
#[allow(unused_imports)]
use site::*;

// rustfmt follows modules, but not `include!`.
#[cfg(any())]
#[path = "../push-box/solutions/leetcode.rs"]
mod formatted;

fn main() {}

include!("../push-box/solutions/leetcode.rs");
