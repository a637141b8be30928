//! The messages between the harness and a launcher: a length, then a value in postcard's encoding.
//!
//! Both ends are the same binary, so there is no version.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::cmsg_space;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::exec::{Job, Settings, os};
use crate::model::Execution;

/// What a program did, or why it could not be run.
pub type Outcome = Result<Execution, String>;

const HEADER: usize = size_of::<usize>();

fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let body = postcard::to_stdvec(value).map_err(io::Error::other)?;
    Ok([&body.len().to_ne_bytes()[..], &body].concat())
}

/// Reads a message, of whose header `start` has been read already.
fn decode<T: DeserializeOwned>(start: &[u8], mut socket: &UnixStream) -> io::Result<T> {
    let mut header = [0; HEADER];
    start.chain(socket).read_exact(&mut header)?;
    let mut body = vec![0; usize::from_ne_bytes(header)];
    socket.read_exact(&mut body)?;
    postcard::from_bytes(&body).map_err(io::Error::other)
}

/// The first message. Serde would refuse a path that is not UTF-8.
pub fn send_settings(mut socket: &UnixStream, Settings { sandbox, secret }: &Settings) -> io::Result<()> {
    socket.write_all(&encode(&(sandbox, Vec::from_iter(secret.iter().map(OsString::from))))?)
}

pub fn receive_settings(socket: &UnixStream) -> io::Result<Settings> {
    let (sandbox, secret): (bool, Vec<OsString>) = decode(&[], socket)?;
    Ok(Settings { sandbox, secret: secret.into_iter().map(Into::into).collect() })
}

pub fn send_job(mut socket: &UnixStream, job: &Job, stdio: [BorrowedFd<'_>; 3]) -> io::Result<()> {
    let bytes = encode(job)?;
    let sent = send_with_streams(socket.as_fd(), &bytes, stdio)?;
    socket.write_all(&bytes[sent..])
}

/// Returns how many of the bytes were sent.
pub fn send_with_streams(socket: BorrowedFd<'_>, bytes: &[u8], stdio: [BorrowedFd<'_>; 3]) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&stdio));
    Ok(sendmsg(socket, &[IoSlice::new(bytes)], &mut control, SendFlags::empty())?)
}

/// The next job with its stdin, stdout and stderr. Fails once the harness has hung up.
pub fn receive_job(socket: &UnixStream) -> io::Result<(Job, [OwnedFd; 3])> {
    let mut header = [0; HEADER];
    let mut space = [MaybeUninit::uninit(); cmsg_space!(ScmRights(3))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = recvmsg(socket, &mut [IoSliceMut::new(&mut header)], &mut control, os::RECEIVE_FLAGS)?.bytes;
    let Some(RecvAncillaryMessage::ScmRights(mut fds)) = control.drain().next() else {
        return Err(io::ErrorKind::UnexpectedEof.into());
    };
    let mut next = || fds.next().ok_or(io::ErrorKind::InvalidData);
    let stdio = [next()?, next()?, next()?];
    Ok((decode(&header[..received], socket)?, stdio))
}

pub fn send_outcome(mut socket: &UnixStream, outcome: &Outcome) -> io::Result<()> {
    socket.write_all(&encode(outcome)?)
}

pub fn receive_outcome(socket: &UnixStream) -> io::Result<Execution> {
    let outcome: Outcome =
        decode(&[], socket).map_err(|_| io::Error::other("the process that watched it was killed"))?;
    outcome.map_err(io::Error::other)
}
