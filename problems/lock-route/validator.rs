//! Accepts a target, N from 0 to 500, and N dead ends, one a line, where no code repeats or is 0000.

use std::collections::HashSet;
use std::{io, process};

fn is_code(text: &str) -> bool {
    text.len() == 4 && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn validate(input: &str) -> Result<(), String> {
    if input.contains('\r') {
        return Err("lines must end with LF, not CRLF".to_string());
    }
    let lines: Vec<&str> = input.strip_suffix('\n').ok_or("the input must end with a newline")?.split('\n').collect();
    if !(2..=502).contains(&lines.len()) || lines[1] != (lines.len() - 2).to_string() {
        return Err("line 2: expected the number of lines that follow, at most 500".to_string());
    }
    let mut seen = HashSet::from(["0000"]);
    for (number, &line) in (1..).zip(&lines).filter(|&(number, _)| number != 2) {
        if !is_code(line) || !seen.insert(line) {
            return Err(format!("line {number}: expected a new code other than 0000, found `{line}`"));
        }
    }
    Ok(())
}

fn main() {
    let input = io::read_to_string(io::stdin()).map_err(|_| "the input is not UTF-8".to_string());
    if let Err(fault) = input.and_then(|input| validate(&input)) {
        eprintln!("{fault}");
        process::exit(1);
    }
}
