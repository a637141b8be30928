//! Logging in to a site.
