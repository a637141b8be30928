//! A `[languages.NAME]` table, which changes a built-in language or adds one.

use serde::Deserialize;
use toml::{Spanned, Value};

use super::document::Document;
use crate::languages::{Language, Languages, Multiplier};
use crate::model::Result;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageTable {
    /// The language that a new one starts as a copy of.
    like: Option<Spanned<String>>,
    extensions: Option<Vec<String>>,
    /// Replaces the tool in the usual commands.
    compiler: Option<String>,
    compile: Option<Spanned<Value>>,
    run: Option<Spanned<Value>>,
    flags: Option<Spanned<Value>>,
    debug_flags: Option<Spanned<Value>>,
    time_multiplier: Option<Spanned<f64>>,
    memory_allowance: Option<Spanned<Value>>,
}

/// Whether a compiler flag is of a kind that cannot name a program to run.
pub fn is_inert(flag: &str) -> bool {
    let kinds = [
        "-O",
        "-std=",
        "-D",
        "-U",
        "-W",
        "-g",
        "-m",
        "-f",
        "-l",
        "-static",
        "-pthread",
        "-Copt-level=",
        "-Coverflow-checks",
    ];
    let runs_code = ["-Wl,", "-Wp,", "-Wa,", "-fplugin", "-fpass-plugin", "-fuse-ld", "-fmodule-mapper", "-gcc"];
    kinds.iter().any(|kind| flag.starts_with(kind)) && !runs_code.iter().any(|kind| flag.starts_with(kind))
}

impl LanguageTable {
    pub fn apply(
        self,
        name: &Spanned<String>,
        languages: &mut Languages,
        document: &Document,
        trusted: bool,
    ) -> Result<()> {
        let mut row = match (&self.like, languages.named(name.get_ref())) {
            (Some(like), _) => Language {
                name: name.get_ref().clone(),
                ..document.locate(like, languages.named(like.get_ref()))?.clone()
            },
            (None, Ok(known)) => known.clone(),
            (None, Err(_)) if self.run.is_some() && self.extensions.is_some() => {
                Language { name: name.get_ref().clone(), family: name.get_ref().clone(), ..Language::default() }
            }
            (None, Err(unknown)) => {
                let help = format!(
                    "{} A new language needs `extensions` and `run`, or `like`.",
                    unknown.parts().help.as_deref().unwrap_or("")
                );
                return document.locate(name, Err(unknown.help(help)));
            }
        };
        // A tool named by a relative path lies beside the file that names it.
        let anchor = |tool: &str| {
            if tool.contains('/') && !tool.contains('{') {
                document.dir().join(tool).to_string_lossy().into_owned()
            } else {
                tool.to_owned()
            }
        };
        let commands = (row.compile.clone(), row.run.clone());
        if let Some(compiler) = &self.compiler {
            let old = row.tool_names().next().map(str::to_owned);
            for tool in [&mut row.compile, &mut row.run].into_iter().filter_map(|command| command.first_mut()) {
                if Some(&*tool) == old.as_ref() {
                    *tool = anchor(compiler);
                }
            }
        }
        for (value, command) in [(&self.compile, &mut row.compile), (&self.run, &mut row.run)] {
            if let Some(value) = value {
                *command = document.words(value)?;
                if let Some(tool) = command.first_mut() {
                    *tool = anchor(tool);
                }
            }
        }
        if let Some(empty) = &self.run
            && row.run.is_empty()
        {
            return Err(document.error(empty, "`run` is empty").help("write it like `run = [\"ruby\", \"{source}\"]`"));
        }
        let mut names_commands = commands != (row.compile.clone(), row.run.clone());
        for (value, flags) in [(&self.flags, &mut row.flags), (&self.debug_flags, &mut row.debug_flags)] {
            if let Some(value) = value {
                *flags = document.words(value)?;
                names_commands |= !flags.iter().all(|flag| is_inert(flag));
            }
        }
        row.untrusted |= names_commands && !trusted;
        if let Some(extensions) = &self.extensions {
            row.extensions = extensions.iter().map(|extension| extension.trim_start_matches('.').to_owned()).collect();
        }
        if let Some(multiplier) = &self.time_multiplier {
            row.time_multiplier = Some(Multiplier(document.multiplier(multiplier)?));
        }
        if let Some(allowance) = &self.memory_allowance {
            row.memory_allowance = document.size(allowance)?;
        }
        let is_new = languages.all().iter().all(|known| known.name != row.name);
        match self.extensions {
            // A copy that names no extensions leaves them with the original.
            None if is_new => languages.push(row),
            extensions => languages.put(row, extensions.is_some()),
        }
        Ok(())
    }
}
