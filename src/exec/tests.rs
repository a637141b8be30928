use std::os::unix::ffi::OsStringExt;
use std::time::Duration;

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use super::*;
use crate::model::{Bytes, Ending};

const CAPS: Caps = Caps {
    cpu: Duration::from_secs(10),
    wall: Duration::from_secs(20),
    memory: Bytes::mib(256),
    output: Bytes::mib(1),
};

fn executor(launchers: &Arc<Launchers>, secret: &[PathBuf]) -> Executor {
    Executor::new(launchers.clone(), Settings { sandbox: true, secret: secret.to_vec() }, Cancel::default())
}

/// The output of `script`, which may read `path` and gets it as `$0`.
fn shell(executor: &Executor, script: &str, path: &Path) -> String {
    let command = vec!["/bin/sh".into(), "-c".into(), script.into(), path.into()];
    let program = Program { command, readable: vec![path.to_owned()], ..Program::default() };
    let mut stdout = Vec::new();
    let execution = executor.slot().unwrap().run(&Launch::new(&program, Role::Solution, CAPS), &mut stdout).unwrap();
    assert!(matches!(execution.ending, Ending::Exited(_)), "{execution:?}");
    String::from_utf8(stdout).unwrap()
}

#[test]
fn paths_and_arguments_need_not_be_utf8() {
    let dir = tempfile::tempdir().unwrap();
    let odd = dir.path().join(OsString::from_vec(b"caf\xe9".to_vec()));
    fs::create_dir(&odd).unwrap();
    fs::write(odd.with_extension("txt"), "hello").unwrap();
    let executor = executor(&Arc::new(Launchers::new(&odd)), &[]);
    assert_eq!(shell(&executor, r#"cat "$0" > copy; cat copy"#, &odd.with_extension("txt")), "hello");
}

#[test]
fn a_launcher_serves_later_requests_and_is_replaced_if_it_dies_while_idle() {
    let scratch = tempfile::tempdir().unwrap();
    let launchers = Arc::new(Launchers::new(scratch.path()));
    let launcher = || shell(&executor(&launchers, &[]), "printf $PPID", "/bin".as_ref()).parse::<i32>().unwrap();
    let first = launcher();
    assert_eq!(launcher(), first);
    unix::signals::kill(first);
    // This fails if another test's start of a launcher has reaped it already.
    waitid(WaitId::Pid(Pid::from_raw(first).unwrap()), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).ok();
    assert_ne!(launcher(), first);
}

#[test]
fn a_secret_folder_stays_closed_when_it_is_made_or_replaced_later() {
    if sandbox_parts().iter().any(|part| part.name == "files" && part.status.is_err()) {
        return;
    }
    let (scratch, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (launchers, home) = (Arc::new(Launchers::new(scratch.path())), home.path());
    let make = |name: &str| {
        fs::create_dir(home.join(name)).unwrap();
        fs::write(home.join(name).join("file"), name).unwrap();
    };
    let read = |executor: &Executor| shell(executor, r#"cat "$0"/old/file "$0"/new/file "$0"/secret/file"#, home);
    let secret = [home.join("secret")];
    let first = executor(&launchers, &secret);
    make("old");
    assert_eq!(read(&first), "old");
    make("secret");
    assert_eq!(read(&first), "old");

    fs::remove_dir_all(&secret[0]).unwrap();
    fs::rename(home.join("old"), &secret[0]).unwrap();
    make("new");
    assert_eq!(read(&executor(&launchers, &secret)), "new");
}
