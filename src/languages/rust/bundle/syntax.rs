//! Parsing Rust so that every span is a byte range of the text.

use std::ops::Range;
use std::path::Path;

use proc_macro2::{Ident, TokenStream, TokenTree};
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
    let unreadable =
        |cause: syn::Error| fault(format!("this is not valid Rust: {cause}"), cause.span().byte_range().start);
    // A shebang becomes a comment of the same length.
    let lexed = match text.strip_prefix("#!/") {
        Some(rest) => format!("// {rest}").parse::<TokenStream>(),
        None => text.parse(),
    };
    let tokens = lexed.map_err(|cause| {
        fault(
            "this is not valid Rust: a bracket or a quote is unmatched, or a character is stray".to_owned(),
            cause.span().byte_range().start,
        )
    })?;
    Ok((syn::parse2(tokens.clone()).map_err(unreadable)?, tokens))
}

/// An identifier without its `r#`.
pub fn name_of(ident: &Ident) -> String {
    let name = ident.to_string();
    name.strip_prefix("r#").map_or(name.clone(), str::to_owned)
}

pub fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

pub fn is_word(token: Option<&TokenTree>, wanted: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == wanted)
}

/// Whether `::` starts at `index`.
pub fn is_separator(tokens: &[TokenTree], index: usize) -> bool {
    let is_joint =
        matches!(tokens.get(index), Some(TokenTree::Punct(first)) if first.spacing() == proc_macro2::Spacing::Joint);
    is_joint && is_punct(tokens.get(index), ':') && is_punct(tokens.get(index + 1), ':')
}

/// Calls `each` with every token, as an index into the list of its siblings.
pub fn walk(stream: TokenStream, each: &mut impl FnMut(&[TokenTree], usize)) {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        each(&tokens, index);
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
