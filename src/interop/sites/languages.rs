//! Finding our language in a site's list, whose ids change.

use regex::{Regex, regex};
use scraper::ElementRef;

use super::client::Job;
use super::markup;
use crate::languages::python::PYPY;
use crate::languages::{Support, java, support_for};
use crate::model::{Error, Result, text};

/// A language as a site knows it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    pub id: String,
    pub name: String,
}

impl Choice {
    pub fn new(id: &str, name: &str) -> Choice {
        Choice { id: id.to_owned(), name: name.to_owned() }
    }

    /// The C++ standard in its name, as a year.
    pub fn cpp_standard(&self) -> Option<u32> {
        let digits: u32 = regex!(r"\+\+ ?(98|03|1[147]|2[0369])\b").captures(&self.name)?[1].parse().ok()?;
        Some(if digits == 98 { 1998 } else { 2000 + digits })
    }
}

/// The choices of a form's `<select>`.
pub fn options(select: ElementRef<'_>) -> Vec<Choice> {
    let choice = |option: ElementRef<'_>| Some(Choice::new(option.attr("value")?, &markup::words(option)));
    markup::within(select, "option").into_iter().filter_map(choice).filter(|choice| !choice.id.is_empty()).collect()
}

/// The user's choice if there is one, else the best of those that the site offers.
pub fn pick(job: &Job, offered: &[Choice]) -> Result<Choice> {
    let found = match &job.wanted_language {
        Some(wanted) => (offered.iter().find(|choice| choice.id == *wanted))
            .or_else(|| offered.iter().find(|choice| choice.name.eq_ignore_ascii_case(wanted))),
        None => best(job, offered),
    };
    found.cloned().ok_or_else(|| {
        let listed: Vec<_> = offered.iter().map(|choice| format!("{} ({})", choice.id, choice.name)).collect();
        Error::usage(format!(
            "the site does not offer `{}` here",
            job.wanted_language.as_ref().unwrap_or(&job.language)
        ))
        .detail(text::clip(&format!("it offers: {}", listed.join(", ")), 4000))
        .help("name one of its languages with --language, or under `languages` in the site's table in judge.toml")
    })
}

/// [`pick`] for a site that lists none: the user's choice is taken on trust.
pub fn pick_unlisted(job: &Job, known: &[(&str, &str)]) -> Result<Choice> {
    let known: Vec<_> = known.iter().map(|(id, name)| Choice::new(id, name)).collect();
    pick(job, &known).or_else(|error| job.wanted_language.as_ref().map(|id| Choice::new(id, id)).ok_or(error))
}

fn best<'a>(job: &Job, offered: &'a [Choice]) -> Option<&'a Choice> {
    let plain_name = format!(r"{}(?:$|[^a-z+#])", regex::escape(&job.family));
    let pattern = support_for(&job.family).facts().site_name.unwrap_or(&plain_name);
    let of_family = Regex::new(&format!("(?i)^(?:gnu )?(?:{pattern})")).ok()?;
    let is_python2 = regex!(r"(?i)^(?:python|pypy) ?\(?(?:cpython |pypy ?)?2");
    let is_unusual = regex!(r"(?i)clang|ioi|cython|codon|mamba|sage|/native|/js|gccgo|spider|deno|\bbun\b");
    let rank = |choice: &&Choice| {
        let name = choice.name.to_lowercase();
        let version: Vec<u32> = regex!(r"\d+").find_iter(&name).filter_map(|part| part.as_str().parse().ok()).collect();
        let is_same_runtime = name.contains(PYPY) == (job.language == PYPY);
        (is_same_runtime, !is_unusual.is_match(&name), choice.cpp_standard(), version)
    };
    // Of equals, the first listed wins.
    offered
        .iter()
        .rev()
        .filter(|choice| of_family.is_match(&choice.name) && !is_python2.is_match(&choice.name))
        .max_by_key(rank)
}

// SHIM
pub fn java_class(code: &str) -> String {
    java::Java.entry(code).map(|entry| entry.class_without_package().to_owned()).unwrap_or_default()
}

/// A file name that every site takes, and the entry point in it.
pub fn file_and_entry(job: &Job) -> (String, String) {
    let support = support_for(&job.family);
    match (support.site_entry(&job.code), support.rows().first()) {
        (Some(entry), Some(row)) => {
            (format!("{}.{}", entry.file_stem, row.extension()), entry.class_without_package().to_owned())
        }
        _ => (format!("main.{}", job.extension), format!("main.{}", job.extension)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picked(language: &str, family: &str, names: &[&str]) -> Option<String> {
        let job = Job {
            task: Default::default(),
            code: String::new(),
            language: language.to_owned(),
            family: family.to_owned(),
            extension: String::new(),
            wanted_language: None,
        };
        let offered: Vec<_> = names.iter().map(|name| Choice::new("id", name)).collect();
        pick(&job, &offered).ok().map(|choice| choice.name)
    }

    #[test]
    fn the_usual_compiler_of_the_newest_standard_is_picked() {
        let names = [
            "C# 13.0 (.NET 9.0.8)",
            "C++ IOI-Style(GNU++20) (GCC 14.2.0)",
            "C++23 (Clang 21.1.0)",
            "C++23 (GCC 15.2.0)",
            "C++98(O2)",
            "C23 (GCC 14.2.0)",
            "Cobol",
            "JavaScript (Node.js 22.19.0)",
            "Java24 (OpenJDK 24.0.2)",
            "Python (Codon 0.19.3)",
            "Python (CPython 3.13.7)",
            "Python (PyPy 3.11-v7.3.20)",
            "Python 2",
            "Rust (rustc 1.89.0)",
        ];
        for (language, family, name) in [
            ("cpp", "cpp", "C++23 (GCC 15.2.0)"),
            ("c", "c", "C23 (GCC 14.2.0)"),
            ("java", "java", "Java24 (OpenJDK 24.0.2)"),
            ("python", "python", "Python (CPython 3.13.7)"),
            ("pypy", "python", "Python (PyPy 3.11-v7.3.20)"),
            ("rust", "rust", "Rust (rustc 1.89.0)"),
        ] {
            assert_eq!(picked(language, family, &names).as_deref(), Some(name));
        }
        assert_eq!(picked("cpp", "cpp", &["C++17", "C++17(O2)", "C++98(O2)"]).as_deref(), Some("C++17(O2)"));
        assert_eq!(picked("pypy", "python", &["Python", "Python3"]).as_deref(), Some("Python3"));
    }

    #[test]
    fn a_similar_name_is_not_the_language() {
        assert_eq!(picked("c", "c", &["C++", "C#", "Cobol"]), None);
        assert_eq!(picked("java", "java", &["JavaScript"]), None);
        assert_eq!(picked("python", "python", &["Python 2"]), None);
    }

    #[test]
    fn the_java_class_is_the_outer_one_around_main() {
        let code = "class Edge {} // class Note\npublic class Box { static class In {} public static void main(String[] a) {} }";
        assert_eq!(java::Java.entry(code).unwrap().class, "Box");
    }
}
