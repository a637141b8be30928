//! The verdicts.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Display, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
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
    pub fn code(self) -> &'static str {
        self.into()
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

impl FromStr for Verdict {
    type Err = String;

    fn from_str(text: &str) -> Result<Verdict, String> {
        let all = || Verdict::VARIANTS.iter().copied();
        let unknown = || format!("`{text}` is not a verdict; {}", super::text::suggest(text, all().map(Verdict::code)));
        all().find(|verdict| verdict.code().eq_ignore_ascii_case(text)).ok_or_else(unknown)
    }
}
