//! A precompiled header never changes what a C++ program means.

mod common;

use common::{Desk, Ran, have};

const REPORT: &str = r#"#include <bits/stdc++.h>
using namespace std;
#define SHOW(x) #x
#define VALUE(x) SHOW(x)
int main(int count, char **) {
    volatile double huge = 1e308;
    double sum = huge + huge - huge;
    cout << VALUE(__AVX2__ __POPCNT__ __FAST_MATH__ __FINITE_MATH_ONLY__ min(1, 2) ll ONCE) << ' ' << __LINE__ << ' ';
    cout << sizeof(vector<int>) << ' ' << isinf(sum) << ' ' << to_string(count) + "x" << endl;
    assert(count == 0);
}
"#;

fn observed(ran: &Ran) -> String {
    let case = &ran.solution("")["cases"][0];
    format!("{} {}", case["verdict"], case["detail"]["output"])
}

/// Judges `code` twice, changed a little. The second build has the precompiled header.
fn both_ways(desk: &Desk, code: &str) -> [Ran; 2] {
    [0, 1].map(|round| {
        let ran = desk.write("a.cpp", format!("{code}// {round}\n")).judge("test a.cpp --json");
        let cached = walkdir::WalkDir::new(&desk.cache).into_iter().map(|entry| entry.unwrap().into_path());
        assert_eq!(cached.filter(|path| path.extension().is_some_and(|it| it == "gch")).count(), round);
        ran
    })
}

#[test]
fn pragmas_and_macros_above_the_header_mean_the_same() {
    if !have("g++") {
        return;
    }
    let target = if cfg!(target_arch = "x86_64") { "#pragma GCC target(\"popcnt\")\n" } else { "" };
    let pragmas = format!("#ifndef LOCAL\n#pragma GCC optimize(\"Ofast\")\n{target}#endif\n");
    // The library's own headers undefine `min`.
    let macros = "// mine\n#define NDEBUG\n#define _GLIBCXX_DEBUG\n#define ll long long\n#define min(a, b) a\n#include <cmath>\n";
    for opening in [&pragmas, macros] {
        let desk = Desk::with_own_cache();
        desk.write("tests/1.in", "\n");
        let [plain, precompiled] = both_ways(&desk, &format!("{opening}{REPORT}"));
        assert!(observed(&plain).contains("1x"), "{}", plain.all());
        assert_eq!(observed(&precompiled), observed(&plain));

        desk.write("a.cpp", format!("{opening}{REPORT}int broken = \"\";\n"));
        let line = opening.lines().count() + REPORT.lines().count() + 1;
        desk.judge("test a.cpp").exits(1).says(&format!("a.cpp:{line}:14: error")).says("int broken");
    }
}

#[test]
fn a_function_works_with_the_driver_built_ahead_for_any_type() {
    if !have("g++") {
        return;
    }
    let desk = Desk::with_own_cache();
    desk.case("tests/1", "[1,2]\n[[\"a\"]]\n", "[2,1]\n");
    let code = "int noise = puts(\"before main\");\nclass Solution { public: ListNode* f(ListNode* head, vector<vector<string>>& words) {\n\
                swap(head->val, head->next->val); return words[0][0] == \"a\" ? head : nullptr; } };\n";
    for ran in both_ways(&desk, code) {
        ran.earns("", "AC");
    }
}
