//! Accepts one line that holds a code of four digits.

use std::{io, process};

fn is_code(text: &str) -> bool {
    text.len() == 4 && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn validate(input: &str) -> Result<(), String> {
    if input.contains('\r') {
        return Err("lines must end with LF, not CRLF".to_string());
    }
    let lines: Vec<&str> = input.strip_suffix('\n').ok_or("the input must end with a newline")?.split('\n').collect();
    match lines[..] {
        [code] if is_code(code) => Ok(()),
        _ => Err("expected one line of four digits".to_string()),
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).map_err(|_| "the input is not UTF-8".to_string());
    if let Err(fault) = input.and_then(|input| validate(&input)) {
        eprintln!("{fault}");
        process::exit(1);
    }
}
