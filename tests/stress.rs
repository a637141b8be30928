//! `judge stress`: finding, shrinking and keeping a counterexample, and what it says when there is none.

mod common;

use common::{Desk, Ran, have};

/// A C program that reads `n` and `a[0..n]`, and then does `body`.
fn reading_array(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nint n, a[300000], m;\nint main(void) {{\n\
         if (scanf(\"%d\", &n) != 1) return 1;\n\
         for (int i = 0; i < n; i++) {{ if (scanf(\"%d\", a + i) != 1) return 1; if (a[i] > m) m = a[i]; }}\n{body}\n}}\n"
    )
}

const PRINT: &str = "printf(\"%d\\n\", m);";
const GENERATOR: &str = "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {\n\
    srand(atoi(argv[1]) % (argc > 2 ? atoi(argv[2]) : 1 << 30) + 1); int n = 20 + rand() % 30; printf(\"%d\\n\", n);\n\
    while (n--) printf(\"%d%c\", 100 + rand() % 900, n ? ' ' : '\\n');\n}\n";
const ARRAYS: &str = "--input 'n: 1..50; array(n, 0..999)'";

/// A desk with programs for "print the greatest number"; `wrong.c` fails when that is 990 or more.
fn desk() -> Option<Desk> {
    let desk = have("gcc").then(Desk::new)?;
    desk.write("right.c", reading_array(PRINT))
        .write("twin.c", reading_array("printf(\"%d \\n\", m);"))
        .write("wrong.c", reading_array(&format!("m -= m >= 990; {PRINT}")))
        .write("crash.c", reading_array(&format!("if (m >= 990) abort(); {PRINT}")))
        .write("pairs.c", reading_array("return n < 2 || scanf(\"%d\", a) == 1;"))
        .write("gen.c", GENERATOR);
    Some(desk)
}

#[track_caller]
fn file(desk: &Desk, ran: &Ran, key: &str) -> String {
    desk.read(ran.json()[key].as_str().unwrap_or_else(|| panic!("no {key} in {}", ran.all())))
}

#[test]
fn a_wrong_answer_is_shrunk_shown_and_kept_with_its_original() {
    let Some(desk) = desk() else { return };
    let command = "stress wrong.c --against right.c --gen gen.c --seed 1 --runs 500";
    desk.judge(command).exits(1).says("expected 990, found 989").says("to 2 tokens").says("unvalidated");
    let ran = desk.judge(&format!("{command} --json")).exits(1);
    assert_eq!([file(&desk, &ran, "input"), file(&desk, &ran, "answer")], ["1\n990\n", "990\n"]);
    assert!(file(&desk, &ran, "original").split(' ').count() >= 20);
    assert_eq!((&ran.json()["found"], &ran.json()["validated"]), (&true.into(), &false.into()));
    assert_eq!(desk.path("stress-cases/wrong").read_dir().unwrap().count(), 3, "one finding is saved once");
    desk.judge("test wrong.c --cases stress-cases").exits(1);
}

#[test]
fn every_candidate_passes_the_validator() {
    let Some(desk) = desk() else { return };
    let ran = desk
        .judge("stress wrong.c --against right.c --gen gen.c --validator pairs.c --seed 1 --runs 500 --json")
        .exits(1);
    assert!(["2\n0 990\n", "2\n990 0\n"].contains(&file(&desk, &ran, "input").as_str()), "{}", ran.all());
    assert_eq!(ran.json()["validated"], true);
}

#[test]
fn one_seed_gives_one_counterexample_at_any_number_of_jobs() {
    let Some(desk) = desk() else { return };
    desk.write("sum.c", reading_array(&format!("m += n > 2 && (a[0] + a[1] * a[2]) % 23 == 17; {PRINT}")));
    let hunt = |jobs| {
        let found = desk.judge(&format!(
            "stress sum.c --against right.c --gen gen.c --seed 7 --runs 900 --shrink-time 10m --json -j {jobs}"
        ));
        ["runs", "distinct", "input", "original"].map(|key| found.json()[key].to_string())
    };
    let alone = hunt(1);
    assert_ne!(alone[2], "null");
    assert_eq!(alone, hunt(5));
}

#[test]
fn crashes_and_exceeded_limits_are_found_and_keep_their_kind() {
    let Some(desk) = desk() else { return };
    // Each is also wrong on smaller numbers, which shrinking must not slip into.
    let wrong_below = format!("m += m > 900 && n == 1; {PRINT}");
    desk.write("re.c", reading_array(&format!("if (m == 999) abort(); {wrong_below}")))
        .write("tle.c", reading_array(&format!("for (volatile int spin = m == 999; spin;) {{}} {PRINT}")))
        .write("mle.c", reading_array(&format!("if (m == 999) {{ volatile char *p = malloc(1 << 27); for (int i = 0; i < 1 << 27; i += 4096) p[i] = 1; }} {PRINT}")));
    for (name, limit, verdict) in
        [("re.c", "", "RE"), ("tle.c", "--time-limit 300ms", "TLE"), ("mle.c", "--memory-limit 64MiB", "MLE")]
    {
        let ran = desk.judge(&format!("stress {name} --against right.c --input 'n: 1..3; array(n, 0..9 | 999)' {limit} --seed 1 --runs 500 --shrink-time 5m --json"));
        assert_eq!(ran.json()["verdict"], verdict, "{}", ran.all());
        assert_eq!(file(&desk, &ran, "input"), "1\n999\n");
    }
}

#[test]
fn finding_nothing_is_never_called_correct() {
    let Some(desk) = desk() else { return };
    desk.judge("stress twin.c --against right.c --gen gen.c --runs 20")
        .exits(0)
        .says("no difference in 20 distinct inputs")
        .never_says("correct")
        .never_says("warning");
    desk.judge("stress wrong.c --gen gen.c --runs 20").exits(0).says("only crashes and exceeded limits");
    desk.judge("stress crash.c --gen gen.c --seed 1 --runs 500").exits(1).says("RE");
    desk.judge("stress twin.c --against right.c --gen gen.c --runs 20 --compare exact --shrink-time 1ms")
        .exits(1)
        .says("--shrink-time");
}

#[test]
fn a_generator_that_repeats_itself_or_ignores_its_seed_gets_a_warning() {
    let Some(desk) = desk() else { return };
    let command = "stress twin.c --against right.c --runs 20 --gen";
    desk.judge(&format!("{command} gen.c -- 1")).exits(0).says("ignores its seed").says("in 1 distinct input");
    desk.judge(&format!("{command} gen.c -- 3")).exits(0).says("repeats itself").says("in 3 distinct inputs");
    let clock = "#include <stdio.h>\n#include <time.h>\n\
        int main(void) { struct timespec t; timespec_get(&t, TIME_UTC); printf(\"1\\n%ld\\n\", t.tv_nsec); }\n";
    desk.write("clock.c", clock)
        .judge(&format!("{command} clock.c"))
        .exits(0)
        .says("two different inputs for one seed");
}

#[test]
fn a_fault_of_the_jury_is_no_counterexample() {
    let Some(desk) = desk() else { return };
    for (args, message) in [
        ("--against right.c --gen right.c", "the generator"),
        ("--against crash.c --gen gen.c", "the reference failed with RE"),
        ("--against right.c --gen gen.c --validator crash.c", "refused by crash.c"),
        ("--against right.c --gen gen.c --input 'n: 1..5; array(n, 1..9)'", "is outside 1..5"),
    ] {
        desk.judge(&format!("stress twin.c --seed 1 --runs 500 {args}")).exits(3).says(message);
    }
    assert!(!desk.exists("stress-cases"));
}

#[test]
fn a_brute_force_is_spared_the_inputs_that_are_too_large_for_it() {
    let Some(desk) = desk() else { return };
    desk.write("brute.c", reading_array(&format!("for (volatile int spin = n > 9; spin;) {{}} {PRINT}")));
    desk.judge(&format!("stress right.c --against brute.c {ARRAYS} --time-limit 300ms --seed 1 --runs 64"))
        .exits(0)
        .says("only crashes and limits were checked");
}

#[test]
fn in_a_workspace_the_case_is_held_by_every_later_run() {
    let Some(desk) = desk() else { return };
    let manifest = "reference = 'solutions/right.c'\n[[generate]]\nname = 'a'\nsource = 'gen.c'\nargs = ['1']\n";
    desk.write("problems/top/problem.toml", format!("input = 'n: 1..50; array(n, 0..999)'\n{manifest}"))
        .write("problems/top/gen.c", GENERATOR)
        .write("problems/top/solutions/right.c", desk.read("right.c"))
        .write("problems/top/solutions/wrong.c", desk.read("wrong.c"));
    let ran = desk.judge("stress top --seed 1 --runs 900 --json").exits(1);
    let path = ran.json()["input"].as_str().unwrap().replace('\\', "/");
    assert!(path.starts_with("testdata/top/regression/stress-"), "{path}");
    desk.judge("run top --case regression --json").exits(1).earns("wrong.c", "WA").earns("right.c", "AC");

    desk.write(&path, "1\n5\n").judge("stress top --seed 1 --runs 900").exits(1).says("judge run top");
    assert_eq!(desk.read(&path), "1\n5\n", "an edited case is never overwritten");

    let declared = format!("{}[expect]\n'solutions/wrong.c' = 'WA'\n", desk.read("problems/top/problem.toml"));
    desk.write("problems/top/problem.toml", declared).judge("stress top --runs 9").exits(0).says("declared wrong");
    desk.judge("stress problems/top/solutions/wrong.c --seed 1 --runs 900").exits(1);
    desk.judge("stress tpo").exits(2).says("`top`");
}

#[test]
fn a_checker_decides_what_is_wrong() {
    let Some(desk) = desk() else { return };
    let within_one = "#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) { int o, a;\n\
        return fscanf(fopen(argv[2], \"r\"), \"%d\", &o) + fscanf(fopen(argv[3], \"r\"), \"%d\", &a) != 2 || abs(o - a) > 1; }\n";
    desk.write("near.c", within_one).write("far.c", reading_array("printf(\"%d\\n\", m / 2);"));
    let command = format!("--against right.c {ARRAYS} --checker near.c --protocol testlib --seed 1 --runs 50 --json");
    desk.judge(&format!("stress wrong.c {command}")).exits(0);
    assert_eq!(file(&desk, &desk.judge(&format!("stress far.c {command}")).exits(1), "input"), "1\n3\n");
}

#[test]
fn a_function_needs_only_bounds_and_may_be_in_another_language() {
    if !(have("python3") && have("g++")) {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", "class Solution:\n    def count(self, nums: list[int], k: int) -> int:\n        return sum(x > k for x in nums)\n");
    desk.write("b.cpp", "class Solution { public: int count(vector<int>& nums, int k) { int c = 0; for (int x : nums) c += x >= k; return c; } };\n");
    let ran = desk.judge("stress a.py --against b.cpp --input 'k: 1..9; nums: array(1..9, 1..9)' --seed 1 --runs 200 --shrink-time 5m --json");
    assert_eq!(file(&desk, &ran.exits(1), "input"), "[1]\n1\n");
}

#[test]
fn the_slowest_input_is_kept_and_one_past_the_limit_fails() {
    let Some(desk) = desk() else { return };
    let ran = desk.judge(&format!("stress right.c --slowest {ARRAYS} --runs 5 --json")).exits(0);
    assert!(file(&desk, &ran, "input").starts_with("50\n"));
    desk.judge(&format!("stress right.c --slowest {ARRAYS} --runs 2")).exits(0).says("of the 2 s limit");
    desk.write("slow.c", reading_array("for (volatile int spin = n == 50; spin;) {}"));
    desk.judge(&format!("stress slow.c --slowest {ARRAYS} --runs 5 --time-limit 100ms")).exits(1).says("TLE");
}

#[test]
fn bad_usage_names_the_next_step() {
    let Some(desk) = desk() else { return };
    desk.judge("stress").exits(2).says("--against");
    desk.judge("stress right.c").exits(2).says("--gen FILE");
    desk.judge("stress right.c --gen missing.c").exits(2).says("missing.c");
    desk.write("broken.c", "int main( {").judge("stress broken.c --gen gen.c").exits(2).says("does not compile");
}

/// A Python program that reads `n` and the list `a`, and prints `result`.
fn python(result: &str) -> String {
    format!("n = int(input())\na = list(map(int, input().split()))\nprint({result})\n")
}

/// A workspace with the problem `top`, "print the greatest number", which has a sample and no solution yet.
fn workspace(manifest: &str) -> Option<Desk> {
    let desk = have("python3").then(Desk::new)?;
    desk.write("problems/top/problem.toml", manifest).case("testdata/top/sample/1", "3\n4 9 2\n", "9\n");
    Some(desk)
}

const DESCRIBED: &str = "input = 'n: 1..50; array(n, -99..99)'\n";

#[test]
fn the_pages_code_is_trusted_if_it_builds_and_passes_the_samples() {
    let Some(desk) = workspace(DESCRIBED) else { return };
    desk.write("problems/top/solutions/main.py", python("max(a + [0])"))
        .write("problems/top/from-page/1.py", python("max(a)"))
        .write("problems/top/from-page/2.py", python("min(a)"))
        .write("problems/top/from-page/3.py", "for each x in a:\n");
    let ran = desk.judge("stress --seed 1 --runs 200 --json").exits(1).says("`top`, the workspace's only problem");
    let ran = ran.says("from-page/2.py is left out, since it gets WA on sample/1").says("from-page/3.py is left out");
    assert_eq!([file(&desk, &ran, "input"), file(&desk, &ran, "answer")], ["1\n-1\n", "-1\n"]);
    assert_eq!([&ran.json()["reference"], &ran.json()["basis"]], ["from-page/1.py", "description"]);
}

#[test]
fn an_answer_that_the_pages_programs_dispute_convicts_nobody() {
    let Some(desk) = workspace(DESCRIBED) else { return };
    desk.write("problems/top/solutions/main.py", python("max(a)"))
        .write("problems/top/from-page/1.py", python("max(a)"))
        .write("problems/top/from-page/2.py", python("max(a + [0])"));
    desk.judge("stress top --seed 1 --runs 60").exits(0).says("the page's programs disagree");
}

#[test]
fn two_programs_that_differ_are_not_blamed_and_no_answer_is_saved() {
    let Some(desk) = workspace(DESCRIBED) else { return };
    desk.write("problems/top/solutions/first.py", python("max(a + [0])"))
        .write("problems/top/solutions/other.py", python("max(a)"));
    let command = "stress top --seed 1 --runs 200";
    desk.judge(command)
        .exits(1)
        .says("differ on run")
        .says("Neither is trusted")
        .never_says("expected")
        .never_says("WA");
    let ran = desk.judge(&format!("{command} --json")).exits(1);
    assert_eq!(file(&desk, &ran, "input"), "1\n-1\n");
    assert!(ran.json()["answer"].is_null() && ran.json()["difference"].is_object() && ran.json()["verdict"] == "RAN");
    desk.judge("run top").exits(0);
    desk.write("problems/top/solutions/main.py", python("max(a + [0])"));
    let submit = "submit problems/top/solutions/other.py --site luogu --problem P1 --dry-run";
    desk.judge(submit).exits(0).says("Neither is trusted").says("dry run");
    let ran = desk.judge(&format!("{command} --json")).exits(1);
    assert_eq!([&ran.json()["reference"], &ran.json()["verdict"]], ["solutions/main.py", "WA"]);
}

#[test]
fn an_untouched_template_is_no_solution_and_the_problem_last_changed_is_meant() {
    let Some(desk) = workspace(DESCRIBED) else { return };
    desk.judge("new zoo --lang python").exits(0);
    desk.write("problems/top/solutions/main.py", desk.read("problems/zoo/solutions/main.py"));
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(5);
    std::fs::File::options()
        .append(true)
        .open(desk.path("problems/top/problem.toml"))
        .unwrap()
        .set_modified(later)
        .unwrap();
    desk.judge("stress --runs 9").exits(2).says("`top`, the problem that was changed last").says("untouched template");
    desk.judge("stress zoo --runs 9 --input '1..9, 1..9'").exits(0).says("solutions/main.py: no crash");

    desk.write("problems/top/from-page/1.py", python("max(a)"));
    desk.judge("stress top --seed 1 --runs 9").exits(0).says("from-page/1.py: no crash").says("page's own code");
    desk.write("problems/top/from-page/2.py", python("max(a + [0])"));
    desk.judge("stress top --seed 1 --runs 200").exits(1).says("from-page/2.py and from-page/1.py differ");
}

#[test]
fn a_slow_brute_force_does_not_end_the_search() {
    // On a draft's inputs `main` is not trusted, so the two are compared with each other.
    let draft =
        "# Drafted from the statement. Once you have checked it, delete this line.\nn: 1..50; array(n, -99..99)";
    let Some(desk) = workspace(&format!("input = '''{draft}'''\ntime_limit = '500ms'\n")) else { return };
    desk.write("problems/top/solutions/main.py", python("max(a) - (n == 7)"))
        .write("problems/top/solutions/brute.py", python("max(a)") + "while n == 2 or n > 9: pass\n");
    let ran = desk.judge("stress top --seed 1 --runs 300 --json").exits(1);
    assert!(file(&desk, &ran, "input").starts_with("7\n") && ran.json()["difference"].is_object(), "{}", ran.all());
    desk.write("problems/top/solutions/main.py", python("max(a)"));
    desk.judge("stress top --seed 1 --runs 70").exits(0).says("brute.py exceeds a limit");
}

#[test]
fn steering_reaches_what_chance_would_not_and_is_the_same_at_any_number_of_jobs() {
    let Some(desk) = have("python3").then(Desk::new) else { return };
    let steps =
        "s = input()\nif s[0] == 'q':\n if s[1] == 'k':\n  if s[2] == 'v':\n   if s[3] == 'e':\n    raise KeyError\n";
    desk.write("deep.py", steps);
    let hunt = |jobs| {
        let input = "--input 'string(4, \"a-z\")' --seed 1 --runs 30000 --json";
        let found = desk.judge(&format!("stress deep.py {input} -j {jobs}")).exits(1);
        assert_eq!(file(&desk, &found, "input"), "qkve\n");
        ["runs", "distinct", "origin"].map(|key| found.json()[key].to_string())
    };
    if cfg!(target_os = "linux") {
        assert_eq!(hunt(1), hunt(5));
    }
}

#[test]
fn the_spread_of_the_answers_is_shown() {
    let Some(desk) = desk() else { return };
    desk.write("dull.c", reading_array("puts(\"-1\");"));
    desk.judge(&format!("stress dull.c {ARRAYS} --seed 1 --runs 20")).exits(0).says("always `-1`");
    let ran = desk.judge("stress right.c --input '1; 1..3' --seed 1 --runs 100 --json").exits(0);
    assert_eq!([&ran.json()["answers"]["distinct"], &ran.json()["answers"]["total"]], [3, 3]);
}

#[test]
fn overflow_is_found_with_no_second_solution() {
    let Some(desk) = desk().filter(|_| have("rustc") && cfg!(target_os = "linux")) else { return };
    desk.write("sum.c", reading_array("m = 0; while (n--) m += a[n]; printf(\"%d\\n\", m);")).write(
        "sum.rs",
        "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
         let mut sum = 0i32; for word in text.split_whitespace().skip(1) { sum += word.parse::<i32>().unwrap(); }\n\
         println!(\"{sum}\"); }\n",
    );
    for name in ["sum.c", "sum.rs"] {
        let ran = desk.judge(&format!("stress {name} --input 'n: 1..3; array(n, 1e9)' --seed 1 --runs 40 --json"));
        let ran = ran.exits(1).says("overflow");
        assert!(ran.json()["sanitized"] == true && file(&desk, &ran, "input").starts_with("3\n"));
    }
}

#[test]
fn the_worst_case_of_quicksort_is_tried() {
    let Some(desk) = desk() else { return };
    let sort = "long steps; void sort(int *v, int l, int r) { int i = l, j = r, p = v[(l + r) / 2];\n\
        while (i <= j) { while (v[i] < p) i++, steps++; while (v[j] > p) j--, steps++;\n\
        if (i <= j) { int t = v[i]; v[i++] = v[j]; v[j--] = t; } } if (l < j) sort(v, l, j); if (i < r) sort(v, i, r); }\n";
    desk.write("quick.c", sort.to_owned() + &reading_array("sort(a, 0, n - 1); return steps > 1000000;"));
    desk.judge("stress quick.c --input 'n: 1..4000; array(n, 1..1e9)' --seed 1 --runs 500 --shrink-time 1ms")
        .exits(1)
        .says("quicksort on the middle item");
}

#[test]
fn keys_that_collide_in_a_hash_table_are_tried() {
    let Some(desk) = have("g++").then(Desk::new) else { return };
    desk.write(
        "count.cpp",
        "#include <cstdio>\n#include <unordered_set>\nint main() { int n, x; scanf(\"%d\", &n); std::unordered_set<int> seen;\n\
         while (n--) { scanf(\"%d\", &x); seen.insert(x); }\nreturn seen.bucket_size(seen.bucket(x)) > 500; }\n",
    );
    if cfg!(target_os = "linux") {
        desk.judge("stress count.cpp --input 'n: 1..4000; array(n, 1..1e9)' --seed 1 --runs 500 --shrink-time 1ms")
            .exits(1)
            .says("unordered_map");
    }
}

#[test]
fn a_counterexample_from_a_written_description_stops_a_submission() {
    let Some(desk) = workspace(DESCRIBED) else { return };
    desk.write("problems/top/solutions/main.py", python("9")).write("problems/top/from-page/1.py", python("max(a)"));
    let submit = "submit top --site luogu --problem P1 --dry-run";
    desk.judge(&format!("{submit} --no-stress")).exits(0).says("dry run");
    desk.judge(submit).exits(1).says("fails against from-page/1.py").says("not submitted").never_says("dry run");
}

#[test]
fn compiled_programs_are_steered_by_the_code_that_they_reach() {
    let Some(desk) = (cfg!(target_os = "linux") && have("gcc") && have("rustc")).then(Desk::new) else { return };
    // One input in a hundred thousand gets this far by chance.
    let nested =
        |step: &dyn Fn(usize) -> String, end: &str| (0..5).map(step).collect::<String>() + end + &"}".repeat(5);
    let in_c = nested(&|at| format!("if (a[{at}] == {}) {{ m++; ", (at * 7 + 3) % 10), "abort();");
    let in_rust = nested(&|at| format!("if black_box(a[{at}]) == \"{}\" {{ ", (at * 7 + 3) % 10), "panic!()");
    desk.write("deep.c", reading_array(&in_c).replace("int n,", "volatile int n,").replace("a + i", "(int *)a + i")).write(
        "deep.rs",
        format!(
            "use std::hint::black_box;\nfn main() {{ let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
             let a: Vec<&str> = text.split_whitespace().skip(1).collect(); {in_rust} }}\n"
        ),
    );
    for name in ["deep.c", "deep.rs"] {
        let ran = desk.judge(&format!("stress {name} --input '5; array(5, 0..9)' --seed 1 --runs 12000 --json"));
        assert_eq!(file(&desk, &ran.exits(1), "input"), "5\n3 0 7 4 1\n");
    }
}

const POST: &str = "# Greatest\n\nPrint the greatest of n integers.\n\n## Input\n\nThe first line contains an integer \
    n (1 ≤ n ≤ 100). The second line contains n integers a_i (-1000 ≤ a_i ≤ 1000).\n\n## Output\n\nOne integer.\n\n\
    ## Sample Input\n\n```\n3\n4 9 2\n```\n\n## Sample Output\n\n```\n9\n```\n\n## Solution\n\n```python\n\
    n = int(input())\na = list(map(int, input().split()))\nprint(max(a))\n```\n";

#[test]
fn a_post_leads_to_a_counterexample_that_is_not_called_valid_and_fails_no_later_run() {
    let Some(desk) = have("python3").then(Desk::new) else { return };
    desk.judge("init --lang python").exits(0);
    desk.write("post.md", POST).judge("import post.md --id top").exits(0);
    desk.judge("stress --seed 1 --runs 20").exits(0).says("drafted from the statement").says("page's own code");

    desk.write("problems/top/solutions/main.py", python("max(a + [0])"));
    let command = "stress --seed 1 --runs 300";
    let ran = desk.judge(&format!("{command} --json")).exits(1);
    assert_eq!([file(&desk, &ran, "input"), file(&desk, &ran, "answer")], ["1\n-1\n", "-1\n"]);
    assert!(ran.json()["basis"] == "statement" && ran.json()["validated"] == false);
    desk.judge("run top").exits(0);
    desk.judge("submit top --site luogu --problem P1 --dry-run").exits(0).says("does not stop").says("dry run");

    let shown = desk.judge(command).exits(1).says("unvalidated").stdout;
    desk.judge(shown.lines().find_map(|line| line.strip_prefix("  judge ")).unwrap()).exits(0);
    desk.judge("run top").exits(1);
}

#[test]
fn a_drafted_input_that_the_trusted_program_cannot_take_is_skipped() {
    let Some(desk) = have("python3").then(Desk::new) else { return };
    // The unstated rule is that the sum is not a multiple of 4.
    desk.case("test/1", "3\n4 9 2\n", "9\n")
        .case("test/2", "2\n1 8\n", "8\n")
        .write("a.py", python("max(a) if sum(a) % 4 else -1"))
        .write("brute.py", python("max(a)") + "while sum(a) % 8 == 0: pass\nassert sum(a) % 4\n");
    let ran = desk.judge("stress a.py --against brute.py --seed 1 --runs 60 --json").exits(0).says("probably invalid");
    assert!(ran.json()["basis"] == "samples" && ran.json()["skipped"].as_u64() > Some(0));
    assert!(ran.json()["distinct"].as_u64() > Some(10));
}

#[test]
fn a_sites_empty_starting_code_is_no_solution() {
    let Some(desk) = have("python3").then(Desk::new) else { return };
    let head = "class Solution:\n    def top(self, a: list[int]) -> int:\n";
    desk.write("problems/top/problem.toml", "function = 'top(a: int[]) -> int'\n")
        .case("testdata/top/sample/1", "[4,9,2]\n", "9\n")
        .write("problems/top/solutions/main.py", format!("{head}        \n"))
        .write(
            "problems/top/solutions/main.cpp",
            "class Solution {\npublic:\n    int top(vector<int>& a) {\n\n    }\n};\n",
        )
        .write("problems/top/solutions/main.rs", "impl Solution {\n    pub fn top(a: Vec<i32>) -> i32 {\n\n    }\n}\n")
        .write("problems/top/from-page/code1.py", format!("{head}        return max(a)\n"));
    let ran = desk.judge("stress --seed 1 --runs 9 --json").exits(0);
    assert_eq!(ran.json()["solutions"], serde_json::json!(["from-page/code1.py"]));
}
