//! Statements of each kind, and the drafts that they give.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Basis, Drafted, draft};
use crate::inputs::description::Description;
use crate::model::{Function, Parameter, Signature, Type};

/// `parameters` reads like `nums:[int k:int`, where each `[` is one level of list.
fn function(name: &str, parameters: &str) -> Function {
    let parameter = |(name, ty): (&str, &str)| {
        let inner = match ty.trim_start_matches('[') {
            "int" => Type::Int,
            "double" => Type::Double,
            "char" => Type::Char,
            "tree" => Type::TreeNode,
            _ => Type::String,
        };
        Parameter { name: name.to_owned(), ty: ty.matches('[').fold(inner, |ty, _| ty.array()) }
    };
    let parameters = parameters.split(' ').filter_map(|own| own.split_once(':')).map(parameter).collect();
    Function { name: name.to_owned(), parameters, returns: None, in_place: None }
}

/// The draft, once it has been drawn from and has accepted the samples.
fn drafted(statement: &str, samples: &[&str], signature: Option<&Signature>) -> Drafted {
    let drafted = draft(statement, samples, signature).unwrap_or_else(|| panic!("no draft of {statement}"));
    let description = Description::parse(&drafted.text, signature).unwrap();
    let input = description.generate("small", 1).unwrap_or_else(|error| panic!("{}{error}", drafted.text));
    assert_eq!(description.validate(&input), Ok(()), "{}", drafted.text);
    assert!(samples.iter().all(|sample| description.validate(sample.as_bytes()).is_ok()), "{}", drafted.text);
    drafted
}

fn body(drafted: &Drafted) -> String {
    drafted.text.lines().filter(|line| !line.starts_with('#')).map(str::trim).collect::<Vec<_>>().join("; ")
}

/// Each row is a statement, its samples with `/` for a line end, and the draft.
fn check(rows: &[(Option<Signature>, String, &str, &str)]) {
    let mut failures = Vec::new();
    for (signature, statement, samples, expected) in rows {
        let samples: Vec<String> = samples.split(" & ").map(|sample| sample.replace('/', "\n") + "\n").collect();
        let drafted = drafted(statement, &samples.iter().map(String::as_str).collect::<Vec<_>>(), signature.as_ref());
        if body(&drafted) != *expected || !drafted.unused.is_empty() {
            failures.push(format!("{statement}\nwanted {expected}\ngot    {} {:?}", body(&drafted), drafted.unused));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[rustfmt::skip]
const FUNCTIONS: [(&str, &str, &str, &str); 16] = [
    ("nums:[int k:int", "1 <= k <= nums.length <= 105|-109 <= nums[i] <= 109|All the integers of nums are unique.", "[3,1,2]/2",
        "let nums_len: 1..1e5; nums: array(nums_len, -1e9..1e9, distinct); k: 1..nums_len"),
    ("grid:[[int", "m == grid.length|n == grid[i].length|1 <= m, n <= 1000|2 <= m * n <= 10^5|grid[i][j] is either 0 or 1.", "[[0,1],[1,1]]",
        "let m: 1..1000; let n: 1/m+1..min(1e5/m, 1000); grid: matrix(m, n, 0..1)"),
    ("board:[[char", "1 <= board.length, board[i].length <= 9|board[i][j] 是 '.'、'#' 或 'S'|board 中恰好有一个 'S'", r##"[["S","#"]]"##,
        r##"let board_width: 1..9; board: grid(1..9, board_width, ".#S", once="S")"##),
    ("s:string t:string", "1 &lt;= s.length &lt;= 2 * 10<sup>4</sup>|t.length == s.length|s 和 t 仅由小写英文字母和数字组成", r#""a1"/"bb""#,
        r#"let s_len: 1..2e4; s: string(s_len, "a-z0-9"); t: string(s_len, "a-z0-9")"#),
    ("num:string", "1 <= num.length <= 50|num consists of only digits.|num does not have any leading zeros.", r#""120""#,
        r#"num: string(1..50, "0-9", first="123456789")"#),
    ("text:string", "1 <= text.length <= 99|text consists of lowercase English letters and spaces.|All the words in text are separated by a single space.", r#""a b""#,
        r#"text: string(1..99, "a-z ", words)"#),
    ("edges:[[int", "2 <= n <= 10^5|edges.length == n - 1|edges[i] = [u_i, v_i]|0 <= u_i, v_i < n|edges represents a valid tree.", "[[0,1],[2,1]]",
        "let edges_len: 1..99999; edges: tree(edges_len+1, from=0)"),
    ("n:int roads:[[int", "2 <= n <= 100|roads[i] = [ai, bi, wi]|1 <= roads.length <= 500|1 <= ai < bi <= n|1 <= wi <= 9|图中不会有重边|图是连通的", "3/[[1,2,5],[2,3,1]]",
        "n: 2..100; roads: graph(n, 1..500, connected, ordered, weight=1..9)"),
    ("s:string queries:[[int", "1 <= s.length, queries.length <= 50|queries[i].length == 2|0 <= queries[i][0] <= queries[i][1] < s.length|s[i] is 'a' or 'b'.", r#""ab"/[[0,1]]"#,
        r#"let s_len: 1..50; s: string(s_len, "ab"); queries: array(1..50, [x: 0..s_len-1, x..s_len-1])"#),
    ("root:tree", "树中节点数目在范围 [0, 2000] 内|-100 <= Node.val <= 100|root 是一棵二叉搜索树", "[2,1,3]",
        "root: binary_tree(0..2000, -100..100, distinct, sorted)"),
    ("nums:[int", "nums.length == 2 * n|1 <= n <= 500|nums[i] is 5, 10, or 20.", "[5,20]", "nums: array(2..1001 step 2, 5 | 10 | 20)"),
    ("nums:[int x:int", "2 <= nums.length <= 9|-2^31 <= nums[i] <= 2^31 - 1|nums[i] != 0|nums is sorted in non-decreasing order.|x is in nums.", "[1,2]/2",
        "nums: array(2..9, -2^31..2^31-1 if value != 0, sorted); x: item(nums)"),
    ("words:[string", "1 <= words.length, words[i].length <= 10^5|sum(words[i].length) <= 10^5|words[i] consists of uppercase letters.", r#"["AB"]"#,
        r#"words: array(1..1e5, string(1..1e5 total 1e5, "A-Z"))"#),
    ("a:[int b:[int", "n == a.length == b.length|1 <= n <= 20|1 <= a[i] < b[i] <= 99", "[1]/[2]",
        "let b_len: 1..20; b: array(b_len, 2..99); a: array(b_len, 1..b[index]-1)"),
    ("words:[string a:string b:string", "2 <= words.length <= 9|1 <= words[i].length <= 3|words[i] 由小写字母组成|a 和 b 在 words 中|a != b", r#"["x","y"]/"x"/"y""#,
        r#"words: array(2..9, string(1..3, "a-z")); b: item(words); a: item(words) if value != b"#),
    ("x:double n:int", "-100.0 < x < 100.0|1 <= n <= 99|n 是奇数", "2.5/3", "x: -99.99..99.99; n: 1..99 step 2"),
];

#[test]
fn constraints_bound_the_parameters_of_a_function() {
    check(&FUNCTIONS.map(|(parameters, constraints, samples, expected)| {
        let statement = format!("Solve it.\n\n**Constraints:**\n\n- {}\n", constraints.replace('|', "\n- "));
        (Some(Signature::Function(function("f", parameters))), statement, samples, expected)
    }));
}

#[test]
fn a_class_gets_its_number_of_calls_and_never_pops_when_empty() {
    let methods = vec![function("push", "val:int"), function("pop", ""), function("top", "")];
    let class = Signature::Design { class: "Stack".to_owned(), constructor: Vec::new(), methods };
    let expected = "var held: 0; calls: 1..3e4; val: 1..9; on push set held = held+1; \
        on pop if held > 0 set held = held-1; on top if held > 0";
    let sample = r#"["Stack","push","top"]/[[],[1],[]]"#;
    let statements = [
        "Constraints:\n1 <= val <= 9\npop and top will always be called on non-empty stacks.\nAt most 3 * 10^4 calls will be made.",
        "提示：\n1 <= val <= 9\npop 和 top 操作总是在非空栈上调用\npush、pop 和 top 最多被调用 3 * 10^4 次",
    ];
    check(&statements.map(|own| (Some(class.clone()), format!("Example 1:\n{own}"), sample, expected)));
}

#[rustfmt::skip]
const PROGRAMS: [(&str, &str, &str); 10] = [
    ("## Input\nThe first line contains the number of test cases $t$ ($1 \\le t \\le 10^4$).\n\nThe first line of each test case contains two \
      integers $n$ and $k$ ($1 \\le k \\le n \\le 2 \\cdot 10^5$) — the size of $a$ and the step.\n\nThe second line contains $n$ distinct integers \
      $a_1, a_2, \\ldots, a_n$ ($|a_i| \\le 10^9$).\n\nIt is guaranteed that the sum of $n$ over all test cases does not exceed $2 \\cdot 10^5$.",
     "1/2 2/5 7", "t: 1..1e4; repeat t {; n: 1..2e5 total 2e5, k: 1..n; a: array(n, -1e9..1e9, distinct); }"),
    ("Input\nThe first line holds t (1 ≤ t ≤ 100), the number of test cases. Each test case consists of a single line with three integers \
      a, b and c (0 ≤ a, b, c ≤ 109).\nOutput", "3/1 2 3/4 5 6/7 8 9", "t: 1..100; d: array(t, [0..1e9, 0..1e9, 0..1e9])"),
    ("Input\nThe first line contains the number of test cases t (1 ≤ t ≤ 99). The first line of each test case contains n and m \
      (1 ≤ n, m ≤ 10⁵). Each of the next n lines contains m characters, each either '.' or '#'. The sum of n·m does not exceed 10⁵.",
     "1/2 2/.#/..", "t: 1..99; repeat t {; n: 1..1e5, m: 1..1e5; total n*m <= 1e5; a: grid(n, m, \".#\"); }"),
    ("### Constraints\n- 2 \\leq N \\leq 100\n- 0 \\leq M \\leq \\frac{N(N-1)}{2}\n- 1 \\leq U_i < V_i \\leq N\n- The given graph is simple.\n\
      - All values in the input are integers.\n### Input\n```\nN M\nU_1 V_1\n\\vdots\nU_M V_M\n```\n### Output",
     "3 3/1 2/2 3/1 3", "N: 2..100, M: 0..N*(N-1)/2; a: graph(N, M, ordered)"),
    ("Constraints\n1≤N≤10\n5\n \nS is a string of length N consisting of o and x.\n1≤A\ni\n\u{200b}\n ≤N\nInput\nN\nS\nA_1 … A_N\nOutput",
     "2/ox/1 2", "N: 1..1e5; S: string(N, \"ox\"); A: array(N, 1..N)"),
    ("## 输入格式\n第一行两个整数 $n,m$。\n\n第二行 $n$ 个整数 $a_i$。\n\n接下来 $m$ 行，每行两个整数 $l,r$。\n## 输出格式\n## 提示\n\
      对于 $30\\%$ 的数据，$n\\le 10$。\n\n对于 $100\\%$ 的数据，$1\\le n,m\\le 10^5$，$a_i\\in[0,10^9]$，$1\\le l\\le r\\le n$。",
     "2 2/1 2/1 2/2 2", "n: 1..1e5, m: 1..1e5; a: array(n, 0..1e9); b: array(m, [l: 1..n, l..n])"),
    ("输入描述：\n第一行一个整数n（2≤n≤1000）。接下来n-1行，每行三个整数u,v,w（1≤u,v≤n，0<w≤100）。保证给出的是一棵树。\n输出描述：",
     "3/1 2 4/3 2 9", "n: 2..1000; a: tree(n, weight=1..100)"),
    ("输入\n输入包含多组数据。每组数据第一行是一个整数N(1<=N<=50)，第二行是N个整数，每个数不超过100。N为0时输入结束。\n输出",
     "2/5 6/0", "repeat 1..5 {; N: 1..50; a: array(N, 1..100); }; 0"),
    ("Input\nThe first line contains n and q (1 ≤ n, q ≤ 1000). Each of the next q lines is a query: 1 p x (1 ≤ p ≤ n, 0 ≤ x ≤ 9) or 2 p.",
     "5 3/1 2 3/2 1/1 5 0", "n: 1..1000, q: 1..1000; a: array(q, [1, 1..n, 0..9]; | [2, 1..n])"),
    ("Input\nThe first line contains n (2 ≤ n ≤ 100 000). The second line contains n - 1 integers p_2, p_3, ..., p_n (1 ≤ p_i < i).",
     "4/1 2 2", "n: 2..1e5; p: array(n-1, 1..index)"),
];

#[test]
fn formats_and_prose_give_the_layout_and_the_bounds() {
    check(&PROGRAMS.map(|(statement, samples, expected)| (None, statement.to_owned(), samples, expected)));
}

#[test]
fn samples_alone_give_what_holds_in_all_of_them() {
    let rows = [
        ("4/2 4 1 3 & 3/3 1 2", "n: 3..6; a: permutation(n)"),
        ("4/1 2/2 3/4 2 & 2/2 1", "n: 2..6; a: tree(n)"),
        ("2 3/.#./S.. & 3 2/S#/../##", "n: 2..6, m: 2..6; a: grid(n, m, \".#S\", once=\"S\")"),
    ];
    check(&rows.map(|(samples, expected)| (None, String::new(), samples, expected)));
    assert_eq!(drafted("", &["1\n"], None).basis, Basis::Samples);
}

#[test]
fn what_is_not_understood_or_that_a_sample_breaks_is_quoted_and_not_kept() {
    let signature = Signature::Function(function("f", "nums:[int"));
    let lines = ["nums is a mountain array.", "nums is valid.", "nums[i] <= 5", "nums[i] == -1 or 3 <= nums[i]"];
    let drafted = drafted(
        &format!("Constraints:\n3 <= nums.length <= 9\n{}", lines.join("\n")),
        &["[1,7,2]\n"],
        Some(&signature),
    );
    assert_eq!(
        (body(&drafted), &drafted.unused[..]),
        ("nums: array(3..9, 1..7)".to_owned(), &lines.map(str::to_owned)[..])
    );
    let stored = Drafted::of(&drafted.text).unwrap();
    assert_eq!((stored.basis, stored.unused, stored.guessed), (Basis::Statement, drafted.unused, drafted.guessed));
    assert!(Drafted::of(drafted.text.split_once('\n').unwrap().1).is_none());
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_statement_still_gives_a_draft_that_accepts_the_samples(
        row in 0..PROGRAMS.len() + FUNCTIONS.len(),
        cuts in prop::collection::vec((any::<prop::sample::Index>(), 0..6usize, prop::sample::select(
            &["", " ", "\n", "(", "|", "^99", "0", "-", "个", "行", "sum ", "[0]", "_", "*1e30", "/0", "'"][..])), 1..4),
    ) {
        let (mut statement, sample, signature) = match PROGRAMS.get(row) {
            Some((statement, sample, _)) => (statement.to_string(), sample, None),
            None => {
                let (parameters, constraints, sample, _) = &FUNCTIONS[row - PROGRAMS.len()];
                (format!("Constraints:\n{}", constraints.replace('|', "\n")), sample, Some(Signature::Function(function("f", parameters))))
            }
        };
        for (place, length, patch) in cuts {
            let start = statement.floor_char_boundary(place.index(statement.len()));
            statement.replace_range(start..statement.ceil_char_boundary(start + length), patch);
        }
        let sample = sample.replace('/', "\n");
        let text = draft(&statement, &[&sample], signature.as_ref()).map(|drafted| drafted.text);
        let description = Description::parse(&text.unwrap_or_default(), signature.as_ref());
        prop_assert!(description.is_ok_and(|own| own.validate(sample.as_bytes()).is_ok()), "{}", statement);
    }
}
