//! Zips, contests, and packages that reach outside themselves.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::*;

const PACKAGE: [(&str, &str); 5] = [
    ("sum/problem.yaml", "name: Sum\n"),
    ("sum/.timelimit", "5\n"),
    ("sum/data/secret/1.in", "1 2\n"),
    ("sum/data/secret/1.ans", "3\n"),
    ("sum/submissions/accepted/sum.py", SUM),
];

fn zip<C: AsRef<[u8]>>(files: &[(&str, C)], links: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, target) in links {
        zip.add_symlink(name, target, SimpleFileOptions::default()).unwrap();
    }
    for (name, content) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// `bytes` with every `from` overwritten by `to`, to make what no zip writer would.
fn patched(mut bytes: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    let places: Vec<usize> = memchr::memmem::find_iter(&bytes, from).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| bytes[at..at + to.len()].copy_from_slice(to));
    bytes
}

#[test]
fn a_zip_is_judged_as_its_folder_and_read_again_when_it_changes() {
    let desk = Desk::new();
    desk.write("sum.kpp", zip(&PACKAGE, &[]));
    assert_eq!(desk.judged("run sum.kpp", 0).cases("sum.py"), ["secret/1 AC"]);
    let mut changed = PACKAGE;
    changed[3].1 = "4\n";
    desk.write("sum.kpp", zip(&changed, &[]));
    assert_eq!(desk.judged("run sum.kpp", 1).cases("sum.py"), ["secret/1 WA"]);
    changed[0].1 = "limits: [\n";
    desk.write("sum.kpp", zip(&changed, &[]));
    desk.refuses("run sum.kpp", "sum.kpp/problem.yaml");
}

#[test]
fn a_contest_holds_folders_and_zips_of_any_format() {
    let desk = Desk::new();
    desk.files("contest", &PACKAGE);
    desk.cases("contest/problems/oj/test", "out", &[("1", "1 1", "2")]);
    desk.files("contest", &[("problems/oj/main.py", SUM), ("README.md", "")]);
    desk.write("contest/b.zip", zip(&PACKAGE, &[]));
    desk.write("contest/photos.zip", zip(&[("a.txt", "")], &[]));
    let run = desk.judged("run contest", 0);
    assert_eq!(run.ids(), ["b", "oj", "sum"]);
    assert!(run.all().contains("photos.zip"));
    desk.refuses("test contest/problems/oj/main.py --cases contest/photos.zip", "no ");

    desk.write("all.zip", zip(&[("a.zip", zip(&PACKAGE, &[])), ("b.zip", zip(&PACKAGE, &[]))], &[]));
    assert_eq!(desk.judged("run all.zip", 0).ids(), ["a", "b"]);
    desk.refuses("test contest/problems/oj/main.py --cases all.zip", "several problems");
}

#[test]
fn member_names_from_chinese_windows_are_read() {
    let desk = Desk::new();
    let archive = zip(&[("data\\XXXX1.in", "1 2\r\n"), ("data\\XXXX1.out", "3\r\n")], &[]);
    desk.write("d.zip", patched(archive, b"XXXX", b"\xd1\xf9\xc0\xfd"));
    desk.files(".", &[("sum.py", SUM)]);
    assert_eq!(desk.judged("test sum.py --cases d.zip", 0).cases("sum.py"), ["样例1 AC"]);
}

#[test]
fn even_one_short_name_in_gbk_is_read() {
    let desk = Desk::new();
    desk.files(".", &[("sum.py", SUM)]);
    let misread = |name: &&str| {
        let gbk = encoding_rs::GBK.encode(name).0;
        let stem = "X".repeat(gbk.len());
        let archive = zip(&[(&format!("{stem}.in"), "1 2\n"), (&format!("{stem}.out"), "3\n")], &[]);
        desk.write("d.zip", patched(archive, format!("{stem}.").as_bytes(), &gbk));
        desk.judged("test sum.py --cases d.zip", 0).cases("sum.py") != [format!("{name} AC")]
    };
    let names = ["题", "甲", "大", "例1", "数据", "测试点1", "小样例", "边界", "a加b"];
    assert_eq!(names.into_iter().filter(misread).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn members_that_leave_the_archive_are_refused() {
    let desk = Desk::new();
    let absolute = desk.path("escaped").display().to_string();
    for name in ["../escaped", "sum/../../escaped", "..\\escaped", &absolute] {
        desk.write("p.zip", zip(&[&PACKAGE[..], &[(name, "x")]].concat(), &[]));
        desk.refuses("run p.zip", "outside");
    }
    assert!(!desk.path("escaped").exists());
    desk.write("p.zip", b"PK, but no archive");
    desk.refuses("run p.zip", "not a readable zip");
}

#[cfg(unix)]
#[test]
fn links_may_lead_only_to_the_packages_own_files() {
    let desk = Desk::new();
    desk.files("outside", &[("2.in", "1 2\n")]);
    let outside = desk.path("outside").display().to_string();
    desk.write("p.zip", zip(&PACKAGE, &[("sum/data/secret/2.in", "1.in"), ("sum/data/secret/2.ans", "1.ans")]));
    assert_eq!(desk.judged("run p.zip", 0).cases("sum.py").len(), 2);
    for links in
        [&[("sum/x", outside.as_str())][..], &[("sum/x", "../..")], &[("a", "."), ("b", "a/..")], &[("sum/data", "..")]]
    {
        desk.write("p.zip", zip(&PACKAGE, links));
        desk.refuses("run p.zip", "outside");
    }

    desk.files(".", &PACKAGE);
    std::os::unix::fs::symlink(desk.path("outside"), desk.path("sum/data/secret/more")).unwrap();
    desk.refuses("run sum", "outside the package");
    std::fs::remove_file(desk.path("sum/data/secret/more")).unwrap();
    std::os::unix::fs::symlink("..", desk.path("sum/data/secret/loop")).unwrap();
    desk.refuses("run sum", "limit");
}

#[test]
fn an_archive_is_refused_for_the_size_it_claims_and_for_lying_about_it() {
    let desk = Desk::new();
    let (archive, size) = (zip(&[("1.in", vec![b'0'; 123_457])], &[]), 123_457u32.to_le_bytes());
    for (claimed, named) in [(3u32 << 30, "limit of 2 GiB"), (300 << 20, "200 times"), (10, "not a readable zip")] {
        desk.write("p.zip", patched(archive.clone(), &size, &claimed.to_le_bytes()));
        desk.refuses("run p.zip", named);
    }
}

#[test]
fn a_folder_that_is_no_package_says_what_would_be_one() {
    let desk = Desk::new();
    desk.files("notes", &[("todo.txt", "")]);
    desk.refuses("run notes", "Kattis");
}
