use super::context::{self, interruption};
use crate::interop::companion::{Arrival, Listener};
use crate::model::Result;
use crate::render;
use crate::workflows::import::{self, Imported, Options};
use crate::workspace::Context;

/// Receive problems and contests from the Competitive Companion browser extension
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge listen                      Then press the extension's button on a problem's or a contest's page
  judge listen --once --lang cpp")]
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
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(None)?;
    Options { id: None, language: args.lang.as_deref() }.check(&context)?;
    let cancel = interruption();
    let listener = Listener::bind(args.port, &cancel)?;
    render::say(&format!("Listening on localhost:{} for Competitive Companion. Ctrl-C stops.", listener.port));
    let mut failure = None;
    while let Some(arrival) = listener.receive() {
        let ends_batch = matches!(&arrival, Arrival::Problem { position, of, .. } if position == of);
        // One problem that cannot be saved must not lose the rest of its contest.
        if let Err(error) = take(&context, arrival, args.lang.as_deref()) {
            render::print_error(&error);
            failure = Some(error);
        }
        if args.once && ends_batch {
            return failure.map_or(Ok(0), |error| Err(error.context("a problem was not saved")));
        }
    }
    cancel.check().map(|()| 0)
}

/// Saves and shows a problem that came, or says why a request was refused.
pub fn take(context: &Context, arrival: Arrival, language: Option<&str>) -> Result<Option<Imported>> {
    match arrival {
        Arrival::Refused(reason) => {
            render::warn(&format!("refused a request: {reason}"));
            Ok(None)
        }
        Arrival::Problem { draft, position, of } => {
            render::import::received(position, of);
            let imported = import::save(context, &draft, Options { id: None, language })?;
            render::import::imported(&draft, &imported, context.config.limits);
            Ok(Some(imported))
        }
    }
}
