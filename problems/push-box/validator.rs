//! Accepts one line of JSON with no blanks: a rectangle of at most 20 by 20 cells, with one each of S, B and T.

use std::{io, process};

fn validate(input: &str) -> Result<(), String> {
    if input.contains('\r') {
        return Err("lines must end with LF, not CRLF".to_string());
    }
    let lines: Vec<&str> = input.strip_suffix('\n').ok_or("the input must end with a newline")?.split('\n').collect();
    if lines.len() != 1 {
        return Err(format!("expected 1 line, found {}", lines.len()));
    }
    let rows =
        lines[0].strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]")).ok_or("expected an array of rows")?;
    let grid: Vec<Vec<&str>> = rows.split("],[").map(|row| row.split(',').collect()).collect();
    let (height, width) = (grid.len(), grid[0].len());
    if height > 20 || width > 20 {
        return Err(format!("expected at most 20 by 20 cells, found {height} by {width}"));
    }
    let marks = ["\"S\"", "\"B\"", "\"T\"", "\".\"", "\"#\""];
    for (number, row) in (1..).zip(&grid) {
        if let Some(cell) = row.iter().find(|cell| !marks.contains(cell)) {
            return Err(format!("row {number}: expected one of {}, found `{cell}`", marks.join(" ")));
        }
        if row.len() != width {
            return Err(format!("row {number}: expected {width} cells, found {}", row.len()));
        }
    }
    for mark in &marks[..3] {
        let count = grid.iter().flatten().filter(|&cell| cell == mark).count();
        if count != 1 {
            return Err(format!("expected one {mark}, found {count}"));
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
