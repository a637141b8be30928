//! What counts as a number, and when two are equal or close enough.

use super::modes::method;
use crate::model::{Comparison, Tolerance};

/// A token of more bytes than this is text.
pub const MAX_LEN: usize = 1024;

/// A finite decimal: `[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`.
#[derive(Clone, Copy, Debug)]
pub struct Number<'a> {
    pub text: &'a [u8],
    pub value: f64,
}

/// The word at the start of `bytes`, if all of it is a number.
#[inline]
pub fn leading(bytes: &[u8], in_word: impl Fn(u8) -> bool) -> Option<Number<'_>> {
    let (value, size) = fast_float2::parse_partial::<f64, _>(&bytes[..bytes.len().min(MAX_LEN)]).ok()?;
    let is_whole = !bytes.get(size).is_some_and(|&next| in_word(next));
    if is_whole && value.is_finite() { Some(Number { text: &bytes[..size], value }) } else { None }
}

pub fn parse(token: &[u8]) -> Option<Number<'_>> {
    leading(token, |_| true)
}

impl Number<'_> {
    #[inline]
    pub fn is_integer(&self) -> bool {
        !self.text.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E'))
    }

    /// JSON's grammar has no `+1`, `01`, `.5` or `5.`.
    pub fn is_json(&self) -> bool {
        let digits = self.text.strip_prefix(b"-").unwrap_or(self.text);
        let after_point = digits.iter().position(|&byte| byte == b'.').map(|point| digits.get(point + 1));
        !matches!(digits, [b'+' | b'.', ..] | [b'0', b'0'..=b'9', ..])
            && after_point.is_none_or(|next| next.is_some_and(u8::is_ascii_digit))
    }

    pub fn decimal(&self) -> Decimal {
        Decimal::of(self.text)
    }
}

/// The exact value of a number, in a form that equal values share.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decimal {
    negative: bool,
    digits: Vec<u8>,
    exponent: i64,
}

impl Decimal {
    fn of(text: &[u8]) -> Decimal {
        let mut parts = text.split(|byte| matches!(byte, b'e' | b'E'));
        let mantissa = parts.next().unwrap_or_default();
        let mut digits: Vec<u8> =
            mantissa.iter().copied().filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0').collect();
        let Some(last) = digits.iter().rposition(|&digit| digit != b'0') else { return Decimal::default() };
        let places = mantissa.iter().position(|&byte| byte == b'.').map_or(0, |point| mantissa.len() - point - 1);
        let written = parts.next().map_or(Some(0), |exponent| str::from_utf8(exponent).ok()?.parse::<i32>().ok());
        let Some(written) = written else {
            // An exponent beyond all use: such a number equals only its own spelling.
            return Decimal { negative: false, digits: text.to_vec(), exponent: i64::from(i32::MIN) };
        };
        let exponent = i64::from(written) - places as i64 + (digits.len() - last - 1) as i64;
        digits.truncate(last + 1);
        Decimal { negative: text.starts_with(b"-"), digits, exponent }
    }

    /// The digits as an integer, with the exponent, if they fit.
    fn scaled(&self) -> Option<(i128, i64)> {
        let size: i128 = if self.digits.is_empty() { 0 } else { str::from_utf8(&self.digits).ok()?.parse().ok()? };
        Some((if self.negative { -size } else { size }, self.exponent))
    }
}

/// A tolerance, with the rule for integers that goes with the mode.
#[derive(Clone, Copy)]
pub struct Closeness {
    tolerance: Tolerance,
    /// Every number is read as a double, integers too.
    doubles: bool,
    /// Two decimals that share this many places are close, whatever digits follow.
    pub sure_places: usize,
}

impl Closeness {
    pub fn of(comparison: Comparison) -> Option<Closeness> {
        let doubles = method(comparison.mode).all_doubles;
        let tolerance = comparison.tolerance?;
        let steps = [1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9];
        let step = steps.iter().position(|&step| tolerance.absolute.is_some_and(|bound| step <= bound));
        Some(Closeness { tolerance, doubles, sure_places: step.map_or(usize::MAX, |index| index + 1) })
    }

    #[inline]
    pub fn accepts(&self, expected: Number<'_>, found: Number<'_>) -> bool {
        if !self.doubles && expected.is_integer() && found.is_integer() {
            // `%.0f` prints `-0`, but `007` is not `7`.
            let is_zero = |text: &[u8]| matches!(text, b"0" | b"-0");
            return expected.text == found.text || (is_zero(expected.text) && is_zero(found.text));
        }
        self.is_within(expected, found)
    }

    /// No number that passes for `expected` is further from it than this, with room for rounding.
    pub fn reach(&self, expected: f64) -> f64 {
        let Tolerance { absolute, relative } = self.tolerance;
        let bound = absolute.unwrap_or(0.0).max(relative.unwrap_or(0.0) * expected.abs());
        bound + 32.0 * f64::EPSILON * (bound + expected.abs()) + 2.0 * f64::MIN_POSITIVE
    }

    #[inline]
    pub fn is_within(&self, expected: Number<'_>, found: Number<'_>) -> bool {
        let Tolerance { absolute, relative } = self.tolerance;
        let bound = absolute.unwrap_or(-1.0).max(relative.map_or(-1.0, |share| share * expected.value.abs()));
        let error = (expected.value - found.value).abs();
        let rounding = 8.0 * f64::EPSILON * expected.value.abs().max(found.value.abs()) + f64::MIN_POSITIVE;
        if self.doubles || (error - bound).abs() > rounding {
            return error <= bound;
        }
        let (expected, found) = (expected.decimal(), found.decimal());
        expected == found || self.is_within_exactly(&expected, &found).unwrap_or(error < bound)
    }

    /// Decides in decimal what rounding would decide in binary. None when the digits are too many.
    #[cold]
    fn is_within_exactly(&self, expected: &Decimal, found: &Decimal) -> Option<bool> {
        let (expected, found) = (expected.scaled()?, found.scaled()?);
        let written = |bound: Option<f64>| Decimal::of(format!("{:e}", bound.unwrap_or(0.0)).as_bytes()).scaled();
        let (absolute, share) = (written(self.tolerance.absolute)?, written(self.tolerance.relative)?);
        let relative = (share.0.checked_mul(expected.0.abs())?, share.1 + expected.1);
        let unit = expected.1.min(found.1).min(absolute.1).min(relative.1);
        let units = |(digits, exponent): (i128, i64)| {
            digits.checked_mul(10i128.checked_pow(u32::try_from(exponent - unit).ok()?)?)
        };
        Some(units(expected)?.checked_sub(units(found)?)?.checked_abs()? <= units(absolute)?.max(units(relative)?))
    }
}
