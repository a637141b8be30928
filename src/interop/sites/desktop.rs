//! The user's clipboard and browser.

use std::env;
use std::ffi::OsString;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use url::Url;

use crate::exec;

const COPIERS: [&str; 5] = ["pbcopy", "wl-copy", "xclip -selection clipboard", "xsel --clipboard --input", "clip.exe"];

fn succeeds(command: impl IntoIterator<Item: Into<OsString>>, stdin: &[u8], timeout: Duration) -> bool {
    let command: Vec<OsString> = command.into_iter().map(Into::into).collect();
    // Not in the workspace, where a downloaded file could pose as the tool.
    exec::run_tool(&command, &env::temp_dir(), stdin, timeout).is_ok_and(|output| output.success)
}

/// Puts `text` on the clipboard, and says whether that worked.
pub fn copy(text: &str) -> bool {
    COPIERS.into_iter().any(|command| {
        // Windows reads anything but UTF-16 in the local code page.
        let wide = || text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let bytes: Vec<u8> = if command == "clip.exe" { wide() } else { text.into() };
        succeeds(command.split(' '), &bytes, Duration::from_secs(10))
    })
}

/// The commands that might open `url`: those of `$BROWSER` if it is set, else the system's.
fn openers(url: &str) -> Vec<Vec<String>> {
    let usual = match env::consts::OS {
        "windows" => "rundll32 url.dll,FileProtocolHandler",
        "macos" => "open",
        _ => "xdg-open:wslview",
    };
    let list = env::var("BROWSER").ok().filter(|list| !list.trim().is_empty()).unwrap_or(usual.to_owned());
    let command = |entry: &str| {
        let is_path = std::path::Path::new(entry).is_file();
        let mut words = if is_path { vec![entry.to_owned()] } else { shlex::split(entry)? };
        if !entry.contains("%s") {
            words.push("%s".to_owned());
        }
        Some(words.iter().map(|word| word.replace("%s", url)).collect())
    };
    let entries = list.split(if cfg!(windows) { ';' } else { ':' });
    entries.filter(|entry| !entry.trim().is_empty()).filter_map(command).collect()
}

/// Opens `url` in the browser, and says whether that worked.
pub fn open(url: &Url) -> bool {
    openers(url.as_str()).into_iter().any(|command| {
        let (sender, receiver) = mpsc::channel();
        // A browser that was not running yet stays in the foreground. It is left to run, never timed out.
        thread::spawn(move || sender.send(succeeds(&command, &[], Duration::MAX)));
        receiver.recv_timeout(Duration::from_secs(3)).unwrap_or(true)
    })
}
