//! Checking a solution, sending it to its site, and following the verdict.
