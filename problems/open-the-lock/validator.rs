//! Accepts exactly two lines: a JSON array of 1 to 500 codes, with no blanks, and a target that is not among them.

use std::{io, process};

fn code(text: &str) -> Result<&str, String> {
    let digits = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    digits
        .filter(|digits| digits.len() == 4 && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .ok_or_else(|| format!("expected four digits in double quotes, found `{text}`"))
}

fn validate(input: &str) -> Result<(), String> {
    if input.contains('\r') {
        return Err("lines must end with LF, not CRLF".to_string());
    }
    let lines: Vec<&str> = input.strip_suffix('\n').ok_or("the input must end with a newline")?.split('\n').collect();
    if lines.len() != 2 {
        return Err(format!("expected 2 lines, found {}", lines.len()));
    }
    let list = lines[0].strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).ok_or("line 1: expected an array")?;
    let dead_ends: Result<Vec<&str>, String> = list.split(',').map(code).collect();
    let dead_ends = dead_ends.map_err(|fault| format!("line 1: {fault}"))?;
    if dead_ends.len() > 500 {
        return Err(format!("line 1: expected at most 500 dead ends, found {}", dead_ends.len()));
    }
    let target = code(lines[1]).map_err(|fault| format!("line 2: {fault}"))?;
    if dead_ends.contains(&target) {
        return Err(format!("line 2: the target {target} is a dead end"));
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
