//! The verdicts.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    /// A checker, interactor, generator or validator is at fault.
    Je,
    /// It ran within the limits, with no trusted answer to compare with.
    Ran,
    /// Not run.
    #[default]
    Skip,
}

impl Verdict {
    pub const ALL: [Verdict; 10] = {
        use Verdict::*;
        [Ac, Wa, Tle, Mle, Ole, Re, Ce, Je, Ran, Skip]
    };

    pub fn code(self) -> &'static str {
        match self {
            Verdict::Ac => "AC",
            Verdict::Wa => "WA",
            Verdict::Tle => "TLE",
            Verdict::Mle => "MLE",
            Verdict::Ole => "OLE",
            Verdict::Re => "RE",
            Verdict::Ce => "CE",
            Verdict::Je => "JE",
            Verdict::Ran => "RAN",
            Verdict::Skip => "SKIP",
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Verdict::Ac | Verdict::Ran | Verdict::Skip)
    }

    /// A solution's verdict from those of its cases, in case order.
    pub fn overall(cases: impl IntoIterator<Item = Verdict>) -> Verdict {
        let mut best = Verdict::Skip;
        for verdict in cases {
            match verdict {
                Verdict::Skip => {}
                Verdict::Ran if best == Verdict::Ac => {}
                Verdict::Ac | Verdict::Ran => best = verdict,
                failure => return failure,
            }
        }
        best
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

impl FromStr for Verdict {
    type Err = String;

    fn from_str(text: &str) -> Result<Verdict, String> {
        Verdict::ALL.into_iter().find(|verdict| verdict.code().eq_ignore_ascii_case(text)).ok_or_else(|| {
            format!("`{text}` is not a verdict; {}", super::text::suggest(text, Verdict::ALL.map(Verdict::code)))
        })
    }
}
