//! Interactors: who failed first, hangs, transcripts, and playing by hand.

mod common;

use common::{Desk, have};

/// Both sides are this program. The interactor's script is the case's first word, and it passes on the second
/// as the solution's. Letters: say `y`es or `n`o; `r`ead a line, where `R` rejects anything but yes and `E` crashes
/// at the end of input; `p`ause; `h`ang; `c`rash; `a`ccept; `q`uit; `l`oop; `s`hut stdout; `w`ait for the end of input.
const ACTOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char **argv) {
    char own[64], other[64], line[64];
    if (argc > 1) {
        if (fscanf(fopen(argv[1], "r"), "%60s %60s", own, other) != 2) return 1;
        puts(other);
    } else if (!fgets(own, 64, stdin)) return 1;
    for (char *step = own; *step; step++) {
        fflush(stdout);
        switch (*step) {
        case 'y': puts("yes"); break;
        case 'n': puts("no"); break;
        case 'r': if (!fgets(line, 64, stdin)) return 9; break;
        case 'R': if (!fgets(line, 64, stdin) || *line != 'y') return 43; break;
        case 'E': if (!fgets(line, 64, stdin)) abort(); break;
        case 'p': usleep(20000); break;
        case 'h': sleep(300); break;
        case 'c': abort();
        case 'a': return 42;
        case 'q': return 0;
        case 'l': step = own; break;
        case 's': close(1); break;
        case 'w': while (fgets(line, 64, stdin)); break;
        }
    }
}
"#;

fn desk_for(time_limit: &str, scripts: &[&str]) -> Desk {
    let desk = Desk::new();
    let manifest =
        format!("time_limit = \"{time_limit}\"\ninteractor = {{ source = \"actor.c\", protocol = \"kattis\" }}\n");
    desk.write("problems/p/problem.toml", manifest);
    desk.write("problems/p/actor.c", ACTOR).write("problems/p/solutions/actor.c", ACTOR);
    for (number, script) in scripts.iter().enumerate() {
        desk.write(&format!("testdata/p/sample/{number}.in"), format!("{script}\n"));
    }
    desk
}

fn assert_verdicts(time_limit: &str, table: &[(&str, &str)]) {
    let (scripts, expected): (Vec<&str>, Vec<&str>) = table.iter().copied().unzip();
    let verdicts = desk_for(time_limit, &scripts).judge("run p --json -j 8").each_case("", "verdict");
    for ((script, expected), found) in scripts.iter().zip(expected).zip(&verdicts) {
        assert_eq!(found, expected, "{script}");
    }
    assert_eq!(verdicts.len(), table.len());
}

#[test]
fn the_first_side_to_fail_decides_however_the_runs_are_scheduled() {
    let table = [
        ("Ra yq", "AC"),
        // The interactor rejects, and the solution crashes on the end of its input.
        ("Ra nE", "WA"),
        // The solution is wrong, and crashes before the interactor has read that.
        ("Ra nc", "WA"),
        // The solution crashes, and the interactor rejects the silence or crashes on it.
        ("Ra c", "RE"),
        ("Ea c", "RE"),
        ("Ra yc", "RE"),
        ("Rc yE", "JE"),
    ];
    if have("gcc") {
        assert_verdicts("10s", &table.repeat(15));
    }
}

#[test]
fn writing_to_a_side_that_has_left_is_no_crash() {
    if have("gcc") {
        assert_verdicts("10s", &[("ppypypyRa q", "WA"), ("Ra yppypyq", "AC")]);
    }
}

#[test]
fn a_side_that_closes_its_output_and_lives_on_ends_the_others_input() {
    if have("gcc") {
        assert_verdicts("10s", &[("ysRa wyq", "AC"), ("ysRa wnq", "WA"), ("Rwya ysrq", "AC"), ("ysRa wc", "RE")]);
    }
}

#[test]
fn a_rejected_solution_is_stopped_and_its_result_is_kept() {
    if have("gcc") {
        // Were it left to run, it would outlast its sleep and then crash.
        let desk = desk_for("1000s", &["Ra nhc"]);
        let ran = desk.judge("run p --json").exits(1).earns("", "WA");
        assert!(ran.solution("")["cases"][0]["wall_ms"].as_f64().unwrap() < 300_000.0);
        assert_eq!(desk.judge("run p --json").each_case("", "cached"), ["true"]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn many_exchanges_pass_on_a_busy_core() {
    use std::process::Command;
    if !have("gcc") || !have("taskset") {
        return;
    }
    let side = |body: &str| {
        format!("#include <stdio.h>\nint main(void) {{ int x; for (int i = 0; i < 3000; i++) {{ {body} }}")
    };
    let (say, hear) = ("printf(\"%d\\n\", i); fflush(stdout);", "if (scanf(\"%d\", &x) != 1 || x != i) return 43;");
    let desk = desk_for("200ms", &["unused"]);
    // At the lowest priority, an interactor waits long for its turn, and the solution is idle meanwhile.
    let work = "int nice(int); if (!i) nice(19); for (volatile int k = 0; k < 30000; k++);";
    desk.write("problems/p/actor.c", side(&format!("{work} {say} {hear}")) + " return 42; }");
    desk.write("problems/p/solutions/actor.c", side(&format!("{hear} {say}")) + " return 0; }");
    desk.judge("run p").exits(0);

    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split_once("Cpus_allowed_list:").unwrap().1.trim_start();
    let core = allowed.split(|c: char| !c.is_ascii_digit()).next().unwrap();
    let on_core = || {
        let mut command = Command::new("taskset");
        command.args(["-c", core]);
        command
    };
    let mut busy = on_core().args(["timeout", "60", "sh", "-c", "while :; do :; done"]).spawn().unwrap();
    let judge = desk.command(&["run", "p", "--json", "--fresh"]);
    let mut pinned = on_core();
    pinned.arg(judge.get_program()).args(judge.get_args()).current_dir(&desk.root);
    let output = pinned.envs(judge.get_envs().filter_map(|(name, value)| Some((name, value?)))).output();
    // `timeout` passes this signal on.
    Command::new("kill").arg(busy.id().to_string()).status().unwrap();
    busy.wait().unwrap();
    common::Ran::from(output.unwrap()).earns("", "AC");
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_interaction_moves_to_plain_pipes_and_keeps_its_verdict() {
    // The sides are joined directly when the interactor's stdout is the solution's stdin.
    const START: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <sys/stat.h>\n#include <fcntl.h>\n\
        long inode(int fd) { struct stat file; fstat(fd, &file); return file.st_ino; }\nint main(void) { long x;\n";
    const INTERACTOR: &str = r#"printf("%ld\n", inode(1));
        for (long i = 0; i < 20000; i++) { fflush(stdout); if (scanf("%ld", &x) != 1 || x != i) return 43; puts("0"); }
        fcntl(0, F_SETFL, O_NONBLOCK);
        return 42; }"#;
    const SOLUTION: &str = r#"scanf("%ld", &x); int is_direct = x == inode(0);
        for (long i = 0; i < 20000; i++) { if (i == 19000) { LATE; } printf("%ld\n", i); fflush(stdout); scanf("%ld", &x); }
        for (long i = 0; i < EXTRA << 20; i++) putchar('.');
        return 0; }"#;
    if !have("gcc") {
        return;
    }
    let table = [
        ("right.c", r#"fputs(is_direct ? "direct" : "relayed", stderr)"#, "0", "AC"),
        ("wrong.c", r#"puts("-1"); return 0"#, "0", "WA"),
        ("crashes.c", "abort()", "0", "RE"),
        ("unlucky.c", "if (is_direct) i = -1", "0", "WA"),
        ("rambles.c", "", "2", "AC"),
        ("floods.c", "", "5", "OLE"),
    ];
    let desk = Desk::new();
    let interactor = "interactor = { source = 'actor.c', protocol = 'kattis' }";
    desk.write("problems/p/problem.toml", format!("time_limit = '20s'\noutput_limit = '4MiB'\n{interactor}\n"));
    desk.write("problems/p/actor.c", [START, INTERACTOR].concat()).write("testdata/p/sample/1.in", "unused\n");
    for (name, late, extra, _) in table {
        let code = [START, SOLUTION].concat().replace("LATE", late).replace("EXTRA", extra);
        desk.write(&format!("problems/p/solutions/{name}"), code);
    }
    let ran = table.iter().fold(desk.judge("run p --json"), |ran, (name, .., verdict)| ran.earns(name, verdict));
    let detail = |name: &str, key: &str| ran.solution(name)["cases"][0]["detail"][key].to_string();
    assert_eq!(detail("right.c", "stderr"), r#""direct""#);
    assert!(detail("wrong.c", "transcript").contains(r">18999\n<0\n>-1\n"));
}

#[test]
fn an_interactor_that_exits_oddly_is_a_jury_error() {
    if have("gcc") {
        assert_verdicts("10s", &[("Rq yq", "JE"), ("Ea q", "JE")]);
    }
}

#[test]
fn endless_questions_are_too_slow_and_a_hung_interactor_is_a_jury_error() {
    if have("gcc") {
        assert_verdicts("200ms", &[("pRpyl pyrl", "TLE"), ("pRpyl yyl", "TLE"), ("Rh yr", "JE"), ("Rh yq", "JE")]);
    }
}

#[test]
fn two_waiting_sides_show_the_transcript_and_a_hint_to_flush() {
    if have("gcc") {
        let ran = desk_for("200ms", &["RyRa yrr"]).judge("run p --json").exits(1).earns("", "TLE");
        let detail = &ran.solution("")["cases"][0]["detail"];
        assert_eq!(detail["transcript"], "<yrr\n>yes\n<yes\n");
        assert!(detail["hints"].to_string().contains("flush"), "{detail}");
    }
}

/// Hands the solution's line to the checker.
fn relay() -> Desk {
    let desk = Desk::new();
    let manifest = "checker = \"ncmp\"\ninteractor = { source = \"relay.py\", protocol = \"testlib\" }\n";
    let relay = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nopen(sys.argv[2], 'w').write(sys.stdin.readline())\n";
    desk.write("problems/p/problem.toml", manifest).write("problems/p/relay.py", relay);
    desk.write("problems/p/solutions/double.py", "print(2 * int(input()))\n");
    desk.case("testdata/p/sample/1", "2\n", "4\n").case("testdata/p/sample/2", "3\n", "9\n");
    desk
}

#[test]
fn a_checker_judges_what_a_testlib_interactor_wrote() {
    if have("python3") {
        assert_eq!(relay().judge("run p --json").exits(1).each_case("", "verdict"), ["AC", "WA"]);
    }
}

#[test]
fn the_user_can_play_the_solutions_side() {
    if !have("python3") {
        return;
    }
    let desk = relay();
    assert_eq!(desk.feed("play p", "4\n").exits(0).stdout.replace('\r', ""), "2\nAC\n");
    desk.feed("play p --case sample/2", "6\n").exits(1).says("WA  token 1: expected `9`, found `6`");
    desk.feed("play p", "").exits(1).says("WA");
    desk.judge("play p --case sample/3").exits(2).says("no case matches");
    desk.write("problems/p/problem.toml", "");
    desk.judge("play p").exits(2).says("not interactive");
}
