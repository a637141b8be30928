//! Problems from pasted pages and from the browser.
