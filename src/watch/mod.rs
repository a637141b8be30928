//! Judges again on every save.
