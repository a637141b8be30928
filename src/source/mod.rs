//! Source text: telling code from strings and comments, and finding damage from pasting.

mod lexer;

pub use lexer::{Kind, Span, blank, code_only, spans};

/// One message that names the no-break spaces, curly quotes and full-width punctuation in the code, if it has any.
pub fn paste_damage(_family: &str, _code: &str) -> Option<String> {
    todo!()
}
