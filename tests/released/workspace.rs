//! The stored manifests, locks, logins, records and shards open, and mean what they meant.

use std::fs;

use serde_json::{Value, json};

use crate::fixture::{self, STORED_URL};

/// Fields that depend on the machine or the cache, or that are prose.
const UNSTABLE: [&str; 9] =
    ["cpu_ms", "wall_ms", "memory_kib", "cached", "rerun", "message", "detail", "compile_error", "plan"];

/// `actual` must hold all of `released`, and may have more fields.
#[track_caller]
fn assert_holds(actual: &Value, released: &Value, ignored: &[&str], path: &str) {
    match (actual, released) {
        (Value::Object(_), Value::Object(members)) => {
            for (name, member) in members.iter().filter(|(name, _)| !ignored.contains(&name.as_str())) {
                assert_holds(&actual[name], member, ignored, &format!("{path}.{name}"));
            }
        }
        (Value::Array(found), Value::Array(items)) if found.len() == items.len() => {
            for (index, item) in items.iter().enumerate() {
                assert_holds(&found[index], item, ignored, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(actual, released, "at {path}"),
    }
}

#[test]
fn list_shows_the_problems_and_their_last_submissions() {
    let listed = fixture::open().judge("list --json").exits(0).json();
    assert_holds(&listed, &fixture::read_json("list.json"), &[], "");
}

#[test]
fn generated_cases_match_the_locks() {
    let desk = fixture::open();
    desk.judge("gen all --check").exits(0);
}

#[test]
fn a_run_earns_the_released_verdicts_and_scores() {
    let report = fixture::open().judge("run all --json").exits(0).json();
    assert_holds(&report, &fixture::read_json("merged.json"), &UNSTABLE, "");
}

#[test]
fn a_shard_takes_the_same_part_of_the_work() {
    let report = fixture::open().judge("run all --shard 2/2 --json").exits(0).json();
    assert_holds(&report, &fixture::read_json("workspace/shard-2.json"), &UNSTABLE, "");
}

#[test]
fn the_stored_shards_merge() {
    let report = fixture::open().judge("report shard-2.json shard-1.json --json").exits(0).json();
    assert_holds(&report, &fixture::read_json("merged.json"), &[], "");
}

#[test]
fn a_stored_shard_merges_with_a_new_one() {
    let desk = fixture::open();
    desk.write("new.json", &desk.judge("run all --shard 2/2 --json").exits(0).stdout);
    let report = desk.judge("report shard-1.json new.json --json").exits(0).json();
    assert_holds(&report, &fixture::read_json("merged.json"), &UNSTABLE, "");
}

#[test]
fn doctor_shows_the_logins() {
    let desk = fixture::open();
    let login = |name, path| json!({ "name": name, "ok": true, "detail": format!("ada at {STORED_URL}{path}") });
    let released = json!([login("school", "/dj/"), login("practice", "/"), login("club", "/club/")]);
    assert_holds(&fixture::doctor(&desk, &desk.root)["logins"], &released, &[], "");
}

#[test]
fn forgetting_one_login_keeps_the_others_whole() {
    let desk = fixture::open();
    desk.judge("login school --forget").exits(0);
    let mut released = fixture::read_json("config/logins.json");
    released["logins"].as_array_mut().unwrap().remove(0);
    let stored = serde_json::from_slice(&fs::read(desk.config.join("logins.json")).unwrap()).unwrap();
    assert_holds(&stored, &released, &[], "");
}

#[test]
fn a_submission_uses_the_stored_login_and_follows_the_stored_record() {
    let (server, desk) = fixture::open_online();
    desk.judge("submit sum --yes").exits(0).says("this same source was sent before: AC on school");
    assert_eq!(server.only("POST /dj/api/contests/demo/submissions").field("language"), "11");
    assert_eq!(desk.read(".submissions/sum/2.c"), desk.read(".submissions/sum/1.c"));
}
