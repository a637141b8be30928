//! Judges both passes, by the Kattis convention: `checker INPUT ANSWER FEEDBACK`, with the output on stdin.
//! The feedback folder lasts from one pass to the next, and only the checker sees it.

use std::io::{self, Read};
use std::path::Path;
use std::{env, fs, process};

const ACCEPTED: i32 = 42;
const WRONG: i32 = 43;

fn main() -> io::Result<()> {
    let args: Vec<_> = env::args_os().collect();
    let feedback = Path::new(&args[3]);
    let mut output = Vec::new();
    io::stdin().read_to_end(&mut output)?;
    let output = String::from_utf8_lossy(output.trim_ascii());
    let (code, message) = if let Some(secret) = fs::read_to_string(&args[1])?.trim().strip_prefix("write ") {
        if (1..=3).contains(&output.len()) && output.bytes().all(|byte| byte.is_ascii_lowercase()) {
            fs::write(feedback.join("secret"), secret)?;
            fs::write(feedback.join("nextpass.in"), format!("read {output}\n"))?;
            (ACCEPTED, format!("the note is {output}"))
        } else {
            (WRONG, format!("`{output}` is not one to three letters"))
        }
    } else {
        let secret = fs::read_to_string(feedback.join("secret"))?;
        (if output == secret { ACCEPTED } else { WRONG }, format!("wrote down {secret}, and read back {output}"))
    };
    fs::write(feedback.join("judgemessage.txt"), message)?;
    process::exit(code);
}
