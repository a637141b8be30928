//! Sizes and durations as people write them.

use std::fmt;
use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Bytes(pub u64);

impl Bytes {
    pub const fn kib(count: u64) -> Bytes {
        Bytes(count.saturating_mul(1 << 10))
    }

    pub const fn mib(count: u64) -> Bytes {
        Bytes(count.saturating_mul(1 << 20))
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match [(30, "GiB"), (20, "MiB"), (10, "KiB")].into_iter().find(|(shift, _)| self.0 >> shift > 0) {
            Some((shift, unit)) if self.0.is_multiple_of(1 << shift) => write!(f, "{} {unit}", self.0 >> shift),
            Some((shift, unit)) => write!(f, "{:.1} {unit}", self.0 as f64 / (1u64 << shift) as f64),
            None => write!(f, "{} B", self.0),
        }
    }
}

/// Splits `1.5 MiB` into its number and its lower-case unit.
fn quantity(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    Some((text[..end].parse().ok()?, text[end..].trim().to_lowercase()))
}

/// Reads a size. `MB` means MiB, as it does on every judge, and so does a bare number.
pub fn parse_size(text: &str) -> Result<Bytes, String> {
    let bad = || format!("`{text}` is not a size; write it like `256MiB`, `1GiB` or `512KiB`");
    let (number, unit) = quantity(text).ok_or_else(bad)?;
    let shift = match unit.as_str() {
        "b" | "byte" | "bytes" => 0,
        "k" | "kb" | "kib" | "kilobytes" => 10,
        "" | "m" | "mb" | "mib" | "megabyte" | "megabytes" => 20,
        "g" | "gb" | "gib" | "gigabyte" | "gigabytes" => 30,
        _ => return Err(bad()),
    };
    let bytes = number * (1u64 << shift) as f64;
    if !(1.0..=(1u64 << 40) as f64).contains(&bytes) {
        return Err(format!("`{text}` is out of range; a size is between 1 byte and 1024GiB"));
    }
    Ok(Bytes(bytes as u64))
}

/// Reads a duration. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let bad = || format!("`{text}` is not a duration; write it like `2s`, `1.5s` or `500ms`");
    let (number, unit) = quantity(text).ok_or_else(bad)?;
    let unit_ms = match unit.as_str() {
        "ms" | "msec" | "milliseconds" | "毫秒" => 1.0,
        "" | "s" | "sec" | "secs" | "second" | "seconds" | "秒" => 1e3,
        "m" | "min" | "minute" | "minutes" => 60e3,
        "h" | "hour" | "hours" => 3600e3,
        _ => return Err(bad()),
    };
    let millis = number * unit_ms;
    if !(1.0..=86_400e3).contains(&millis) {
        return Err(format!("`{text}` is out of range; a duration is between 1ms and 24h"));
    }
    Ok(Duration::from_micros((millis * 1e3).round() as u64))
}

/// Reads a time limit. A large bare number was probably meant in milliseconds, and would let anything pass.
pub fn parse_time_limit(text: &str) -> Result<Duration, String> {
    match text.trim().parse::<f64>() {
        Ok(bare) if bare >= 100.0 => Err(format!("`{text}` has no unit; write `{bare}ms` or `{bare}s`")),
        _ => parse_duration(text),
    }
}

/// Reads a limit on memory or output. A large bare number was probably meant in KiB or bytes.
pub fn parse_size_limit(text: &str) -> Result<Bytes, String> {
    match text.trim().parse::<f64>() {
        Ok(bare) if bare > 16384.0 => Err(format!("`{text}` has no unit; write it like `{bare}KiB`")),
        _ => parse_size(text),
    }
}

/// A duration for people: `0.8 ms`, `120 ms`, `1.25 s`, `2 s`.
pub fn show_duration(duration: Duration) -> String {
    match to_millis(duration) {
        ms if ms < 9.95 => format!("{ms:.1} ms"),
        ms if ms < 999.5 => format!("{ms:.0} ms"),
        ms => format!("{} s", (ms / 10.0).round() / 100.0),
    }
}

/// Milliseconds to the microsecond, as reports hold them.
pub fn to_millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1e3
}

/// The reverse of [`to_millis`]; a figure that is no duration becomes zero.
pub fn from_millis(millis: f64) -> Duration {
    Duration::try_from_secs_f64(millis / 1e3).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn sizes_take_the_spellings_of_judges() {
        for text in ["256MiB", "256 MB", "256m", "256", "262144 KB", "0.25 GB", "256 megabytes"] {
            assert_eq!(parse_size(text), Ok(Bytes::mib(256)), "{text}");
        }
        for text in ["", "MB", "0", "-1MB", "1e3", "9999999GB", "1.2.3MB"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn durations_take_the_spellings_of_judges() {
        for text in ["1.5s", "1500ms", "1.5", "1.5 seconds", "1.5 秒"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(1500)), "{text}");
        }
        for text in ["", "0s", "-1s", "fast", "2 weeks", "100h"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn quantities_are_shown_short() {
        assert_eq!(Bytes::mib(256).to_string(), "256 MiB");
        assert_eq!(Bytes::kib(1900).to_string(), "1.9 MiB");
        assert_eq!(show_duration(Duration::from_micros(840)), "0.8 ms");
        assert_eq!(show_duration(Duration::from_secs(2)), "2 s");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_shown_quantity_reads_back_nearly_the_same(bytes in 1u64..1 << 40, millis in 1u64..86_400_000) {
            let size = parse_size(&Bytes(bytes).to_string()).unwrap();
            prop_assert!(size.0.abs_diff(bytes) <= bytes / 19);
            let time = parse_duration(&show_duration(Duration::from_millis(millis))).unwrap();
            prop_assert!((time.as_millis() as u64).abs_diff(millis) <= 5);
        }
    }
}
