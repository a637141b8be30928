//! Questions for the user, whose answers may also come from a pipe.

use std::io::{self, BufRead, IsTerminal, Read};

use crate::cli::context;
use crate::model::{Bytes, Cancel, Error, IoContext, Result};
use crate::{files, render};

const LINE_CAP: Bytes = Bytes::kib(64);

/// `None` is the end of input.
pub type Answer = Result<Option<String>>;

/// The next line of stdin without its end. Ctrl-C does not wait for the Enter key.
pub fn line(question: &str, cancel: &Cancel) -> Answer {
    if io::stdin().is_terminal() {
        render::note(question);
    }
    let bytes = context::until_interrupted(cancel, || {
        let mut bytes = Vec::new();
        io::stdin().lock().take(LINE_CAP.0).read_until(b'\n', &mut bytes).reading("stdin")?;
        Ok(bytes)
    })?;
    Ok(files::decode(&bytes, "stdin".as_ref())?.0.lines().next().map(|line| line.trim_end_matches('\r').to_owned()))
}

/// [`line`], which a terminal does not show.
pub fn secret(question: &str, cancel: &Cancel) -> Answer {
    if !io::stdin().is_terminal() {
        return line(question, cancel);
    }
    match rpassword::prompt_password(format!("{question} ")) {
        Err(cause) if cause.kind() == io::ErrorKind::Interrupted => Err(Error::interrupted()),
        answer => answer.map(Some).reading("the terminal"),
    }
}
