//! The flags of the Kattis default output validator, read and written.

use super::{Comparison, Mode, Tolerance};

impl Comparison {
    /// Reads flags such as `case_sensitive float_tolerance 1e-6`. Of two that set one bound, the last counts.
    pub fn from_kattis_flags(flags: &str) -> Result<Comparison, String> {
        let (mut case_sensitive, mut space_change_sensitive) = (false, false);
        let (mut absolute, mut relative) = (None, None);
        let mut words = flags.split_whitespace();
        while let Some(flag) = words.next() {
            match flag {
                "case_sensitive" => case_sensitive = true,
                "space_change_sensitive" => space_change_sensitive = true,
                "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                    let bound = words.next().and_then(|word| word.parse::<f64>().ok());
                    let bound = bound.filter(|bound| bound.is_finite() && *bound >= 0.0);
                    let bound = bound.ok_or_else(|| format!("`{flag}` needs a number that is at least 0"))?;
                    absolute = Some(bound).filter(|_| flag != "float_relative_tolerance").or(absolute);
                    relative = Some(bound).filter(|_| flag != "float_absolute_tolerance").or(relative);
                }
                _ => return Err(format!("the Kattis default validator does not know the flag `{flag}`")),
            }
        }
        let tolerance = absolute.or(relative).map(|_| Tolerance { absolute, relative });
        Ok(Comparison { mode: Mode::Kattis { case_sensitive, space_change_sensitive }, tolerance })
    }

    /// The reverse of [`Comparison::from_kattis_flags`].
    pub fn kattis_flags(self) -> String {
        let mut flags = Vec::new();
        if let Mode::Kattis { case_sensitive, space_change_sensitive } = self.mode {
            flags.extend(case_sensitive.then(|| "case_sensitive".to_owned()));
            flags.extend(space_change_sensitive.then(|| "space_change_sensitive".to_owned()));
        }
        let bounds = match self.tolerance {
            Some(Tolerance { absolute, relative }) if absolute == relative => vec![("", absolute)],
            Some(Tolerance { absolute, relative }) => vec![("absolute_", absolute), ("relative_", relative)],
            None => Vec::new(),
        };
        flags
            .extend(bounds.into_iter().filter_map(|(kind, bound)| Some(format!("float_{kind}tolerance {:e}", bound?))));
        flags.join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_are_written_as_they_are_read() {
        for flags in
            ["", "case_sensitive float_tolerance 1e-6", "space_change_sensitive float_relative_tolerance 2.5e-3"]
        {
            assert_eq!(Comparison::from_kattis_flags(flags).unwrap().kattis_flags(), flags);
        }
        for flags in ["case_insensitive", "float_tolerance", "float_tolerance nan", "float_tolerance -1"] {
            assert!(Comparison::from_kattis_flags(flags).is_err(), "{flags}");
        }
    }
}
