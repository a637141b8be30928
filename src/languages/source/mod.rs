//! Source text: telling code from strings and comments, splitting it into tokens, and finding damage from pasting.

mod lexer;
mod paste;
mod syntax;
mod tokens;

pub use lexer::{Span, blank};
pub use paste::PASTE_DAMAGE;
pub use syntax::{BlockComments, Quote, Quoting, Syntax};
pub use tokens::{Tokens, is_in_name};
