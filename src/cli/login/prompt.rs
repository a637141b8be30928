//! Questions for the user, whose answers may also come from a pipe.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::model::{Bytes, Cancel, Error, IoContext, Result};
use crate::render;

const LINE_CAP: Bytes = Bytes::kib(64);

/// The next line of stdin without its end, or `None` at the end of input. Ctrl-C does not wait for the Enter key.
pub fn line(question: &str, cancel: &Cancel) -> Result<Option<String>> {
    if io::stdin().is_terminal() {
        render::note(question);
    }
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut line = String::new();
        let read = io::BufRead::read_line(&mut io::Read::take(io::stdin().lock(), LINE_CAP.0), &mut line);
        sender.send(read.map(|length| (length > 0).then_some(line)))
    });
    loop {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) => cancel.check()?,
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Ok(line) => {
                let line = line.reading("stdin")?;
                return Ok(
                    line.map(|line| line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned())
                );
            }
        }
    }
}

/// [`line`], which a terminal does not show.
pub fn secret(question: &str, cancel: &Cancel) -> Result<Option<String>> {
    if !io::stdin().is_terminal() {
        return line(question, cancel);
    }
    match rpassword::prompt_password(format!("{question} ")) {
        Err(cause) if cause.kind() == io::ErrorKind::Interrupted => Err(Error::interrupted()),
        answer => answer.map(Some).reading("the terminal"),
    }
}
