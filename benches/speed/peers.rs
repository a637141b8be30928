//! The other tools, when they are on `PATH`: online-judge-tools, BAPCtools and problemtools.

use std::io;
use std::process::Command;
use std::time::Instant;

use crate::lab::Lab;
use crate::race::Race;
use crate::workloads::{Edition, Package};

/// Without this in its cache, oj asks the network for updates before it starts.
const NO_UPDATES: &str = concat!(
    r#"{"online-judge-tools":{"time":9999999999,"version":"0.0.0"},"#,
    r#""online-judge-api-client":{"time":9999999999,"version":"0.0.0"}}"#,
);

/// An installed peer, with arguments that are separated by spaces.
pub fn command(lab: &Lab, name: &str, args: &str) -> io::Result<Option<Command>> {
    let Some(path) = which::which(name).ok().filter(|_| lab.with_peers) else { return Ok(None) };
    lab.write("peers/online-judge-tools/pypi.json", NO_UPDATES)?;
    let mut command = lab.command(path);
    command.args(args.split_whitespace()).env("XDG_CACHE_HOME", lab.path("peers")).env("TMPDIR", lab.path("peers"));
    Ok(Some(command))
}

/// Enters oj in its fastest mode, which measures no memory.
pub fn enter_oj(race: &mut Race<'_>, lab: &Lab, program: &str, cases: &str, flags: &str) -> io::Result<()> {
    let args = format!("test -c ./{program} -d {cases} -j 2 -t 10 --gnu-time /nonexistent {flags}");
    if let Some(command) = command(lab, "oj", &args)? {
        race.enter("peer oj", command);
    }
    Ok(())
}

/// Enters the tools that judge packages.
pub fn enter_package_tools(race: &mut Race<'_>, lab: &Lab, package: &Package<'_>) -> io::Result<()> {
    if let Some(mut command) = command(lab, "bt", "run -G -B -S -j 2")? {
        command.current_dir(lab.path(&package.write(lab, Edition::Current)?));
        race.enter("peer BAPCtools", command);
    }
    if let Some(mut command) = command(lab, "verifyproblem", "-p submissions -t 10 -j 2")? {
        command.arg(package.write(lab, Edition::Legacy)?);
        // It fails a package that has no samples, so its verdict on the solution is read instead.
        race.enter_lap("peer problemtools", move || {
            let started = Instant::now();
            let report = String::from_utf8_lossy(&command.output()?.stdout).into_owned();
            let taken = started.elapsed().as_secs_f64();
            report.contains("OK: AC").then_some(taken).ok_or_else(|| io::Error::other(report))
        });
    }
    Ok(())
}
