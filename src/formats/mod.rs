//! Other tools' problem packages.
