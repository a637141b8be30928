//! Plays the lock, by the Kattis convention: `interactor INPUT ANSWER FEEDBACK`, with the solution on stdin and stdout.

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::{env, fs, process};

const ACCEPTED: i32 = 42;
const WRONG: i32 = 43;
const MOST_QUESTIONS: u32 = 15;

fn is_code(text: &str) -> bool {
    text.len() == 4 && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn turns(from: &str, to: &str) -> u8 {
    from.bytes().zip(to.bytes()).map(|(a, b)| a.abs_diff(b)).map(|gap| gap.min(10 - gap)).sum()
}

fn play(secret: &str) -> Result<String, String> {
    let mut questions = 0;
    for line in io::stdin().lock().split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            ["!", code] if code == secret => return Ok(format!("found it; questions asked: {questions}")),
            ["!", code] => return Err(format!("the secret is {secret}, not {code}")),
            ["?", _] if questions == MOST_QUESTIONS => return Err(format!("more than {MOST_QUESTIONS} questions")),
            ["?", code] if is_code(code) => {
                questions += 1;
                writeln!(io::stdout(), "{}", turns(code, secret)).map_err(|_| "the solution stopped listening")?;
            }
            _ => return Err(format!("expected `? CODE` or `! CODE`, found `{}`", line.trim())),
        }
    }
    Err("the solution ended without naming the secret".to_string())
}

fn main() -> io::Result<()> {
    let args: Vec<_> = env::args_os().collect();
    let (code, message) = match play(fs::read_to_string(&args[1])?.trim()) {
        Ok(message) => (ACCEPTED, message),
        Err(message) => (WRONG, message),
    };
    fs::write(Path::new(&args[3]).join("judgemessage.txt"), message)?;
    process::exit(code);
}
