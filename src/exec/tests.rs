use std::time::Duration;

use super::*;
use crate::model::{Bytes, Ending};

const CAPS: Caps = Caps {
    cpu: Duration::from_secs(10),
    wall: Duration::from_secs(20),
    memory: Bytes::mib(256),
    output: Bytes::mib(1),
};

#[test]
fn a_unit_test_can_run_a_real_program() {
    let scratch = tempfile::tempdir().unwrap();
    let settings = Settings { sandbox: true, secret: Vec::new() };
    let executor = Executor::new(Arc::new(Launchers::new(scratch.path())), settings, Cancel::default());
    let shell = Program { command: ["/bin/sh", "-c", "cat; exit 3"].map(Into::into).into(), ..Program::default() };
    let launch = Launch { stdin: Stdin::Bytes(b"hello"), ..Launch::new(&shell, Role::Solution, CAPS) };
    let mut stdout = Vec::new();
    let execution = executor.slot().unwrap().run(&launch, &mut stdout).unwrap();
    assert_eq!((execution.ending, &stdout[..]), (Ending::Exited(3), &b"hello"[..]));
}
