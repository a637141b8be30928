//! How the messages of an interaction travel, and when there are too many to relay.

use std::fs::File;
use std::io::{self, PipeWriter};
use std::thread;
use std::time::Duration;

use crate::exec::backend;
use crate::model::{Error, Result};

/// Past this many messages, all the parties are moved to one core. They take turns anyway, and waking an idle core costs
/// several times as much as switching on a busy one.
const MANY_MESSAGES: usize = 500;
/// With so many messages in so short a time, the relay is much of the cost, and little is lost by starting again.
const TOO_MANY_MESSAGES: usize = 10_000;
const SHORT_TIME: Duration = Duration::from_secs(1);
/// More than the relay and its two pipes hold, so that a side which writes far ahead gets no less far without them.
#[cfg(target_os = "linux")]
const DIRECT_PIPE: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Relayed,
    /// Given up when `Direct` would be much quicker.
    RelayedWhileFew,
    /// Plain pipes. They show whether all went well, but not what was said or which side failed first.
    /// Given up when the solution may have passed its output limit.
    Direct,
}

impl Route {
    pub(super) fn wants_one_core(self, messages: usize) -> bool {
        self == Route::Direct || messages > MANY_MESSAGES
    }

    pub(super) fn is_too_slow(self, messages: usize, elapsed: Duration) -> bool {
        self == Route::RelayedWhileFew && messages > TOO_MANY_MESSAGES && elapsed < SHORT_TIME
    }

    /// The input of one side, and the end that feeds it.
    pub(super) fn channel(self) -> Result<(Channel, PipeWriter)> {
        let (stdin, feed) = pipe()?;
        if self != Route::Direct {
            return Ok((Channel { stdin, spare: None }, feed));
        }
        #[cfg(target_os = "linux")]
        crate::exec::os::widen_pipe(std::os::fd::AsFd::as_fd(&feed), DIRECT_PIPE);
        Ok((Channel { spare: Some(stdin.try_clone().map_err(no_pipe)?), stdin }, feed))
    }
}

pub(super) struct Channel {
    stdin: File,
    /// Takes whatever is written once the reader has left, which would otherwise kill the writer.
    spare: Option<File>,
}

impl Channel {
    /// Does `run`, which runs the reader to its end.
    pub fn feed<T>(self, run: impl FnOnce(File) -> T) -> T {
        let result = run(self.stdin);
        if let Some(mut spare) = self.spare {
            // The reader shared this descriptor's flags, and may have made it non-blocking.
            #[cfg(target_os = "linux")]
            rustix::fs::fcntl_setfl(&spare, rustix::fs::OFlags::empty()).ok();
            thread::spawn(move || io::copy(&mut spare, &mut io::sink()));
        }
        result
    }
}

/// A program's stdin, and the end that feeds it.
pub(super) fn pipe() -> Result<(File, PipeWriter)> {
    let (reader, writer) = io::pipe().map_err(no_pipe)?;
    Ok((backend::Owned::from(reader).into(), writer))
}

fn no_pipe(cause: io::Error) -> Error {
    Error::system(format!("cannot make a pipe: {cause}"))
}
