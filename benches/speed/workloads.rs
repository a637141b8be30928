//! Writes the benchmark's cases, the same every time.

use std::{fs, io};

use crate::lab::Lab;

pub const SUM: &str = include_str!("programs/sum.c");
pub const ECHO: &str = include_str!("programs/echo.c");

/// Knuth's 64-bit linear congruential generator.
struct Numbers(u64);

impl Numbers {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 24) % bound
    }
}

/// Writes `DIR/1.in`, `DIR/1.out` and so on, unless they are there already.
fn write_cases(
    lab: &Lab,
    dir: &str,
    count: usize,
    mut case: impl FnMut(&mut Numbers) -> [String; 2],
) -> io::Result<()> {
    if lab.path(dir).exists() {
        return Ok(());
    }
    let mut numbers = Numbers(1);
    for number in 1..=count {
        for (extension, text) in ["in", "out"].into_iter().zip(case(&mut numbers)) {
            let name = format!("{dir}/{number}.{extension}");
            lab.write(&name, &text)?;
            // The disk must not still be busy with a large file while the clock runs.
            if text.len() > 1 << 20 {
                fs::File::open(lab.path(&name))?.sync_data()?;
            }
        }
    }
    Ok(())
}

pub fn sums(lab: &Lab, dir: &str, count: usize) -> io::Result<()> {
    sums_apart_by(lab, dir, count, ' ')
}

/// The same sums, as the arguments of a function.
pub fn sums_as_calls(lab: &Lab, dir: &str, count: usize) -> io::Result<()> {
    sums_apart_by(lab, dir, count, '\n')
}

fn sums_apart_by(lab: &Lab, dir: &str, count: usize, separator: char) -> io::Result<()> {
    write_cases(lab, dir, count, |numbers| {
        let (a, b) = (numbers.below(1_000_000_000), numbers.below(1_000_000_000));
        [format!("{a}{separator}{b}\n"), format!("{}\n", a + b)]
    })
}

/// Four cases of nine-digit integers, ten to a line. `answer` makes the answer from the input.
pub fn integers(lab: &Lab, dir: &str, megabytes: usize, answer: fn(&str) -> String) -> io::Result<()> {
    write_cases(lab, dir, 4, |numbers| {
        let mut text = String::new();
        for index in 1..=megabytes * 100_000 {
            text += &(100_000_000 + numbers.below(900_000_000)).to_string();
            text.push(if index % 10 == 0 { '\n' } else { ' ' });
        }
        let answer = answer(&text);
        [text, answer]
    })
}

/// One case of a million floats, each within 1e-6 of its answer but never spelt the same.
pub fn floats(lab: &Lab, dir: &str) -> io::Result<()> {
    write_cases(lab, dir, 1, |numbers| {
        let values: Vec<f64> = (0..1_000_000).map(|_| 1.0 + numbers.below(999_000_000_000) as f64 / 1e9).collect();
        let input = values.iter().map(|value| format!("{:.8}\n", value + 1e-7)).collect();
        [input, values.iter().map(|value| format!("{value:.9}\n")).collect()]
    })
}

/// A folder of cases and a solution, to be laid out as an ICPC problem package.
pub struct Package<'a> {
    pub cases: &'a str,
    pub count: usize,
    pub solution: &'a str,
    pub tolerance: Option<&'a str>,
}

#[derive(Clone, Copy, Debug)]
pub enum Edition {
    Legacy,
    Current,
}

impl Package<'_> {
    /// Returns the package's folder. No one edition of the format suits every tool.
    pub fn write(&self, lab: &Lab, edition: Edition) -> io::Result<String> {
        let root = format!("{edition:?}/{}", self.cases);
        if lab.path(&root).exists() {
            return Ok(root);
        }
        let put = |name: &str, text: &str| lab.write(&format!("{root}/{name}"), text);
        let common = "name: bench\nuuid: 5f0c7f0e-1b0a-4c56-9d53-3a1f6e2b7c11\nlimits:\n  memory: 1024\n  output: 64\n";
        let statement = "\\problemname{bench}\nA benchmark.\n";
        match edition {
            Edition::Legacy => {
                let flags = self.tolerance.map(|it| format!("validator_flags: float_tolerance {it}\n"));
                put("problem.yaml", &format!("{common}{}", flags.unwrap_or_default()))?;
                put("problem_statement/problem.en.tex", statement)?;
            }
            Edition::Current => {
                put("problem.yaml", &format!("problem_format_version: 2025-09\n{common}  time_limit: 10.0\n"))?;
                put("statement/problem.en.tex", statement)?;
                if let Some(tolerance) = self.tolerance {
                    let args = format!("output_validator_args: [float_tolerance, '{tolerance}']\n");
                    put("data/secret/test_group.yaml", &args)?;
                }
            }
        }
        put("input_validators/any.cpp", "int main() { return 42; }\n")?;
        put("submissions/accepted/solution.cpp", self.solution)?;
        fs::create_dir_all(lab.path(&format!("{root}/data/sample")))?;
        for number in 1..=self.count {
            for (from, to) in [("in", "in"), ("out", "ans")] {
                let link = lab.place(&format!("{root}/data/secret/{number:04}.{to}"))?;
                fs::hard_link(lab.path(&format!("{}/{number}.{from}", self.cases)), link)?;
            }
        }
        Ok(root)
    }
}
