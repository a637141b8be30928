//! One self-contained page. The results go in as JSON, and the script only ever shows them as text.

use base64::Engine;
use sha2::{Digest, Sha256};

use super::page::escape_json;
use crate::model::Report;

const STYLE: &str = include_str!("html/page.css");
const SCRIPT: &str = include_str!("html/page.js");

/// Whether a file with this `start` is such a page, from any release.
pub fn is_ours(start: &str) -> bool {
    start.starts_with("<!doctype html>") && start.contains("<title>judge report</title>")
}

pub fn render(report: &Report) -> String {
    let json = serde_json::to_string(report).expect("a report is plain data");
    let data = escape_json(&json).replace('<', "\\u003c");
    // A browser hashes the script with `\n` line ends, whatever a checkout made of them.
    let script = SCRIPT.replace('\r', "");
    let hash = base64::engine::general_purpose::STANDARD.encode(Sha256::digest(&script));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{hash}'">
<title>judge report</title>
<style>{STYLE}</style>
</head>
<body>
<noscript>This page needs JavaScript to draw the results that it holds.</noscript>
<script id="report" type="application/json">{data}</script>
<script>{script}</script>
</body>
</html>
"#
    )
}
