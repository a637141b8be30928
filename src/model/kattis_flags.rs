//! The flags of the Kattis default output validator, read and written.

use super::{Comparison, Mode, Tolerance};

impl Comparison {
    /// Reads flags such as `case_sensitive float_tolerance 1e-6`. Of two that set one bound, the last counts.
    pub fn from_kattis_flags(flags: &str) -> Result<Comparison, String> {
        let (mut case_sensitive, mut space_change_sensitive) = (false, false);
        let (mut absolute, mut relative) = (None, None);
        let mut words = flags.split_whitespace();
        while let Some(flag) = words.next() {
            let mut bound = || match words.next().map(str::parse::<f64>) {
                Some(Ok(bound)) if bound.is_finite() && bound >= 0.0 => Ok(bound),
                _ => Err(format!("`{flag}` needs a number that is at least 0")),
            };
            match flag {
                "case_sensitive" => case_sensitive = true,
                "space_change_sensitive" => space_change_sensitive = true,
                "float_tolerance" => [absolute, relative] = [Some(bound()?); 2],
                "float_absolute_tolerance" => absolute = Some(bound()?),
                "float_relative_tolerance" => relative = Some(bound()?),
                _ => return Err(format!("the Kattis default validator does not know the flag `{flag}`")),
            }
        }
        let tolerance = absolute.or(relative).map(|_| Tolerance { absolute, relative });
        Ok(Comparison::new(Mode::Kattis { case_sensitive, space_change_sensitive }, tolerance))
    }

    /// The reverse of [`Comparison::from_kattis_flags`].
    pub fn kattis_flags(self) -> String {
        let mut flags = Vec::new();
        if let Mode::Kattis { case_sensitive: true, .. } = self.mode {
            flags.push("case_sensitive".to_owned());
        }
        if let Mode::Kattis { space_change_sensitive: true, .. } = self.mode {
            flags.push("space_change_sensitive".to_owned());
        }
        if let Some(Tolerance { absolute, relative }) = self.tolerance {
            if absolute == relative {
                flags.extend(absolute.map(|bound| format!("float_tolerance {bound:e}")));
            } else {
                flags.extend(absolute.map(|bound| format!("float_absolute_tolerance {bound:e}")));
                flags.extend(relative.map(|bound| format!("float_relative_tolerance {bound:e}")));
            }
        }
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
