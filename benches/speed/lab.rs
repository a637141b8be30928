//! The benchmark's scratch folder, the commands that run in it, and its score.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use tempfile::TempDir;

const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
/// A file that changed more recently than this is read again on every run.
const SETTLING: Duration = Duration::from_millis(2500);

pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

pub struct Lab {
    dir: TempDir,
    pub runs: usize,
    pub with_peers: bool,
    misses: Cell<usize>,
    last_write: Cell<Instant>,
}

impl Lab {
    pub fn new(runs: usize, with_peers: bool) -> io::Result<Lab> {
        let lab = Lab {
            dir: TempDir::with_prefix("judge-bench-")?,
            runs,
            with_peers,
            misses: Cell::new(0),
            last_write: Cell::new(Instant::now()),
        };
        lab.write("floor.c", include_str!("programs/floor.c"))?;
        output_of(lab.command("gcc").args(["-O2", "-pthread", "floor.c", "-o", "floor"]))?;
        Ok(lab)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// The path of `name`, whose folder now exists.
    pub fn place(&self, name: &str) -> io::Result<PathBuf> {
        self.last_write.set(Instant::now());
        let path = self.path(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).map(|()| path)
    }

    /// Waits until `judge` may remember the hashes of the files, as it does on any run but the first.
    pub fn settle(&self) {
        thread::sleep(SETTLING.saturating_sub(self.last_write.get().elapsed()));
    }

    pub fn write(&self, name: &str, text: &str) -> io::Result<()> {
        fs::write(self.place(name)?, text)
    }

    /// Writes `NAME.cpp`, and builds `NAME` as plain `gcc -O2` links it, for the floor and the peers.
    pub fn program(&self, name: &str, source: &str) -> io::Result<()> {
        self.write(&format!("{name}.cpp"), source)?;
        output_of(self.command("gcc").args(["-O2", "-x", "c", &format!("{name}.cpp"), "-o", name])).map(drop)
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.dir.path()).stdin(Stdio::null());
        command.env("JUDGE_CACHE_DIR", self.path("cache")).env("JUDGE_CONFIG_DIR", self.path("config"));
        // Cargo sets this, and every dynamically linked program would search it.
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    /// `judge` with arguments that are separated by spaces.
    pub fn judge(&self, args: &str) -> Command {
        let mut command = self.command(JUDGE);
        command.args(args.split_whitespace());
        command
    }

    pub fn floor(&self, args: &str) -> Command {
        let mut command = self.command(self.path("floor"));
        command.args(args.split_whitespace());
        command
    }

    /// The peak resident memory of the largest process of a `judge` command.
    pub fn peak_mib(&self, args: &str) -> io::Result<f64> {
        let kib = output_of(self.floor("peak").arg(JUDGE).args(args.split_whitespace()))?;
        Ok(kib.trim().parse::<f64>().map_err(io::Error::other)? / 1024.0)
    }

    /// Prints a figure beside its target.
    pub fn score(&self, what: &str, figure: f64, target: Target) {
        let (holds, bound) = match target {
            Target::AtMost(most) => (figure <= most, format!("at most {most}")),
            Target::AtLeast(least) => (figure >= least, format!("at least {least}")),
        };
        self.misses.set(self.misses.get() + usize::from(!holds));
        println!("  {what:<44}{figure:>10.2}    {bound:<14}{}", if holds { "met" } else { "MISSED" });
    }

    pub fn misses(&self) -> usize {
        self.misses.get()
    }
}

/// The stdout of a command that must succeed.
pub fn output_of(command: &mut Command) -> io::Result<String> {
    let output = command.output().map_err(|cause| io::Error::other(format!("{command:?}: {cause}")))?;
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if output.status.success() {
        Ok(stdout)
    } else {
        Err(io::Error::other(format!("{command:?} ended with {}\n{stdout:.2000}{stderr:.2000}", output.status)))
    }
}
