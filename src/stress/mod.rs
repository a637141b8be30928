//! Finds a failing input and shrinks it.
