//! Taking web addresses apart and putting them together.

use url::{Host, Url};

use crate::model::{Error, Result, text};

/// Reads an `http` or `https` address, and drops any login in it.
pub fn web_address(text: &str) -> Result<Url> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.and_then(|url| origin_of(&url).join(&format!(".{}", &url[url::Position::BeforePath..])).ok()).ok_or_else(|| {
        Error::usage(format!("`{}` is not a web address", text::clip(text, 200)))
            .help("it starts with https:// or http://")
    })
}

/// The root of the server that `url` is on.
pub fn origin_of(url: &Url) -> Url {
    Url::parse(&url.origin().ascii_serialization()).unwrap_or_else(|_| url.clone())
}

/// `base` with more segments on its path.
pub fn below(base: &Url, path: &[&str]) -> Url {
    let mut url = base.clone();
    if let Ok(mut segments) = url.path_segments_mut() {
        // The parser drops these only after it has looked for `..`.
        segments.pop_if_empty().extend(path.iter().map(|part| part.replace(['\t', '\n', '\r'], "")));
    }
    url
}

pub fn path_of(url: &Url) -> Vec<&str> {
    url.path().split('/').filter(|part| !part.is_empty()).collect()
}

/// The value of `key` in the query, unless it is empty.
pub fn query_value(url: &Url, key: &str) -> Option<String> {
    url.query_pairs().find(|(name, value)| name == key && !value.is_empty()).map(|(_, value)| value.into_owned())
}

/// Whether the host of `url` is `domain` or one of its subdomains.
pub fn is_on(url: &Url, domain: &str) -> bool {
    format!(".{}", url.host_str().unwrap_or_default()).ends_with(&format!(".{domain}"))
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

/// Whether `url` has the origin of `base`, whose path ends in `/`, and lies under that path.
pub fn is_below(url: &Url, base: &Url) -> bool {
    url.origin() == base.origin() && format!("{}/", url.path()).starts_with(base.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_origin_and_folder_count_as_the_site() {
        let base = Url::parse("https://oj.test/judge/").unwrap();
        for (url, expected) in [
            ("https://oj.test/judge", true),
            ("https://OJ.test:443/judge/api", true),
            ("http://oj.test/judge/", false),
            ("https://oj.test:8443/judge/", false),
            ("https://oj.test/judge2/", false),
            ("https://oj.test/judge/%2e%2e/other", false),
            ("https://oj.test@evil.test/judge/", false),
            ("https://oj.test.evil.test/judge/", false),
        ] {
            assert_eq!(is_below(&Url::parse(url).unwrap(), &base), expected, "{url}");
        }
    }
}
