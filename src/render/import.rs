//! What is said of new, imported and exported problems.
