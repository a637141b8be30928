use std::mem;
use std::path::PathBuf;

use super::context::{self, interruption};
use crate::interop::companion::{Arrival, Listener};
use crate::model::Result;
use crate::render;
use crate::workflows::editor::Editor;
use crate::workflows::import::{self, Options};
use crate::workspace::Context;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge listen                      Then press the extension's button on a problem's or a contest's page
  judge listen --once --lang cpp --open")]
pub struct Args {
    /// The port on localhost; 0 picks any free port [default: the first free port that the extension sends to]
    #[arg(long)]
    port: Option<u16>,
    /// Stop after one problem, or one whole contest
    #[arg(long)]
    once: bool,
    /// The language of new solutions [default: `language` in judge.toml]
    #[arg(short, long, alias = "language", value_name = "NAME")]
    lang: Option<String>,
    /// Open each problem's solution in your editor; a contest's are opened together
    #[arg(long)]
    open: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(None)?;
    Options { id: None, language: args.lang.as_deref() }.check(&context)?;
    let mut inbox = Inbox::new(&context, args.lang, args.open)?;
    let cancel = interruption();
    let listener = Listener::bind(args.port, &cancel)?;
    render::say(&format!("Listening on localhost:{} for Competitive Companion. Ctrl-C stops.", listener.port));
    let mut failure = None;
    while let Some(arrival) = listener.receive() {
        let ends_batch = matches!(&arrival, Arrival::Problem { position, of, .. } if position == of);
        // One problem that cannot be saved must not lose the rest of its contest.
        if let Err(error) = inbox.take(&context, arrival) {
            render::print_error(&error);
            failure = Some(error);
        }
        if args.once && ends_batch {
            return failure.map_or(Ok(0), |error| Err(error.context("a problem was not saved")));
        }
    }
    cancel.check().map(|()| 0)
}

/// Saves, shows and opens what the browser sends.
pub struct Inbox {
    language: Option<String>,
    editor: Option<Editor>,
    /// The solutions of a contest that is still arriving.
    unopened: Vec<PathBuf>,
}

impl Inbox {
    pub fn new(context: &Context, language: Option<String>, open: bool) -> Result<Inbox> {
        Ok(Inbox { language, editor: open.then(|| Editor::of(context)).transpose()?, unopened: Vec::new() })
    }

    /// Returns the solution of a problem that came. Of a request that was refused, it says why.
    pub fn take(&mut self, context: &Context, arrival: Arrival) -> Result<Option<PathBuf>> {
        let (draft, position, of) = match arrival {
            Arrival::Problem { draft, position, of } => (draft, position, of),
            Arrival::Refused(reason) => {
                render::warn(&format!("refused a request: {reason}"));
                return Ok(None);
            }
        };
        let saved = import::save(context, &draft, Options { id: None, language: self.language.as_deref() });
        if let Ok(imported) = &saved {
            render::import::received(&draft, imported, (position, of), context.config.limits);
            self.unopened.push(imported.solution.clone());
        }
        if position == of {
            let files = mem::take(&mut self.unopened);
            // The problems are saved, so an editor that fails is no reason to stop.
            if let Some(Err(error)) = self.editor.as_ref().map(|editor| editor.open(&files, &interruption())) {
                render::print_error(&error);
            }
        }
        Ok(Some(saved?.solution))
    }
}
