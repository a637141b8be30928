//! The messages between the harness and a launcher. Both are the same binary, so there is no version.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Write};
use std::mem;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use super::checked;
use crate::exec::{Job, Role};
use crate::model::{Bytes, Caps, Ending, Execution, Stop};

const ROLES: [Role; 3] = [Role::Solution, Role::Jury, Role::Compiler];
const STOPS: [Stop; 7] =
    [Stop::Cpu, Stop::Wall, Stop::Memory, Stop::Stdout, Stop::Stderr, Stop::Files, Stop::Processes];
const FAILED: u64 = 0;
const EXITED: u64 = 1;
const SIGNALLED: u64 = 2;
const STOPPED: u64 = 3;
/// A message starts with the length of the rest.
const HEADER: usize = size_of::<u64>();
const STDIO_BYTES: u32 = size_of::<[RawFd; 3]>() as u32;

struct Writer(Vec<u8>);

impl Writer {
    fn new() -> Writer {
        let mut bytes = Vec::with_capacity(1024);
        bytes.resize(HEADER, 0);
        Writer(bytes)
    }

    fn number(&mut self, number: u64) -> &mut Writer {
        self.0.extend_from_slice(&number.to_ne_bytes());
        self
    }

    fn duration(&mut self, duration: Duration) -> &mut Writer {
        self.number(duration.as_micros().try_into().unwrap_or(u64::MAX))
    }

    fn choice<T: PartialEq>(&mut self, all: &[T], chosen: &T) -> &mut Writer {
        self.number(all.iter().take_while(|it| *it != chosen).count() as u64)
    }

    fn text(&mut self, text: impl AsRef<OsStr>) -> &mut Writer {
        let bytes = text.as_ref().as_bytes();
        self.number(bytes.len() as u64).0.extend_from_slice(bytes);
        self
    }

    fn texts(&mut self, texts: impl ExactSizeIterator<Item = impl AsRef<OsStr>>) -> &mut Writer {
        self.number(texts.len() as u64);
        texts.fold(self, Writer::text)
    }

    fn finish(mut self) -> Vec<u8> {
        let length = (self.0.len() - HEADER) as u64;
        self.0[..HEADER].copy_from_slice(&length.to_ne_bytes());
        self.0
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn number(&mut self) -> Option<u64> {
        let (number, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(u64::from_ne_bytes(*number))
    }

    fn duration(&mut self) -> Option<Duration> {
        self.number().map(Duration::from_micros)
    }

    fn choice<T: Copy>(&mut self, all: &[T]) -> Option<T> {
        all.get(self.number()? as usize).copied()
    }

    fn text<T: From<OsString>>(&mut self) -> Option<T> {
        let length = self.number()? as usize;
        Some(OsStr::from_bytes(self.0.split_off(..length)?).to_owned().into())
    }

    fn texts<T: From<OsString>>(&mut self) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| self.text()).collect()
    }
}

fn encode_job(job: &Job) -> Vec<u8> {
    let mut out = Writer::new();
    out.texts(job.command.iter()).texts(job.env.iter().map(|it| &it.0)).texts(job.env.iter().map(|it| &it.1));
    out.text(&job.cwd).choice(&ROLES, &job.role);
    out.duration(job.caps.cpu).duration(job.caps.wall).number(job.caps.memory.0).number(job.caps.output.0);
    out.texts(job.readable.iter()).texts(job.writable.iter());
    out.finish()
}

fn decode_job(mut from: Reader<'_>) -> Option<Job> {
    Some(Job {
        command: from.texts()?,
        env: from.texts()?.into_iter().zip(from.texts()?).collect(),
        cwd: from.text()?,
        role: from.choice(&ROLES)?,
        caps: Caps {
            cpu: from.duration()?,
            wall: from.duration()?,
            memory: Bytes(from.number()?),
            output: Bytes(from.number()?),
        },
        readable: from.texts()?,
        writable: from.texts()?,
    })
}

fn decode_outcome(mut from: Reader<'_>) -> Option<io::Result<Execution>> {
    let text = |from: &mut Reader<'_>| from.text::<OsString>()?.into_string().ok();
    let ending = match from.number()? {
        EXITED => Ending::Exited(from.number()? as i32),
        SIGNALLED => Ending::Signalled(text(&mut from)?),
        STOPPED => Ending::Stopped(from.choice(&STOPS)?),
        _ => return Some(Err(io::Error::other(text(&mut from)?))),
    };
    let (cpu, wall, memory) = (from.duration()?, from.duration()?, Bytes(from.number()?));
    Some(Ok(Execution { ending, cpu, wall, memory, stderr: Vec::new() }))
}

pub fn send_outcome(mut socket: &UnixStream, outcome: &io::Result<Execution>) -> io::Result<()> {
    let mut out = Writer::new();
    match outcome.as_ref().map(|execution| &execution.ending) {
        Err(cause) => out.number(FAILED).text(cause.to_string()),
        Ok(Ending::Exited(code)) => out.number(EXITED).number(*code as u64),
        Ok(Ending::Signalled(name)) => out.number(SIGNALLED).text(name),
        Ok(Ending::Stopped(stop)) => out.number(STOPPED).choice(&STOPS, stop),
    };
    if let Ok(execution) = outcome {
        out.duration(execution.cpu).duration(execution.wall).number(execution.memory.0);
    }
    socket.write_all(&out.finish())
}

pub fn receive_outcome(mut socket: &UnixStream) -> io::Result<Execution> {
    let mut header = [0; HEADER];
    let body = socket.read_exact(&mut header).and_then(|()| read_body(socket, header));
    let outcome = body.ok().and_then(|body| decode_outcome(Reader(&body)));
    outcome.unwrap_or_else(|| Err(io::Error::other("the process that watched it was killed")))
}

fn read_body(mut socket: &UnixStream, header: [u8; HEADER]) -> io::Result<Vec<u8>> {
    let mut body = vec![0; u64::from_ne_bytes(header) as usize];
    socket.read_exact(&mut body)?;
    Ok(body)
}

/// Calls `transfer` with a message of `bytes` and room for three descriptors.
fn with_message<T>(bytes: &mut [u8], transfer: impl FnOnce(&mut libc::msghdr) -> T) -> T {
    let mut control = [0u64; 8];
    let mut part = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: bytes.len() };
    // SAFETY: all zeros is an empty message, and `CMSG_SPACE` only computes a size.
    let (mut message, space): (libc::msghdr, _) = unsafe { (mem::zeroed(), libc::CMSG_SPACE(STDIO_BYTES)) };
    message.msg_iov = &mut part;
    message.msg_iovlen = 1;
    message.msg_control = control.as_mut_ptr().cast();
    message.msg_controllen = space as _;
    transfer(&mut message)
}

pub fn send_job(mut socket: &UnixStream, job: &Job, stdio: [BorrowedFd<'_>; 3]) -> io::Result<()> {
    let mut bytes = encode_job(job);
    // SAFETY: the control buffer is aligned, and has room for a header and three descriptors.
    let sent = with_message(&mut bytes, |message| unsafe {
        let control = libc::CMSG_FIRSTHDR(message);
        (*control).cmsg_level = libc::SOL_SOCKET;
        (*control).cmsg_type = libc::SCM_RIGHTS;
        (*control).cmsg_len = libc::CMSG_LEN(STDIO_BYTES) as _;
        libc::CMSG_DATA(control).cast::<[RawFd; 3]>().write_unaligned(stdio.map(|fd| fd.as_raw_fd()));
        checked(libc::sendmsg(socket.as_raw_fd(), message, 0))
    })?;
    socket.write_all(&bytes[sent as usize..])
}

/// The next job with its stdin, stdout and stderr. Fails once the harness has hung up.
pub fn receive_job(mut socket: &UnixStream) -> io::Result<(Job, [OwnedFd; 3])> {
    let mut header = [0; HEADER];
    // SAFETY: the descriptors are read only when the kernel says that it wrote all three, which are then ours.
    let (received, stdio) = with_message(&mut header, |message| unsafe {
        let received = checked(libc::recvmsg(socket.as_raw_fd(), message, 0))?;
        let control = libc::CMSG_FIRSTHDR(message);
        if received == 0 || control.is_null() || (*control).cmsg_len as u64 != u64::from(libc::CMSG_LEN(STDIO_BYTES)) {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof));
        }
        let stdio = libc::CMSG_DATA(control).cast::<[RawFd; 3]>().read_unaligned();
        for fd in stdio {
            checked(libc::fcntl(fd, libc::F_SETFD, libc::FD_CLOEXEC))?;
        }
        Ok((received as usize, stdio.map(|fd| OwnedFd::from_raw_fd(fd))))
    })?;
    socket.read_exact(&mut header[received..])?;
    let job = decode_job(Reader(&read_body(socket, header)?)).ok_or(io::ErrorKind::InvalidData)?;
    Ok((job, stdio))
}
