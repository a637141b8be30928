//! Running the user's own trusted tools.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

/// The most that is read back of either stream.
const OUTPUT_CAP: u64 = 64 << 20;

pub struct ToolOutput {
    pub success: bool,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Runs one of the user's own trusted tools (a version probe, cargo, the clipboard) outside the sandbox,
/// with the user's environment, in `cwd`. It does not wait for pipes that the tool's children keep open.
pub fn run_tool(command: &[OsString], cwd: &Path, stdin: &[u8], timeout: Duration) -> io::Result<ToolOutput> {
    let (program, args) = command.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut child = Command::new(program)
        .args(args)
        .current_dir(cwd)
        .stdin(file_holding(stdin)?)
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?)
        .spawn()?;
    let started = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if started.elapsed() > timeout {
            child.kill().and_then(|()| child.wait())?;
            return Err(io::Error::new(io::ErrorKind::TimedOut, format!("it did not finish in {timeout:?}")));
        }
        thread::sleep((started.elapsed() / 10).clamp(Duration::from_micros(200), Duration::from_millis(20)));
    };
    Ok(ToolOutput { success: status.success(), stdout: read_back(stdout)?, stderr: read_back(stderr)? })
}

/// A nameless file, ready to be read.
pub fn file_holding(bytes: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

fn read_back(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(OUTPUT_CAP).read_to_end(&mut bytes)?;
    Ok(bytes)
}
