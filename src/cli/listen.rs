//! `judge listen`.

use super::context::{self, interruption};
use super::import::save_and_show;
use crate::interop::companion::{Arrival, Listener};
use crate::model::Result;
use crate::render;
use crate::workflows::import::Imported;
use crate::workspace::{Context, scaffold};

/// Receive problems and contests from the Competitive Companion browser extension
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge listen                      Then press the extension's button on a problem's or a contest's page
  judge listen --once --lang cpp")]
pub struct Args {
    /// The port on localhost; 0 takes any free one [default: the first free port that the extension sends to]
    #[arg(long)]
    port: Option<u16>,
    /// Stop after one problem, or one whole contest
    #[arg(long)]
    once: bool,
    /// The solutions' language [default: `language` in judge.toml]
    #[arg(short, long, alias = "language", value_name = "NAME")]
    lang: Option<String>,
}

pub fn run(args: Args) -> Result<u8> {
    let context = context::context(None)?;
    scaffold::language(&context.config, args.lang.as_deref())?;
    let cancel = interruption();
    let listener = Listener::bind(args.port, &cancel)?;
    render::say(&format!("Listening on localhost:{} for Competitive Companion. Ctrl-C stops.", listener.port()));
    let mut failure = None;
    while let Some(arrival) = listener.receive() {
        let ends_batch = matches!(&arrival, Arrival::Problem(delivery) if delivery.position == delivery.of);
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
        Arrival::Problem(delivery) => {
            let place =
                if delivery.of > 1 { format!(" {} of {}", delivery.position, delivery.of) } else { String::new() };
            render::say(&format!("\nReceived problem{place}."));
            save_and_show(context, &delivery.draft, None, language).map(Some)
        }
    }
}
