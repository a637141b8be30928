//! GCC 9, as in NOI Linux 2.0. `JUDGE_TEST_OLD_GCC` names its `bin` folder, and `.ci/run` sets that.

mod common;

use std::path::PathBuf;

use common::{Desk, Ran, have, path_with};

#[test]
fn the_templates_and_a_function_pass_with_gcc_9() {
    let bin = PathBuf::from(std::env::var_os("JUDGE_TEST_OLD_GCC").unwrap_or("$JUDGE_TEST_OLD_GCC".into()));
    if !["gcc", "g++"].iter().all(|tool| have(bin.join(tool).to_str().unwrap())) {
        return;
    }
    let desk = Desk::new();
    let judge = |line: &str| {
        let args = Vec::from_iter(line.split(' '));
        Ran::from(desk.command(&args).env("PATH", path_with(&bin)).output().unwrap())
    };
    for language in ["c", "cpp"] {
        judge(&format!("new {language} --lang {language}")).exits(0);
    }
    judge("run all --json").exits(0).earns(".c", "AC").earns(".cpp", "AC");

    let modern = "#include <bits/stdc++.h>\nint main() { auto [a, b] = std::pair(__GNUC__, 6); std::cout << std::gcd(a, b) * a; }";
    desk.write("modern.cpp", modern).case("version/1", "", "27\n");
    for flags in ["", " --debug"] {
        judge(&format!("test modern.cpp --cases version --json{flags}")).earns("", "AC");
    }

    let function = "class Solution {\npublic:\n    vector<int> both(TreeNode* root, vector<int>& nums) {\n\
        return {root->right->val, nums[1], __GNUC__};\n    }\n};\n";
    desk.write("both.cpp", function).case("calls/1", "[1,null,2]\n[3,4]\n", "[2,4,9]\n");
    judge("test both.cpp --cases calls --json").earns("", "AC");
}
