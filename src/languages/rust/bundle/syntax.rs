//! Parsing Rust so that every span is a byte range of the text.

use std::ops::Range;
use std::path::Path;

use proc_macro2::{Ident, LexError, Spacing, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Item};

use crate::languages::rust::{MAX_NESTING, SYNTAX};
use crate::model::{Error, Result};

pub fn range(node: &impl Spanned) -> Range<usize> {
    node.span().byte_range()
}

pub fn parse(text: &str, file: &Path) -> Result<(syn::File, TokenStream)> {
    let bare = SYNTAX.code_only(text);
    let mut depth = 0usize;
    let too_deep = bare.bytes().position(|byte| {
        depth = (depth + usize::from(b"([{".contains(&byte))).saturating_sub(usize::from(b")]}".contains(&byte)));
        depth > MAX_NESTING
    });
    let fault = |message: String, at: usize| {
        let help = SYNTAX.paste_damage(text).unwrap_or_else(|| "make the file compile, then bundle it".to_owned());
        Error::usage(message).in_file(file).at(text, at).help(help)
    };
    if let Some(at) = too_deep {
        return Err(fault(format!("brackets nest deeper than the limit of {MAX_NESTING}"), at));
    }
    let invalid = |why: &str, at: Span| fault(format!("this is not valid Rust: {why}"), at.byte_range().start);
    // A shebang becomes a comment of the same length.
    let lexed = text.strip_prefix("#!/").map_or_else(|| text.parse(), |rest| format!("// {rest}").parse());
    let why = "a bracket or a quote is unmatched, or a character is stray";
    let tokens: TokenStream = lexed.map_err(|cause: LexError| invalid(why, cause.span()))?;
    Ok((syn::parse2(tokens.clone()).map_err(|cause| invalid(&cause.to_string(), cause.span()))?, tokens))
}

pub fn name_of(ident: &Ident) -> String {
    ident.unraw().to_string()
}

/// A token among its siblings, which are reached by their offsets from it.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub tokens: &'a [TokenTree],
    pub index: usize,
}

impl<'a> Cursor<'a> {
    pub fn get(self, offset: isize) -> Option<&'a TokenTree> {
        self.tokens.get(self.index.checked_add_signed(offset)?)
    }

    /// `text` is a word, or one character of punctuation.
    pub fn is(self, offset: isize, text: &str) -> bool {
        match self.get(offset) {
            Some(TokenTree::Ident(word)) => word == text,
            Some(TokenTree::Punct(punct)) => text.starts_with(punct.as_char()),
            _ => false,
        }
    }

    /// Whether `::` starts at `offset`.
    pub fn is_separator(self, offset: isize) -> bool {
        let is_joint = matches!(self.get(offset), Some(TokenTree::Punct(first)) if first.spacing() == Spacing::Joint);
        is_joint && self.is(offset, ":") && self.is(offset + 1, ":")
    }
}

/// Calls `each` with every token, at any depth.
pub fn walk(stream: TokenStream, each: &mut impl FnMut(&TokenTree, Cursor)) {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        each(token, Cursor { tokens: &tokens, index });
        if let TokenTree::Group(group) = token {
            walk(group.stream(), each);
        }
    }
}

pub fn has_attribute(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident(name))
}

/// An item's attributes, and the name that it defines.
pub fn parts(item: &Item) -> (&[Attribute], Option<&Ident>) {
    match item {
        Item::Const(item) => (&item.attrs, Some(&item.ident)),
        Item::Enum(item) => (&item.attrs, Some(&item.ident)),
        Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
        Item::Macro(item) => (&item.attrs, item.ident.as_ref()),
        Item::Mod(item) => (&item.attrs, Some(&item.ident)),
        Item::Static(item) => (&item.attrs, Some(&item.ident)),
        Item::Struct(item) => (&item.attrs, Some(&item.ident)),
        Item::Trait(item) => (&item.attrs, Some(&item.ident)),
        Item::Type(item) => (&item.attrs, Some(&item.ident)),
        Item::Union(item) => (&item.attrs, Some(&item.ident)),
        Item::ExternCrate(item) => (&item.attrs, None),
        Item::ForeignMod(item) => (&item.attrs, None),
        Item::Impl(item) => (&item.attrs, None),
        Item::Use(item) => (&item.attrs, None),
        _ => (&[], None),
    }
}
