//! Reading text as people save it.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::model::{Bytes, Error, IoContext, Result};

/// The largest source file, manifest or paste that is read.
const TEXT_CAP: Bytes = Bytes::mib(16);

/// Reads all of `reader`, refusing more than `cap`. `name` is for messages.
pub fn read_capped(reader: impl Read, cap: Bytes, name: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(cap.0 + 1).read_to_end(&mut bytes).reading(name)?;
    if bytes.len() as u64 > cap.0 {
        let error = Error::usage(format!("it is larger than the limit of {cap}"));
        return Err(error.in_file(name).help("check that this is the right file"));
    }
    Ok(bytes)
}

/// Reads a file of at most [`TEXT_CAP`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_capped(File::open(path).reading(path)?, TEXT_CAP, path)
}

/// A user's bytes as text: by the byte-order mark, which is dropped, or else as detected.
pub fn decode<'a>(bytes: &'a [u8], name: &Path) -> Result<(Cow<'a, str>, &'static Encoding)> {
    // A short text fits several encodings. With this hint, whatever is valid GBK and not UTF-8 is read as GBK.
    decode_with_hint(bytes, name, Some(b"cn"))
}

/// [`decode`] for a page of prose. A dozen characters are enough to tell GBK from Big5 and Shift-JIS with no hint.
pub fn decode_page<'a>(bytes: &'a [u8], name: &Path) -> Result<Cow<'a, str>> {
    let is_short = bytes.iter().filter(|byte| !byte.is_ascii()).nth(24).is_none();
    Ok(decode_with_hint(bytes, name, is_short.then_some(b"cn"))?.0)
}

fn decode_with_hint<'a>(
    bytes: &'a [u8],
    name: &Path,
    domain: Option<&[u8]>,
) -> Result<(Cow<'a, str>, &'static Encoding)> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, is_malformed) = detector.guess(domain, Utf8Detection::Allow).decode(bytes);
    if is_malformed || text.contains('\0') {
        let error = Error::usage("it is not text, or its encoding cannot be told");
        return Err(error.in_file(name).help("save it as UTF-8"));
    }
    Ok((text, encoding))
}

/// `text` with `\n` for every line end.
pub fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Reads a text file of at most [`TEXT_CAP`] in any encoding that [`decode`] knows, with `\n` line ends.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(unix_lines(&decode(&read_bytes(path)?, path)?.0))
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, WINDOWS_1252};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn decoded(bytes: &[u8]) -> String {
        decode(bytes, Path::new("file")).unwrap().0.into_owned()
    }

    /// Every character of GB 2312's first level, the 3,755 in common use.
    fn common_characters() -> Vec<char> {
        let pairs = (0xB0..=0xD7).flat_map(|row| (0xA1..=0xFE).flat_map(move |cell| [row, cell]));
        GBK.decode(&pairs.collect::<Vec<u8>>()).0.chars().filter(|c| c.is_alphabetic()).collect()
    }

    fn reads_back_from_gbk(text: &str) -> bool {
        let bytes = GBK.encode(text).0;
        // A few pairs of bytes are UTF-8 as well, and nothing can tell those apart.
        str::from_utf8(&bytes).is_ok() || decoded(&bytes) == text
    }

    #[test]
    fn one_character_of_gbk_is_enough() {
        for c in common_characters().into_iter().chain("，。（）密碼們這個張國".chars()) {
            for text in [format!("{c}"), format!("title = '{c}'\n"), format!("// a{c}b\n")] {
                assert!(reads_back_from_gbk(&text), "{text}");
            }
        }
    }

    #[test]
    fn text_that_is_not_gbk_is_still_detected() {
        let text = "title = 'Le café et la crème brûlée à Noël'\n";
        assert_eq!(decoded(&WINDOWS_1252.encode(text).0), text);
        assert!(decode(b"a\0b\0", Path::new("file")).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn short_text_reads_back(characters in prop::collection::vec(prop::sample::select(common_characters()), 1..6)) {
            let text = format!("title = '{}'\n", String::from_iter(characters));
            prop_assert!(reads_back_from_gbk(&text));
            let marked = format!("\u{feff}{text}");
            let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<u8>>();
            for bytes in [text.as_bytes(), marked.as_bytes(), &wide(u16::to_le_bytes), &wide(u16::to_be_bytes)] {
                prop_assert_eq!(decoded(bytes), text.as_str());
            }
        }
    }
}
