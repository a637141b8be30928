//! The setter's check of a problem itself.
