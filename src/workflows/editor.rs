//! Opening files in the user's editor.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::exec::Attached;
use crate::files::home;
use crate::model::{Cancel, Error, Result};
use crate::workspace::Context;
use crate::workspace::config::FILE_NAME;

pub struct Editor(Attached);

impl Editor {
    /// The one that the user's settings name, or else `$VISUAL` or `$EDITOR`.
    pub fn of(context: &Context) -> Result<Editor> {
        let from_variable = |name: &str| {
            let line = env::var(name).ok().filter(|line| !line.trim().is_empty())?;
            if Path::new(&line).is_file() { Some(vec![line]) } else { shlex::split(&line) }
        };
        let words =
            context.config.editor.clone().or_else(|| from_variable("VISUAL")).or_else(|| from_variable("EDITOR"));
        let help =
            format!("set $EDITOR, or put `editor = \"code\"` in {}", home::config_dir()?.join(FILE_NAME).display());
        let Some((name, args)) = words.as_ref().and_then(|words| words.split_first()) else {
            return Err(Error::usage("no editor is set").help(help));
        };
        let program =
            which::which(name).map_err(|_| Error::usage(format!("the editor `{name}` is not found")).help(help))?;
        let command = [program.into()].into_iter().chain(args.iter().map(OsString::from)).collect();
        Ok(Editor(Attached { command, cwd: context.here.path().to_owned(), takes_ctrl_c: true, ..Attached::default() }))
    }

    /// Opens the absolute `files`, and waits for the command: an editor in the terminal needs it to itself.
    pub fn open(&self, files: &[PathBuf], cancel: &Cancel) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let mut editor = self.0.clone();
        editor.command.extend(files.iter().map(OsString::from));
        match editor.run(cancel)?.code {
            0 => Ok(()),
            code => Err(Error::usage(format!("the editor exited with code {code}")).in_file(&editor.command[0])),
        }
    }
}
