//! The keys of `problem.toml`. This one type is both read and written, so neither side can miss a key.
//!
//! Only new files are written from it: one that exists is the user's.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};
use toml::{Spanned, Table, Value};
use toml_edit::{DocumentMut, Item};

use crate::files;
use crate::model::{
    Aggregate, Bytes, Check, Error, JudgingRules, JuryProgram, Limits, Mode, Result, SCORE_SLACK, Verdict, to_millis,
};
use crate::workspace::config::Setting;

pub const MANIFEST: &str = "problem.toml";

/// Keys are written in this order.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit: Setting,
    pub memory_limit: Setting,
    pub output_limit: Setting,
    pub input_file: Option<Spanned<String>>,
    pub output_file: Option<Spanned<String>>,
    pub function: Option<Spanned<String>>,
    pub grader: Vec<Spanned<String>>,
    pub grader_optional: Option<bool>,
    pub reference: Option<Spanned<String>>,
    pub validator: Setting,
    pub compare: Option<Spanned<String>>,
    pub tolerance: Setting,
    pub ignore_case: Option<Spanned<bool>>,
    pub checker: Setting,
    pub checker_time_limit: Setting,
    pub interactive: Option<bool>,
    pub interactor: Setting,
    pub passes: Option<Spanned<u32>>,
    pub input: Option<Spanned<String>>,
    pub generate: Vec<Spanned<RecipeTable>>,
    pub subtask: Vec<SubtaskTable>,
    pub expect: BTreeMap<Spanned<String>, Spanned<Value>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct RecipeTable {
    pub name: Spanned<String>,
    pub source: Option<Spanned<String>>,
    pub args: Setting,
    pub size: Option<Spanned<String>>,
    pub count: Option<Spanned<u32>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SubtaskTable {
    pub name: Spanned<String>,
    #[serde(serialize_with = "serialize_points")]
    pub points: Spanned<f64>,
    pub cases: Spanned<Value>,
    #[serde(default)]
    pub score: Score,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<Spanned<String>>,
    pub require: Option<Spanned<String>>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    /// The worst case decides.
    #[default]
    Min,
    /// The cases share the points equally.
    Sum,
}

/// A value that was read from no file.
pub fn unplaced<T>(value: impl Into<T>) -> Spanned<T> {
    Spanned::new(0..0, value.into())
}

/// `2s` or `1500ms`.
pub fn duration_text(duration: Duration) -> String {
    if duration.subsec_nanos() == 0 { format!("{}s", duration.as_secs()) } else { format!("{}ms", to_millis(duration)) }
}

fn size(Bytes(bytes): Bytes) -> Spanned<Value> {
    let is_whole = bytes.is_multiple_of(1 << 20);
    unplaced(if is_whole { format!("{}MiB", bytes >> 20) } else { format!("{}KiB", bytes.div_ceil(1 << 10)) })
}

fn points(points: f64) -> Value {
    if (points - points.round()).abs() < SCORE_SLACK { Value::from(points.round() as i64) } else { Value::from(points) }
}

fn serialize_points<S: Serializer>(value: &Spanned<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    points(*value.get_ref()).serialize(serializer)
}

fn table(entries: [(&str, Value); 2]) -> Spanned<Value> {
    unplaced(Table::from_iter(entries.map(|(key, value)| (key.to_owned(), value))))
}

fn program(path: &Path, protocol: &str) -> Spanned<Value> {
    table([("source", path.display().to_string().into()), ("protocol", protocol.into())])
}

impl Manifest {
    /// The valid keys of the manifest in `dir`, so that a problem with a mistake in it can still be recognised.
    pub fn read_lenient(dir: &Path) -> Manifest {
        let parse = |table: &Table| toml::from_str::<Manifest>(&table.to_string());
        let mut table: Table = files::read_text(&dir.join(MANIFEST)).unwrap_or_default().parse().unwrap_or_default();
        table.retain(|key, value| parse(&Table::from_iter([(key.to_owned(), value.clone())])).is_ok());
        parse(&table).unwrap_or_default()
    }

    /// The manifest that states `rules`. They have at most one checker, and one bound for a tolerance.
    pub fn from_rules(rules: &JudgingRules) -> Manifest {
        // Only a package's format can demand `verbatim`; in a workspace the comparison decides.
        let JudgingRules {
            limits,
            input_file,
            output_file,
            allows_streams: _,
            function,
            graders,
            check,
            checker_time,
            interactor,
            interactive,
            passes,
            verbatim: _,
        } = rules;
        let Limits { time, memory, output } = *limits;
        let jury = |jury: &JuryProgram| program(&jury.source.path, jury.protocol.name());
        let (compare, tolerance, checker) = match check {
            Check::Usual => (None, None, None),
            Check::UsualWithin(tolerance) => (None, Some(*tolerance), None),
            Check::Compare(comparison) if matches!(comparison.mode, Mode::Kattis { .. }) => {
                (Some(unplaced(format!("kattis {}", comparison.kattis_flags()).trim_end())), None, None)
            }
            Check::Compare(comparison) => (Some(unplaced(comparison.mode.name())), comparison.tolerance, None),
            Check::Stock(name) => (None, None, Some(unplaced(name.as_str()))),
            Check::Programs(checkers) => (None, None, checkers.first().map(jury)),
        };
        let grader_paths = graders.paths();
        Manifest {
            output_limit: output.map(size),
            input_file: input_file.as_ref().map(unplaced),
            output_file: output_file.as_ref().map(unplaced),
            function: function.as_ref().map(|signature| unplaced(signature.to_string())),
            grader: grader_paths.unique().map(|path| unplaced(path.display().to_string())).collect(),
            grader_optional: graders.is_optional.then_some(true),
            compare,
            tolerance: tolerance.and_then(|bounds| bounds.absolute.or(bounds.relative)).map(unplaced),
            ignore_case: check.comparison(None).is_some_and(|it| it.ignore_case).then(|| unplaced(true)),
            checker,
            checker_time_limit: checker_time.map(duration_text).map(unplaced),
            interactive: interactive.then_some(true),
            interactor: interactor.as_ref().map(jury),
            passes: passes.map(unplaced),
            ..Manifest::default().with_limits(Some(time), Some(memory))
        }
    }

    /// A limit that is not stated follows `judge.toml`.
    pub fn with_limits(self, time: Option<Duration>, memory: Option<Bytes>) -> Manifest {
        Manifest { time_limit: time.map(duration_text).map(unplaced), memory_limit: memory.map(size), ..self }
    }

    pub fn set_validator(&mut self, path: &Path, is_kattis: bool) {
        self.validator = Some(program(path, if is_kattis { "kattis" } else { "testlib" }));
    }

    /// `cases` are patterns.
    pub fn add_subtask(&mut self, name: &str, points: f64, by: Aggregate, cases: Vec<String>, needs: Vec<&str>) {
        let (name, points, cases) = (unplaced(name), unplaced(points), unplaced(cases));
        let score = if by == Aggregate::Sum { Score::Sum } else { Score::Min };
        let needs = needs.into_iter().map(unplaced).collect();
        self.subtask.push(SubtaskTable { name, points, cases, score, needs, require: None });
    }

    /// Declares that `solution` gets one of `verdicts`, and a score in the closed range `score`.
    pub fn add_expectation(&mut self, solution: &str, verdicts: &[Verdict], score: Option<(f64, f64)>) {
        let codes: Vec<&str> = verdicts.iter().map(|verdict| verdict.code()).collect();
        let verdict = if let [only] = codes[..] { Value::from(only) } else { Value::from(codes) };
        let value = match score {
            None => unplaced(verdict),
            Some((low, high)) if low == high => table([("verdict", verdict), ("score", points(low))]),
            Some((low, high)) => table([("verdict", verdict), ("score", vec![points(low), points(high)].into())]),
        };
        self.expect.insert(unplaced(solution), value);
    }

    /// The file, in the style of the manual: programs inline, lists as `[[tables]]`, and `1e-6` for a tolerance.
    pub fn to_toml(&self) -> Result<DocumentMut> {
        let failed = |cause: &dyn std::error::Error| Error::system(format!("cannot write problem.toml: {cause}"));
        let mut inline = String::new();
        self.serialize(toml::ser::ValueSerializer::new(&mut inline)).map_err(|cause| failed(&cause))?;
        let inline: toml_edit::Value = inline.parse().map_err(|cause| failed(&cause))?;
        let mut document = DocumentMut::new();
        for (key, value) in inline.as_inline_table().into_iter().flatten() {
            let item = Item::from(value);
            document[key] = match value {
                toml_edit::Value::Array(list) if list.is_empty() => continue,
                toml_edit::Value::InlineTable(table) if table.is_empty() => continue,
                toml_edit::Value::InlineTable(table) if key == "expect" => table.clone().into_table().into(),
                toml_edit::Value::Float(number) => format!("{:e}", number.value()).parse().unwrap_or(item),
                _ => item.into_array_of_tables().map_or_else(|item| item, Item::from),
            };
        }
        document.fmt();
        Ok(document)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use proptest::{option, sample::select};

    use super::*;
    use crate::model::{Comparison, Protocol, Source, Tolerance};
    use crate::workspace::config::{Config, Layout};
    use crate::workspace::problem::Workspace;

    fn jury() -> impl Strategy<Value = JuryProgram> {
        let source = Source::file(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"));
        select(&[Protocol::Testlib, Protocol::Cms])
            .prop_map(move |protocol| JuryProgram { source: source.clone(), protocol })
    }

    fn check() -> impl Strategy<Value = Check> {
        let tolerance = || (0.0..1.0).prop_map(|bound| Tolerance::either(bound).unwrap());
        let modes = [Mode::Lines, Mode::Json, Mode::Kattis { case_sensitive: true, space_change_sensitive: false }];
        let comparison = (select(modes.to_vec()), option::of(tolerance()));
        prop_oneof![
            select(vec![Check::Usual, Check::Stock("wcmp".to_owned())]),
            tolerance().prop_map(Check::UsualWithin),
            comparison.prop_map(|(mode, tolerance)| Check::Compare(Comparison::new(mode, tolerance))),
            Just(Check::Compare(Comparison { ignore_case: true, ..Comparison::default() })),
            jury().prop_map(|checker| Check::Programs(vec![checker])),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn what_is_written_reads_back_the_same(
            title in option::of("[ -~题\\n\\t]{0,12}"),
            (millis, kib, output) in (1u64..9000, 1u64..9000, option::of((1u64..99).prop_map(Bytes::mib))),
            (input_file, output_file) in (option::of("[a-z题' ]{1,5}"), option::of("[a-z]\\.out")),
            function in option::of(select(&["f(a: int[]) -> long", "g(mut s: char[], k: int)"])),
            (check, interactor, passes) in (check(), option::of(jury()), 1u32..100),
        ) {
            let limits = Limits { time: Duration::from_millis(millis), memory: Bytes::kib(kib), output };
            let function = function.map(|text| crate::languages::function::parse_signature(text).unwrap());
            let passes = interactor.is_some().then_some(passes);
            let checker_time = output.map(|_| limits.time);
            let interactive = millis % 2 == 0;
            let rules = JudgingRules {
                limits, input_file, output_file, function, check, checker_time, interactor, interactive, passes,
                graders: Default::default(), allows_streams: false, verbatim: false,
            };
            let text = Manifest { title: title.clone(), ..Manifest::from_rules(&rules) }.to_toml().unwrap().to_string();

            let root = tempfile::tempdir().unwrap();
            crate::files::write_new(&root.path().join("problems/p/problem.toml"), text.as_bytes()).unwrap();
            let problem = Workspace::new(root.path(), Layout::Folders).load("p", &Config::default()).unwrap();
            prop_assert_eq!(format!("{:?}", (problem.title, problem.rules)), format!("{:?}", (title, rules)));
        }
    }
}
