//! Problems that come in from a paste or from the browser.

pub mod http;
