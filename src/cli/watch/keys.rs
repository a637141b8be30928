//! The keys of the watch screen. Most run another `judge` command, which has the terminal until it ends.

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::thread;
use std::time::Duration;

use clap::CommandFactory;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal;

use crate::cli::login::prompt;
use crate::cli::{Cli, context, flags};
use crate::exec::Attached;
use crate::model::{Error, Result};
use crate::render::{self, Screen};
use crate::workflows::watch::Order;

const KEY_POLL: Duration = Duration::from_millis(30);

pub struct Keys {
    pub screen: Screen,
    /// What the user named, for a command to work on while there are no results.
    target: Option<String>,
    /// What was last typed for `judge stress`.
    stress_args: String,
}

fn terminal_error(cause: io::Error) -> Error {
    Error::system(format!("cannot read keys from the terminal: {cause}")).help("pass --plain")
}

/// The next event, if one is waiting. The terminal is left in raw mode, where Ctrl-C is a key.
fn next_event() -> Result<Option<Event>> {
    // On a terminal that has hung up, crossterm reads for ever. So that is checked first, and it is never left to wait.
    if !io::stdin().is_terminal() {
        return Err(Error::interrupted());
    }
    terminal::enable_raw_mode().map_err(terminal_error)?;
    event::poll(Duration::ZERO).and_then(|is_ready| is_ready.then(event::read).transpose()).map_err(terminal_error)
}

fn is_ctrl_c(key: KeyEvent) -> bool {
    key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL
}

impl Keys {
    pub fn new(target: Option<String>, is_debug: bool) -> Keys {
        let mut screen = Screen::default();
        screen.is_debug = is_debug;
        Keys { screen, target, stress_args: String::new() }
    }

    /// Gives the terminal back its usual mode, in which lines can be printed and typed.
    pub fn release(&self) {
        terminal::disable_raw_mode().ok();
    }

    pub fn take_order(&mut self) -> Result<Option<Order>> {
        while let Some(event) = next_event()? {
            if let Some(key) = event.as_key_press_event() {
                if let Some(order) = self.press(key)? {
                    return Ok(Some(order));
                }
            } else if !matches!(event, Event::Resize(..)) {
                continue;
            }
            self.screen.draw();
        }
        Ok(None)
    }

    fn press(&mut self, key: KeyEvent) -> Result<Option<Order>> {
        if is_ctrl_c(key) {
            return Err(Error::interrupted());
        }
        if key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT) {
            return Ok(None);
        }
        let case = self.screen.selected_case().map(|case| case.name.clone());
        match (key.code, case) {
            (KeyCode::Char('q'), _) => return Ok(Some(Order::Quit)),
            (KeyCode::Char('r'), _) => return Ok(Some(Order::Again { fresh: true })),
            (KeyCode::Char('d'), _) => {
                self.screen.is_debug ^= true;
                return Ok(Some(Order::ToggleDebug));
            }
            (KeyCode::Up | KeyCode::Char('k'), _) => self.screen.move_case(-1),
            (KeyCode::Down | KeyCode::Char('j'), _) => self.screen.move_case(1),
            (KeyCode::Tab, _) => self.screen.next_solution(),
            (KeyCode::Char('f'), Some(case)) => {
                self.run("cases", &["--show".to_owned(), case])?;
                self.pause()?;
            }
            (KeyCode::Char('e'), Some(case)) => return self.change("cases", &["--edit".to_owned(), case]),
            (KeyCode::Char('o'), Some(case)) => return self.change("cases", &["--accept".to_owned(), case]),
            (KeyCode::Char('a'), _) => return self.change("add", &[]),
            (KeyCode::Char('s'), _) => {
                let args = self.ask_stress_args()?;
                return self.report("stress", &args);
            }
            (KeyCode::Char('u'), _) => return self.report("submit", &[]),
            _ => {}
        }
        Ok(None)
    }

    /// Runs a command that changes the cases, and has nothing to say unless it fails.
    fn change(&self, name: &str, args: &[String]) -> Result<Option<Order>> {
        if self.run(name, args)? != 0 {
            self.pause()?;
        }
        Ok(Some(Order::Again { fresh: false }))
    }

    /// Runs a command whose output is worth reading, and which may add a case.
    fn report(&self, name: &str, args: &[String]) -> Result<Option<Order>> {
        self.run(name, args)?;
        self.pause()?;
        Ok(Some(Order::Again { fresh: false }))
    }

    fn ask_stress_args(&mut self) -> Result<Vec<String>> {
        self.hand_over()?;
        let usual = if self.stress_args.is_empty() { "none" } else { &self.stress_args };
        let question =
            format!("Arguments for `judge stress`, such as --against brute.py --gen gen.py [Enter: {usual}]");
        loop {
            let typed = prompt::line(&question, &context::interruption())?.filter(|line| !line.trim().is_empty());
            let line = typed.unwrap_or_else(|| self.stress_args.clone());
            if let Some(args) = shlex::split(&line) {
                self.stress_args = line;
                return Ok(args);
            }
            render::warn("a quote is not closed");
        }
    }

    /// Clears the screen for a command. Keys that are waiting, as after a stray paste, must not answer its questions.
    fn hand_over(&self) -> Result<()> {
        while next_event()?.is_some() {}
        self.release();
        Screen::clear();
        Ok(())
    }

    /// Runs `judge NAME` on the selected file, with those of the watch's flags that it has too. Returns its exit code.
    fn run(&self, name: &str, args: &[String]) -> Result<i32> {
        self.hand_over()?;
        let cli = Cli::command();
        let mut known =
            Vec::from_iter(cli.find_subcommand(name).into_iter().flat_map(|it| it.get_arguments()).cloned());
        let takes_debug = known.extract_if(.., |flag| flag.get_long() == Some("debug")).count() > 0;
        let here = context::here()?;
        let file = self.screen.selected_file().map(|file| here.show(file)).or_else(|| self.target.clone());
        let file = file.map(|name| if name.starts_with('-') { format!("./{name}") } else { name });
        let debug = (takes_debug && self.screen.is_debug).then(|| "--debug".to_owned());
        let words = itertools::chain!([name.to_owned()], file, flags::typed(&known), debug, args.iter().cloned());
        let judge = env::current_exe().map_err(|cause| Error::system(format!("cannot find judge itself: {cause}")))?;
        let command = [judge.into()].into_iter().chain(words.map(OsString::from)).collect();
        let process = Attached { command, cwd: here.path().to_owned(), takes_ctrl_c: true, ..Attached::default() };
        Ok(process.run(&context::interruption())?.code)
    }

    fn pause(&self) -> Result<()> {
        render::note("\nPress any key to go back.");
        loop {
            context::interruption().check()?;
            match next_event()? {
                Some(event) if event.is_key_press() => return Ok(()),
                Some(_) => {}
                None => thread::sleep(KEY_POLL),
            }
        }
    }
}

impl Drop for Keys {
    fn drop(&mut self) {
        self.release();
    }
}
