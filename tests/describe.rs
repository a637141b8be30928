//! `judge describe`: drafts from a statement or from samples, and the suite that `--write` stores.

mod common;

use common::{Desk, have};

const PAGE: &str = "求和\n输入格式\n第一行一个整数 n。\n第二行 n 个整数 a_i。\n输出格式\n一个整数。\n样例输入\n2\n1 2\n样例输出\n3\n\
    数据范围\n1 ≤ n ≤ 1000，|a_i| ≤ 10^9\n保证 n 个数的和是质数\n";
const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";

fn imported() -> Desk {
    let desk = Desk::new();
    desk.write("page.txt", PAGE).judge("import page.txt --id p --lang python").exits(0);
    desk.write("problems/p/solutions/main.py", SUM);
    desk
}

#[test]
fn the_draft_is_printed_with_what_it_could_not_use_and_changes_nothing() {
    let desk = imported();
    let before = desk.read("problems/p/problem.toml");
    desk.judge("describe p")
        .exits(0)
        .says("n: 1..1000\na: array(n, -1e9..1e9)")
        .says("# Not used: 保证 n 个数的和是质数");
    let document = desk.judge("describe problems/p/solutions/main.py --json").exits(0).json();
    assert_eq!((&document["basis"], document["unused"].as_array().unwrap().len()), (&"statement".into(), 1));
    assert_eq!(desk.read("problems/p/problem.toml"), before);
}

#[test]
fn a_stored_draft_gives_a_suite_and_is_never_replaced() {
    if !have("python3") {
        return;
    }
    let desk = imported();
    desk.judge("describe p --write").exits(0).says("25 cases");
    desk.judge("gen p").exits(0);
    assert!(desk.read("testdata/p/generated/max-1.in").starts_with("1000\n"));
    desk.write("problems/p/solutions/narrow.py", SUM.replace("print(", "print(0xffffffff & "));
    desk.judge("run p --json").exits(1).earns("main.py", "AC").earns("narrow.py", "WA");
    let stored = desk.read("problems/p/problem.toml");
    desk.judge("describe p --write").exits(2).says("has an input description already");
    assert_eq!(desk.read("problems/p/problem.toml"), stored);
}

#[test]
fn storing_keeps_the_manifest_as_it_was_saved() {
    let desk = imported();
    let manifest = "# 我的笔记\r\ntitle = '求和'\r\n\r\n[expect]\r\n\"solutions/main.py\" = 'AC'  # 已通过\r\n";
    desk.write("problems/p/problem.toml", encoding_rs::GBK.encode(manifest).0).judge("describe p --write").exits(0);
    let bytes = std::fs::read(desk.path("problems/p/problem.toml")).unwrap();
    let stored = encoding_rs::GBK.decode(&bytes).0;
    assert!(manifest.split_inclusive('\n').all(|line| stored.contains(line)), "{stored}");
    assert_eq!(stored.matches('\n').count(), stored.matches("\r\n").count());
    desk.judge("list").exits(0).says("26");
}

#[test]
fn a_lone_file_is_described_from_the_samples_beside_it() {
    let desk = Desk::new();
    desk.write("a.py", SUM).judge("describe a.py").exits(2).says("no samples");
    desk.case("test/1", "3\r\n7 20 7\r\n", "34\n").case("test/2", "\u{feff}2\n90 1", "91\n");
    desk.judge("describe a.py").exits(0).says("Drafted from the samples").says("a: array(n, 1..90)");
    desk.judge("describe a.py --write").exits(2).says("judge stress --input");
}

#[test]
fn a_size_that_a_draft_cannot_give_does_not_end_a_search() {
    if !have("python3") {
        return;
    }
    let desk = imported();
    let draft = "# Drafted from the statement. Once you have checked it, delete this line.\n";
    let rare = "n: 1..9; array(n, 0..1e9) if sum(value) == 1e9 - 7";
    desk.write("problems/p/problem.toml", format!("input = '''{draft}{rare}'''\n"));
    desk.judge("stress p --seed 1 --runs 4").exits(0).never_says("cannot draw");
    desk.write("problems/p/problem.toml", format!("input = '{rare}'\n"));
    desk.judge("stress p --seed 1 --runs 4").exits(2).says("cannot draw");
}
