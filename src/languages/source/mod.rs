//! Source text: telling code from strings and comments, and finding damage from pasting.

mod lexer;
mod paste;

pub use lexer::{Kind, blank, code_only, spans};
pub use paste::{check_family, paste_damage, repair};
