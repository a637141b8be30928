//! The checkers of school judges, which give a score out of 100.

mod common;

use common::{Desk, PERCENT_CHECKERS, SUM_PY, have};

#[test]
fn each_gives_the_same_verdicts_here_and_in_an_export() {
    if !have("python3") {
        return;
    }
    for (protocol, checker) in PERCENT_CHECKERS {
        let desk = Desk::new();
        desk.write("problems/p/problem.toml", format!("checker = {{ source = 'chk.py', protocol = '{protocol}' }}"));
        desk.write("problems/p/chk.py", checker).case("testdata/p/sample/1", "1 2\n", "3\n");
        desk.write("problems/p/solutions/right.py", SUM_PY);
        desk.write("problems/p/solutions/wrong.py", "# expect: WA\nprint(4)");
        desk.judge("run p --json").earns("right.py", "AC").earns("wrong.py", "WA");
        desk.judge("export p -o out.zip").exits(0);
        desk.judge("run out.zip --json").earns("right.py", "AC").earns("wrong.py", "WA");
    }
}
