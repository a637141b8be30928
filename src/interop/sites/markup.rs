//! Reading the HTML that sites answer with.

use scraper::{ElementRef, Html, Selector};

/// Parsing takes time that grows with the square of the nesting, and the largest real pages are far below this.
const TAG_CAP: usize = 20_000;

pub struct Page(Html);

impl Page {
    pub fn parse(html: &str) -> Page {
        let end = html.match_indices('<').nth(TAG_CAP).map_or(html.len(), |(offset, _)| offset);
        Page(Html::parse_document(&html[..end]))
    }

    pub fn all(&self, selector: &str) -> Vec<ElementRef<'_>> {
        within(self.0.root_element(), selector)
    }

    pub fn first(&self, selector: &str) -> Option<ElementRef<'_>> {
        self.all(selector).into_iter().next()
    }

    /// The words of the first match, if it has any.
    pub fn words(&self, selector: &str) -> Option<String> {
        self.first(selector).map(words).filter(|words| !words.is_empty())
    }

    /// The text of the first match, with its blanks and line ends.
    pub fn verbatim(&self, selector: &str) -> Option<String> {
        self.first(selector).map(|element| element.text().collect())
    }

    /// The value of the form field called `name`.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.all("input").into_iter().find(|input| input.attr("name") == Some(name))?.attr("value")
    }
}

pub fn within<'a>(element: ElementRef<'a>, selector: &str) -> Vec<ElementRef<'a>> {
    Selector::parse(selector).map_or_else(|_| Vec::new(), |selector| element.select(&selector).collect())
}

/// What a reader sees of `element`, on one line.
pub fn words(element: ElementRef<'_>) -> String {
    let is_code = |parent: ElementRef<'_>| matches!(parent.value().name(), "script" | "style" | "button");
    let seen = element.descendants().filter(|node| !node.parent().and_then(ElementRef::wrap).is_some_and(is_code));
    let words: Vec<&str> =
        seen.filter_map(|node| node.value().as_text()).flat_map(|text| text.split_whitespace()).collect();
    words.join(" ")
}
