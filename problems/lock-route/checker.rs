//! Replays a route, by the testlib convention: `checker INPUT OUTPUT ANSWER`, with the ruling in the exit code.

use std::{env, fs, process};

const ACCEPTED: i32 = 0;
const WRONG: i32 = 1;
const JURY_FAILED: i32 = 3;
const POINTS: i32 = 7;

fn is_code(text: &str) -> bool {
    text.len() == 4 && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn turns(from: &str, to: &str) -> u8 {
    from.bytes().zip(to.bytes()).map(|(a, b)| a.abs_diff(b)).map(|gap| gap.min(10 - gap)).sum()
}

/// The number of moves in a legal route, or `None` when the text says that there is no route.
fn replay(text: &str, target: &str, dead_ends: &[&str]) -> Result<Option<usize>, String> {
    let tokens: Vec<&str> = text.split_whitespace().collect();
    let (&count, codes) = tokens.split_first().ok_or("there is no output")?;
    if tokens == ["-1"] {
        return Ok(None);
    }
    if count != codes.len().to_string() {
        return Err(format!("the count is `{count}`, but {} codes follow", codes.len()));
    }
    let mut shown = "0000";
    for (number, &code) in (1..).zip(codes) {
        if !is_code(code) || turns(shown, code) != 1 {
            return Err(format!("move {number}: `{code}` is not one turn from {shown}"));
        }
        if dead_ends.contains(&code) {
            return Err(format!("move {number}: {code} is a dead end"));
        }
        shown = code;
    }
    if shown == target {
        Ok(Some(codes.len()))
    } else {
        Err(format!("the route ends at {shown}, not at {target}"))
    }
}

fn main() {
    let read = |path| String::from_utf8_lossy(&fs::read(path).expect("a readable file")).into_owned();
    let files: Vec<String> = env::args_os().skip(1).take(3).map(read).collect();
    let input: Vec<&str> = files[0].split_whitespace().collect();
    let [found, best] = [&files[1], &files[2]].map(|text| replay(text, input[0], &input[2..]));
    let (code, message) = match (found, best) {
        (_, Err(fault)) => (JURY_FAILED, format!("FAIL in the answer file, {fault}")),
        (Err(fault), _) => (WRONG, format!("wrong answer {fault}")),
        (Ok(None), Ok(None)) => (ACCEPTED, "ok there is no route".to_string()),
        (Ok(None), Ok(Some(best))) => (WRONG, format!("wrong answer there is a route of {best} moves")),
        (Ok(Some(found)), Ok(Some(best))) if found == best => (ACCEPTED, format!("ok {found} moves")),
        (Ok(Some(found)), Ok(Some(best))) if found > best => {
            (POINTS, format!("points 0.5 {found} moves, where {best} are enough"))
        }
        (Ok(Some(found)), Ok(_)) => (JURY_FAILED, format!("FAIL a route of {found} moves beats the answer file")),
    };
    eprintln!("{message}");
    process::exit(code);
}
