//! What a testlib program's exit code and first words mean.

use super::CheckResult;
use super::convention::{Exit, Reading};
use crate::model::{SCORE_SLACK, Verdict, Worth, show_score};

const OPENINGS: [&str; 7] =
    ["ok ", "wrong answer ", "wrong output format ", "unexpected eof ", "FAIL ", "points ", "partially correct ("];

/// What the number given to `quitp` counts. testlib leaves that to the judge.
#[derive(Clone, Copy)]
pub enum Unit {
    /// A fraction up to 1, and else a percentage.
    Either,
    Percent,
    Points,
}

/// The code alone does not tell: `_pc(0)` exits with 0, and `_pc(1)` with 1.
pub fn read(exit: &Exit<'_>, unit: Unit) -> Reading {
    // Debug lines may come first, and the lines after it may quote the solution.
    let opening = |line| OPENINGS.into_iter().find_map(|opening| Some((opening, str::strip_prefix(line, opening)?)));
    let (opening, rest) = exit.stderr.lines().find_map(opening).unwrap_or_default();
    let message = exit.said();
    match (exit.code, opening) {
        (code, "partially correct (") => {
            let percent = rest.split(')').next().and_then(|number| number.parse::<u8>().ok());
            // Some builds add 50 to the code.
            let percent =
                percent.filter(|&percent| percent <= 100 && [0, 50].contains(&code.wrapping_sub(percent.into())));
            let percent = percent.ok_or("gave a partial result that is no percentage, or exited with another code")?;
            Ok(CheckResult::share(f64::from(percent) / 100.0, message))
        }
        (3, _) | (_, "FAIL ") => Err("reported a failure of its own, or a bad input or answer file".to_owned()),
        (7, _) => {
            let points = rest.split(' ').next().and_then(|number| number.parse::<f64>().ok());
            let points = points.filter(|&points| opening == "points " && points >= 0.0);
            let points = points.ok_or("exited with code 7, but did not print `points` and a number from 0 up")?;
            by_points(points, unit, exit.worth, message)
        }
        (0, "" | "ok ") => Ok(CheckResult::new(Verdict::Ac, message)),
        (0, _) => Err(format!("exited with code 0, which accepts, but printed `{}`", opening.trim())),
        (1 | 2 | 4 | 8, _) => Ok(CheckResult::new(Verdict::Wa, message)),
        _ => Err(exit.unknown("testlib knows only 0 (accepted), 1, 2, 4 and 8 (wrong), 3 (failure) and 7 (points)")),
    }
}

fn by_points(points: f64, unit: Unit, worth: Option<Worth>, message: &str) -> Reading {
    let full = match (unit, worth) {
        (Unit::Either, _) if points <= 1.0 => 1.0,
        (Unit::Either | Unit::Percent, _) => 100.0,
        (Unit::Points, Some(Worth(full))) if full > 0.0 => full,
        (Unit::Points, None) if points == 0.0 => return Ok(CheckResult::new(Verdict::Wa, message)),
        (Unit::Points, _) => {
            let message = format!("the case is worth no points, so the jury's points do not tell: {message}");
            return Ok(CheckResult::new(Verdict::Ran, &message));
        }
    };
    if points > full + SCORE_SLACK {
        return Err(format!("gave {} points, but the most for this case is {}", show_score(points), show_score(full)));
    }
    // A third of a subtask is printed with ten decimals.
    let is_full = matches!(unit, Unit::Points) && points > full - SCORE_SLACK;
    Ok(CheckResult::share(if is_full { 1.0 } else { points / full }, message))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Award;

    fn ruled(code: i32, stderr: &str) -> Option<(Verdict, Option<Award>)> {
        let result = read(&Exit { code, stdout: "", stderr, feedback: "".as_ref(), worth: None }, Unit::Either).ok()?;
        Some((result.verdict, result.award))
    }

    #[test]
    fn a_partial_result_is_wrong_whatever_its_exit_code() {
        assert_eq!(ruled(0, "partially correct (0) none"), Some((Verdict::Wa, None)));
        assert_eq!(ruled(3, "partially correct (3) few"), Some((Verdict::Wa, Some(Award::Fraction(0.03)))));
        assert_eq!(ruled(90, "partially correct (40) "), Some((Verdict::Wa, Some(Award::Fraction(0.4)))));
        assert_eq!(ruled(100, "partially correct (100) "), Some((Verdict::Ac, None)));
        assert_eq!(ruled(1, "partially correct (100) "), None);
    }

    #[test]
    fn points_are_a_fraction_or_else_a_percentage() {
        for stderr in ["points 0.5 half", "points 50", "n = 3\npoints 0.5\n"] {
            assert_eq!(ruled(7, stderr), Some((Verdict::Wa, Some(Award::Fraction(0.5)))), "{stderr}");
        }
        assert_eq!(ruled(7, "points 1.0 all"), Some((Verdict::Ac, None)));
        for stderr in ["", "ok 1", "points nan", "points -1", "points 101"] {
            assert_eq!(ruled(7, stderr), None, "{stderr}");
        }
    }

    #[test]
    fn words_that_contradict_the_code_are_a_failure() {
        assert_eq!(ruled(0, "wrong answer 2 is not 3"), None);
        assert_eq!(ruled(1, "FAIL bad answer"), None);
        assert_eq!(ruled(1, "wrong answer found:\npartially correct (100) "), Some((Verdict::Wa, None)));
    }
}
