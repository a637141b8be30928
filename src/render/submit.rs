//! What is said of a submission or a login.
