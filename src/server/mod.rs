//! JSON-RPC for editors, framed as the Language Server Protocol frames it. `docs/editors.md` lists the methods.
//!
//! One thread reads the messages. Each request gets a thread of its own, and they share one engine.

mod call;
mod methods;

use std::collections::HashMap;
use std::io::BufRead;
use std::sync::Arc;
use std::thread::{self, Scope};

use lsp_server::{ErrorCode, Message, Request, RequestId, Response, ResponseError};
use parking_lot::Mutex;
use regex::bytes::regex;
use serde_json::Value;

use self::call::Call;
use crate::files::WorkingDir;
use crate::judging::Engine;
use crate::model::{Bytes, Cancel, Error, IoContext, ReportedError, Result, text};
use crate::render;

const MAX_MESSAGE: Bytes = Bytes::mib(64);
const MAX_RUNNING: usize = 256;
/// A request parses the user's code, as the main thread does for a command.
const STACK: usize = 8 << 20;

struct Server {
    /// The folder of a request that names none.
    here: WorkingDir,
    engine: Mutex<Option<Arc<Engine>>>,
    running: Mutex<HashMap<RequestId, Cancel>>,
}

/// Serves until `input` ends or `exit` comes, and then cancels what is still running.
pub fn serve(mut input: impl BufRead, here: WorkingDir) -> Result<()> {
    let server = Server { here, engine: Mutex::default(), running: Mutex::default() };
    thread::scope(|scope| {
        let outcome = server.read_all(&mut input, scope);
        server.running.lock().values().for_each(Cancel::raise);
        outcome
    })
}

fn send(message: impl Into<Message>) {
    let mut bytes = Vec::new();
    if message.into().write(&mut bytes).is_ok() {
        render::write_stdout(&bytes);
    }
}

/// After a message that cannot be read, it is not known where the next one starts.
fn read(input: &mut impl BufRead) -> Result<Option<Message>> {
    let refusal = |why: String| Error::usage(why).in_file("stdin").help("docs/editors.md describes the protocol");
    // The library would reserve whatever length is declared.
    let declared = regex!(r"(?i)^(?:[^\r\n]+\r\n)*?content-length: (\d+)").captures(input.fill_buf().reading("stdin")?);
    let length = declared.map(|found| String::from_utf8_lossy(&found[1]).parse().unwrap_or(u64::MAX));
    if length.is_some_and(|length| length > MAX_MESSAGE.0) {
        return Err(refusal(format!("a message is larger than the limit of {MAX_MESSAGE}")));
    }
    Message::read(input)
        .map_err(|cause| refusal(format!("this is not JSON-RPC: {}", text::clip(&cause.to_string(), 300))))
}

impl Server {
    fn read_all<'a>(&'a self, input: &mut impl BufRead, scope: &'a Scope<'a, '_>) -> Result<()> {
        while let Some(message) = read(input)? {
            match message {
                Message::Request(request) => {
                    let id = request.id.clone();
                    if let Err((code, message)) = self.start(request, scope) {
                        send(Response::new_err(id, code as i32, message));
                    }
                }
                Message::Notification(note) if note.method == "exit" => break,
                Message::Notification(note) if note.method == "$/cancelRequest" => {
                    let id = serde_json::from_value::<RequestId>(note.params["id"].clone());
                    id.ok().and_then(|id| self.running.lock().get(&id).cloned()).iter().for_each(Cancel::raise);
                }
                Message::Notification(_) | Message::Response(_) => {}
            }
        }
        Ok(())
    }

    fn start<'a>(&'a self, request: Request, scope: &'a Scope<'a, '_>) -> Result<(), (ErrorCode, String)> {
        let Request { id, method, params } = request;
        let handle = methods::named(&method).map_err(|message| (ErrorCode::MethodNotFound, message))?;
        let params = if params.is_null() { Ok(Default::default()) } else { serde_json::from_value(params) };
        let params = params.map_err(|cause| (ErrorCode::InvalidParams, cause.to_string()))?;
        let call = Call { server: self, params, cancel: Cancel::default() };
        let mut running = self.running.lock();
        if running.contains_key(&id) || running.len() >= MAX_RUNNING {
            return Err((
                ErrorCode::InvalidRequest,
                format!("its id is in use, or {MAX_RUNNING} requests are running"),
            ));
        }
        let (key, cancel) = (id.clone(), call.cancel.clone());
        let work = move || {
            let response_result = handle(&call).map_err(|error| response_error(&error));
            self.running.lock().remove(&id);
            send(Response { id, response_result });
        };
        let started = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work);
        started.map_err(|cause| (ErrorCode::InternalError, format!("cannot start a thread: {cause}")))?;
        running.insert(key, cancel);
        Ok(())
    }
}

fn response_error(error: &Error) -> ResponseError {
    let code = if error.is_interrupted() { ErrorCode::RequestCanceled } else { ErrorCode::RequestFailed };
    let data: Option<Value> = serde_json::to_value(ReportedError::from(error)).ok();
    ResponseError { code: code as i32, message: error.to_string(), data }
}
