//! Subtasks: points, dependencies, the table, and declarations about them.

mod common;

use common::{CAT_C, Desk, have};
use serde_json::json;

const SUBTASKS: &str = r#"
[[subtask]]
name = "easy"
points = 20
cases = ["secret/easy-*"]

[[subtask]]
name = "shared"
points = 30
cases = ["secret/easy-*", "secret/odd"]
score = "sum"

[[subtask]]
name = "late"
points = 50
cases = ["secret/late"]
needs = ["shared"]
"#;

/// The solution is wrong on `secret/odd` alone.
fn problem(expect: &str) -> Desk {
    let desk = Desk::new();
    desk.write("problems/p/problem.toml", format!("{SUBTASKS}\n[expect]\n\"solutions/cat.c\" = {expect}\n"));
    desk.write("problems/p/solutions/cat.c", CAT_C);
    for (name, answer) in [("easy-1", "1\n"), ("easy-2", "1\n"), ("late", "1\n"), ("odd", "2\n")] {
        desk.case(&format!("testdata/p/secret/{name}"), "1\n", answer);
    }
    desk
}

#[test]
fn subtasks_score_by_min_or_sum_and_wait_for_those_they_need() {
    if !have("gcc") {
        return;
    }
    let desk = problem("\"WA\"");
    let solution = desk.judge("run p --json").exits(0).solution("");
    assert_eq!((&solution["score"], &solution["max_score"]), (&json!(40.0), &json!(100.0)));
    let groups = json!([
        {"name": "easy", "verdict": "AC", "score": 20.0, "max_score": 20.0},
        {"name": "shared", "verdict": "WA", "score": 20.0, "max_score": 30.0},
        {"name": "late", "verdict": "SKIP", "score": 0.0, "max_score": 50.0},
    ]);
    assert_eq!(solution["groups"], groups);
    desk.judge("run p").says("shared (30)").says("WA 20").says("40/100");
}

#[test]
fn a_declaration_can_speak_of_a_score_or_a_group() {
    if !have("gcc") {
        return;
    }
    problem(r#"{ verdict = "WA", score = [30, 40], groups = { easy = "AC", shared = 20 } }"#).judge("run p").exits(0);
    problem("{ score = 50 }").judge("run p").exits(1).says("expected a score of 50, got 40");
    problem(r#"{ groups = { easy = "WA" } }"#).judge("run p").exits(1).says("expected WA in easy, got AC");
    problem(r#"{ score = 50, groups = { shared = "WA" } }"#).judge("run p --case secret/late").exits(0);
}

#[test]
fn a_mistake_in_a_subtask_or_a_declaration_is_named() {
    problem(r#"{ groups = { eazy = "WA" } }"#).judge("run p").exits(2).says("did you mean `easy`?");
    problem("{ score = [40, 30] }").judge("run p").exits(2).says("this is not a score");
    problem("{ score = [0, inf] }").judge("run p").exits(2).says("this is not a score");
    problem("{}").judge("run p").exits(2).says("declares nothing");
    let desk = problem("\"WA\"");
    for (right, wrong, message) in [
        ("needs = [\"shared\"]", "needs = [\"late\"]", "no subtask above this one"),
        ("\"secret/late\"", "\"secret/lat\"", "no case matches"),
        ("points = 50", "points = -5", "out of range"),
        ("name = \"late\"", "name = \"easy\"", "a name of its own"),
    ] {
        desk.write("problems/p/problem.toml", SUBTASKS.replace(right, wrong));
        desk.judge("run p").exits(2).says(message).says("problem.toml:");
    }
}
