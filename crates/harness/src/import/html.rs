//! A page as its text, and a flat list of the elements over that text. No tree is built, so the
//! work is linear however deep the page nests.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

const MAX_ELEMENTS: usize = 100_000;
/// Elements that stand on lines of their own.
const BLOCKS: [&[u8]; 10] = [
    b"div", b"h1", b"h2", b"h3", b"h4", b"li", b"p", b"pre", b"td", b"tr",
];

pub(super) struct Page {
    pub(super) text: String,
    /// In the order of their start tags.
    pub(super) elements: Vec<Element>,
}

pub(super) struct Element {
    tag: StartTag<()>,
    start: usize,
    /// `None` if it was never closed.
    end: Option<usize>,
}

impl Element {
    pub(super) fn is(&self, name: &str) -> bool {
        *self.tag.name == name.as_bytes()
    }

    pub(super) fn has_class(&self, class: &str) -> bool {
        self.attribute("class")
            .split_whitespace()
            .any(|word| word == class)
    }

    /// An attribute's value, or an empty string.
    pub(super) fn attribute(&self, name: &str) -> &str {
        let value = self.tag.attributes.get(name.as_bytes());
        value
            .and_then(|value| str::from_utf8(value).ok())
            .unwrap_or_default()
    }
}

impl Page {
    pub(super) fn parse(html: &str) -> Result<Self> {
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        let mut text = String::new();
        let mut elements = Vec::<Element>::new();
        let mut open: HashMap<Vec<u8>, Vec<usize>> = HashMap::new();
        let mut just_opened: Option<usize> = None;

        for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
            let parent = just_opened.take().map(|index| &elements[index]);
            let in_pre = open.get(&b"pre"[..]).is_some_and(|open| !open.is_empty());
            let is_block = |name: &[u8]| BLOCKS.contains(&name) && (name == b"pre" || !in_pre);
            // Code and formulas are set off as in Markdown.
            let mark = |name: &[u8]| match name {
                b"code" if !in_pre => "`",
                b"var" if !in_pre => "$",
                _ => "",
            };
            match token {
                Token::StartTag(tag) => {
                    ensure!(
                        elements.len() < MAX_ELEMENTS,
                        "it has more than the limit of {MAX_ELEMENTS} elements"
                    );
                    if *tag.name == b"br" || is_block(&tag.name) {
                        text.push('\n');
                    }
                    text += if *tag.name == b"sup" && !in_pre {
                        "^"
                    } else {
                        mark(&tag.name)
                    };
                    just_opened = Some(elements.len());
                    open.entry(tag.name.to_vec())
                        .or_default()
                        .push(elements.len());
                    elements.push(Element {
                        tag,
                        start: text.len(),
                        end: None,
                    });
                }
                Token::EndTag(tag) => {
                    if let Some(index) = open.get_mut(&*tag.name).and_then(Vec::pop) {
                        elements[index].end = Some(text.len());
                    }
                    text += mark(&tag.name);
                    // A page that numbers the lines of a block makes a list of them.
                    if is_block(&tag.name) || *tag.name == b"li" {
                        text.push('\n');
                    }
                }
                Token::String(_)
                    if parent.is_some_and(|parent| parent.is("script") || parent.is("style")) => {}
                Token::String(words) => {
                    // As in a browser, a line break straight after `<pre>` is not part of it.
                    let after_pre = parent.is_some_and(|parent| parent.is("pre"));
                    let skip = usize::from(after_pre && words.starts_with(b"\n"));
                    text += &String::from_utf8_lossy(&words[skip..]);
                }
                Token::Error(_) => just_opened = parent.map(|_| elements.len() - 1),
                _ => {}
            }
        }
        Ok(Self { text, elements })
    }

    /// The element's text, unless the page ends inside it.
    pub(super) fn text_of(&self, element: &Element) -> Option<&str> {
        Some(&self.text[element.start..element.end?])
    }

    /// From the start of one element to that of another, or to the end.
    pub(super) fn text_between(&self, from: &Element, to: Option<&Element>) -> &str {
        &self.text[from.start..to.map_or(self.text.len(), |to| to.start)]
    }

    /// The element with that id, and all that follow it.
    pub(super) fn starting_at(&self, id: &str) -> impl Iterator<Item = &Element> {
        self.elements
            .iter()
            .skip_while(move |element| element.attribute("id") != id)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(
        "<pre id=a> 1 &lt;&amp;&#50;&nbsp;\r\n\n</pre>",
        Some(" 1 <&2\u{a0}\n\n")
    )]
    #[case("<PRE ID='a'>\n\n1<br><b>2</b></PRE>", Some("\n1\n2"))]
    #[case("<pre id=a>1 < 2</pre>", Some("1 < 2"))]
    #[case(
        "<script>'<pre id=a>no</pre>'</script><!-- <pre id=a> --><pre id=a></pre>",
        Some("")
    )]
    #[case("<pre id=a>cut of", None)]
    fn text_is_what_a_browser_shows(#[case] html: &str, #[case] text: Option<&str>) {
        let page = Page::parse(html).unwrap();
        assert_eq!(page.text_of(page.starting_at("a").next().unwrap()), text);
    }
}
