//! Drafts from statements.
