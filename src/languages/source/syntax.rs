//! How a language writes its comments and strings.

pub struct Syntax {
    pub line_comment: &'static str,
    /// A backslash at the end of a line comment continues it.
    pub continues_comments: bool,
    pub block_comments: BlockComments,
    /// The characters that may open a string.
    pub quotes: &'static [u8],
    /// `None` when the quote opens no string.
    pub quoting: fn(Quote) -> Option<Quoting>,
    pub has_regex_literals: bool,
    pub has_triple_quotes: bool,
    /// An ordinary string may span lines.
    pub has_multiline_strings: bool,
    pub has_lifetimes: bool,
    pub has_decrement: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockComments {
    None,
    Flat,
    Nested,
}

impl Syntax {
    pub const fn like_c(quoting: fn(Quote) -> Option<Quoting>) -> Syntax {
        Syntax {
            line_comment: "//",
            continues_comments: false,
            block_comments: BlockComments::Flat,
            quotes: b"\"'",
            quoting,
            has_regex_literals: false,
            has_triple_quotes: false,
            has_multiline_strings: false,
            has_lifetimes: false,
            has_decrement: true,
        }
    }
}

/// One of [`Syntax::quotes`], at byte `at` of `code`.
#[derive(Clone, Copy)]
pub struct Quote<'a> {
    pub code: &'a str,
    pub at: usize,
}

impl<'a> Quote<'a> {
    pub fn mark(self) -> u8 {
        self.code.as_bytes()[self.at]
    }

    pub fn prefix(self) -> &'a [u8] {
        last_word(&self.code.as_bytes()[..self.at])
    }

    pub fn after(self) -> &'a str {
        &self.code[self.at + 1..]
    }

    pub fn plain(self) -> Quoting {
        Quoting { opener: 1, closer: vec![self.mark()], escapes: true, multiline: false, interpolation: None }
    }

    /// `None` unless two more of the same quote follow.
    pub fn triple(self) -> Option<Quoting> {
        let three = [self.mark(); 3];
        let is_triple = self.code.as_bytes()[self.at..].starts_with(&three);
        is_triple.then(|| Quoting { escapes: true, ..Quoting::raw(3, three.to_vec()) })
    }
}

/// How one kind of string ends.
pub struct Quoting {
    /// The length of what opens it.
    pub opener: usize,
    pub closer: Vec<u8>,
    pub escapes: bool,
    pub multiline: bool,
    /// What opens an embedded expression, which `}` closes.
    pub interpolation: Option<&'static str>,
}

impl Quoting {
    pub fn raw(opener: usize, closer: Vec<u8>) -> Quoting {
        Quoting { opener, closer, escapes: false, multiline: true, interpolation: None }
    }
}

/// The letters and digits that `bytes` ends with. Only their tail matters, so a long run is cut.
pub fn last_word(bytes: &[u8]) -> &[u8] {
    let length = bytes.iter().rev().take(64).take_while(|&&b| b.is_ascii_alphanumeric() || b == b'_').count();
    &bytes[bytes.len() - length..]
}
