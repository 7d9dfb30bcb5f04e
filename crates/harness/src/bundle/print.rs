//! The needed part of the library as one module of a solution.

use anyhow::{Result, bail, ensure};

use super::library::{Import, Item, Library, Module, ModuleId, ROOT};
use super::manifest::Manifest;
use super::needs::{Need, Needs};
use super::tokens::{self, Token, first};
use crate::model::{RUSTC_LINTS, Site};
use crate::term::escape;

struct Printer<'a> {
    library: &'a Library,
    needs: &'a Needs<'a>,
    manifest: &'a Manifest,
    site: &'a Site,
    text: String,
}

/// It starts in a comment. The code is not indented further, since a site limits the size of a source.
pub(super) fn module(
    library: &Library,
    needs: &Needs,
    manifest: &Manifest,
    site: &Site,
) -> Result<String> {
    let credits = String::from_iter(
        manifest
            .credits
            .iter()
            .map(|credit| format!("// {}\n", escape::visible(credit))),
    );
    let lints = RUSTC_LINTS.join(", ");
    let text = format!(
        ", from {}.\n{credits}#[rustfmt::skip]\n#[allow(unknown_lints, {lints}, rust_2024_compatibility, clippy::all)]",
        escape::visible(&manifest.name)
    );
    let mut printer = Printer {
        library,
        needs,
        manifest,
        site,
        text,
    };
    printer.module(ROOT)?;
    Ok(printer.text + "\n")
}

impl Printer<'_> {
    fn module(&mut self, id: ModuleId) -> Result<()> {
        let module = &self.library.modules[id];
        self.on_new_line(module, &module.attributes)?;
        // The import of a macro may lead through a private module.
        self.text += &match module.path.last() {
            Some(name) => format!("\npub mod {name} {{"),
            None => format!("\nmod {} {{", self.manifest.name),
        };
        for (at, item) in module.items.iter().enumerate() {
            match item {
                Item::Code(tokens) if self.needs.modules[id] == Need::Code => {
                    self.on_new_line(module, tokens)?
                }
                Item::Import(import) if self.needs.imports.contains(&(id, at)) => {
                    self.import(module, import)?
                }
                Item::Module(child) if self.needs.modules[*child] > Need::Nothing => {
                    self.module(*child)?
                }
                _ => {}
            }
        }
        self.text += "\n}";
        Ok(())
    }

    fn import(
        &mut self,
        module: &Module,
        Import {
            attributes,
            visibility,
            path,
            line,
        }: &Import,
    ) -> Result<()> {
        let visibility = match &visibility[..] {
            [] => String::new(),
            // A macro that is not exported can have no more.
            [_] => "pub(crate) ".into(),
            all => String::from_iter(all.iter().map(|token| token.text.clone() + " ")),
        };
        let alias =
            (path.segments.last() != Some(&path.name)).then(|| format!(" as {}", path.name));
        let mut tokens = tokens::lex(&format!(
            "{visibility}use {}{};",
            path.segments.join("::"),
            alias.unwrap_or_default()
        ));
        tokens.iter_mut().for_each(|token| token.line = *line);
        self.on_new_line(module, attributes)?;
        self.on_new_line(module, &tokens)
    }

    fn on_new_line(&mut self, module: &Module, tokens: &[Token]) -> Result<()> {
        if tokens
            .first()
            .is_some_and(|first| !first.gap.starts_with('\n'))
        {
            self.text.push('\n');
        }
        for (at, Token { gap, text, line }) in tokens.iter().enumerate() {
            let place = || format!("{}:{line}", module.file.display());
            let before = at.checked_sub(1).map_or("", |before| &tokens[before].text);
            self.text += gap;
            match (before, first(&tokens[at..])) {
                (_, ["include" | "include_str" | "include_bytes" | "env", "!"]) => {
                    bail!(
                        "{}: `{text}!` needs more than the one file that a site gets; write that into the library",
                        place()
                    )
                }
                ("extern", _) | ("(", [_, ")"]) | ("::" | ".", _) if text != "gen" => {
                    self.text += text
                }
                (_, ["crate", _]) => self.text += &format!("{text}::{}", self.manifest.name),
                // A keyword since the edition 2024.
                (_, ["gen", _]) => self.text += "r#gen",
                (_, [_, next]) => {
                    let is_lacking = (next == "::" || matches!(before, "use" | "crate"))
                        && self.manifest.lacking_crates.contains(text)
                        && !module.children.contains_key(text);
                    ensure!(
                        !is_lacking,
                        "{}: it uses the crate `{text}`, which {} does not offer; do without that, or without this module",
                        place(),
                        self.site.title()
                    );
                    self.text += text;
                }
            }
        }
        Ok(())
    }
}
