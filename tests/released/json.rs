//! Every released JSON field is still printed, with the same type.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::fixture;

/// Adds a line such as `.problems[].id string` for `value` and for everything in it.
fn collect_fields(path: &str, value: &Value, fields: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(items) => {
            for item in items {
                collect_fields(&format!("{path}[]"), item, fields);
            }
            "array"
        }
        Value::Object(members) => {
            for (name, member) in members {
                collect_fields(&format!("{path}.{name}"), member, fields);
            }
            "object"
        }
    };
    fields.insert(format!("{path} {kind}"));
}

/// Between them, the documents must hold each field that `fields/COMMAND.txt` lists.
#[track_caller]
fn assert_fields(command: &str, documents: &[Value]) {
    let mut fields = BTreeSet::new();
    for document in documents {
        assert_eq!(document["version"], 1);
        collect_fields("", document, &mut fields);
    }
    let released = fixture::read(&format!("fields/{command}.txt"));
    let missing: Vec<&str> = released.lines().filter(|field| !fields.contains(*field)).collect();
    assert!(missing.is_empty(), "`{command} --json` lacks:\n{}", missing.join("\n"));
}

#[test]
fn run() {
    let desk = fixture::open();
    let whole = desk.judge("run sum halve double relay --json").exits(0).json();
    let shard = desk.judge("run sum --case 'generated/*' --shard 1/2 --json").exits(0).json();
    desk.write("problems/sum/gen.py", "raise SystemExit('out of order')\n");
    desk.write("problems/halve/solutions/notes.unknown", "");
    desk.write("problems/empty/solutions/main.py", "");
    let failed = desk.judge("run sum halve empty --json").exits(3).json();
    assert_fields("run", &[whole, shard, failed]);
}

#[test]
fn test() {
    let desk = fixture::open();
    // A long output is kept in a file, and a no-break space in the input earns a hint.
    desk.write("loose/long.py", "print('1 2 3\\n' + '4' * 99)\n");
    desk.case("loose/cases/short", "\u{a0}\n", "1 0 3\n").case("loose/cases/long", "\n", "1 2 3\n4\n5\n");
    desk.case("loose/cases/case", "\n", format!("1 2 3 {}\n", "4".repeat(99)));
    assert_fields("test", &[desk.judge("test loose/long.py --cases loose/cases --json").exits(1).json()]);
}

/// `rare.json` holds the fields that only a foreign package, an interruption or a close timing gives.
#[test]
fn report() {
    let desk = fixture::open();
    let merged = desk.judge("report shard-1.json shard-2.json --json").exits(0).json();
    let rare = desk.judge("report rare.json --json").exits(130).json();
    assert_fields("report", &[merged, rare]);
}

#[test]
fn verify() {
    let desk = fixture::open();
    desk.write("problems/slow/problem.toml", "time_limit = '300ms'\n[expect]\n'solutions/spin.c' = 'TLE'\n");
    desk.write("problems/slow/solutions/main.c", "int main(void) {}\n");
    desk.write("problems/slow/solutions/spin.c", "int main(void) { for (;;); }\n");
    desk.case("testdata/slow/sample/1", "1\n", "");
    desk.write("testdata/halve/invalid/valid.in", "4\n");
    let audited = desk.judge("verify slow halve --json").exits(1).json();
    assert_fields("verify", &[audited]);
}

#[test]
fn stress() {
    let desk = fixture::open();
    desk.write("loose/right.py", "print(int(input()))\n").write("loose/wrong.py", "print(int(input()) + 1)\n");
    let stress = |line: &str| desk.judge(&format!("stress {line} --input 1..9 --seed 1 --runs 2 --json"));
    let found = stress("loose/wrong.py --against loose/right.py").exits(1).json();
    let nothing = stress("loose/right.py").exits(0).json();
    assert_fields("stress", &[found, nothing]);
}

#[test]
fn list() {
    let desk = fixture::open();
    // The mock sites give no score.
    let mut record = fixture::read_json("workspace/.submissions/sum/1.json");
    record["score"] = json!("50");
    record["reason"] = json!("the contest hides its results");
    desk.write(".submissions/halve/1.json", record.to_string());
    assert_fields("list", &[desk.judge("list --json").exits(0).json()]);
}

#[test]
fn doctor() {
    let desk = fixture::open();
    assert_fields("doctor", &[fixture::doctor(&desk, &desk.config)]);
}

#[test]
fn submit() {
    let (_server, desk) = fixture::open_online();
    let dry_run = desk.judge("submit add-two --dry-run --json").exits(0).json();
    let unconfirmed = desk.judge("submit add-two --json").exits(2).json();
    let judged = desk.judge("submit add-two --yes --json").exits(1).json();
    let documents = [dry_run, unconfirmed, judged];
    assert_eq!(documents.each_ref().map(|record| &record["status"]), ["dry-run", "not-submitted", "judged"]);
    assert_fields("submit", &documents);
}
