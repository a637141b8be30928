//! Accepts T from 1 to 1000, then exactly T lines of two codes, each four digits from 1 to 9.

use std::{io, process};

fn is_code(text: &str) -> bool {
    text.len() == 4 && text.bytes().all(|byte| (b'1'..=b'9').contains(&byte))
}

fn validate(input: &str) -> Result<(), String> {
    if input.contains('\r') {
        return Err("lines must end with LF, not CRLF".to_string());
    }
    let lines: Vec<&str> = input.strip_suffix('\n').ok_or("the input must end with a newline")?.split('\n').collect();
    let count = (1..=1000)
        .find(|count: &usize| count.to_string() == lines[0])
        .ok_or_else(|| format!("line 1: expected T from 1 to 1000, found `{}`", lines[0]))?;
    if lines.len() != count + 1 {
        return Err(format!("expected {count} queries, found {}", lines.len() - 1));
    }
    for (index, line) in lines.iter().enumerate().skip(1) {
        if !line.split_once(' ').is_some_and(|(start, target)| is_code(start) && is_code(target)) {
            return Err(format!("line {}: expected two codes of four digits from 1 to 9, found `{line}`", index + 1));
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
