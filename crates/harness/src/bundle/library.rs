//! The library's modules, and the names that each defines or imports.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::manifest::Manifest;
use super::paths::{self, Path};
use super::tokens::{self, Token, first};
use crate::text;
use crate::workspace::{MAX_SOURCE_MIB, Workspace};

/// A `#[path]` can make a module its own child.
const MAX_DEPTH: usize = 32;
const MAX_MODULES: usize = 100_000;

/// An index into [`Library::modules`].
pub(super) type ModuleId = usize;
pub(super) const ROOT: ModuleId = 0;

#[derive(Default)]
pub(super) struct Library {
    pub(super) modules: Vec<Module>,
    /// The modules that define each macro, and each type or trait.
    pub(super) macros: HashMap<String, Vec<ModuleId>>,
    pub(super) types: HashMap<String, Vec<ModuleId>>,
    /// The traits that have a method of each name.
    pub(super) traits: HashMap<String, Vec<String>>,
    /// Each `impl`, with the names before its body. A macro's call counts as one, with all of its names.
    pub(super) impls: Vec<(ModuleId, Vec<String>)>,
}

#[derive(Default)]
pub(super) struct Module {
    /// From the library's root.
    pub(super) path: Vec<String>,
    pub(super) parent: Option<ModuleId>,
    pub(super) file: PathBuf,
    pub(super) attributes: Vec<Token>,
    pub(super) items: Vec<Item>,
    pub(super) children: HashMap<String, ModuleId>,
    pub(super) names: HashSet<String>,
    /// The places among the items of each name's imports. Globs are under `*`.
    pub(super) imports: HashMap<String, Vec<usize>>,
}

pub(super) enum Item {
    Code(Vec<Token>),
    Import(Import),
    Module(ModuleId),
}

/// One path of a `use`.
pub(super) struct Import {
    pub(super) attributes: Vec<Token>,
    pub(super) visibility: Vec<Token>,
    pub(super) path: Path,
    pub(super) line: usize,
}

struct Reader<'a> {
    workspace: &'a Workspace,
    manifest: &'a Manifest,
    library: Library,
    /// The names in the definition of each macro so far.
    macro_words: HashMap<String, Vec<String>>,
}

impl Library {
    pub(super) fn read(workspace: &Workspace, manifest: &Manifest) -> Result<Self> {
        let mut reader = Reader {
            workspace,
            manifest,
            library: Self::default(),
            macro_words: HashMap::new(),
        };
        let file = manifest.root_file.clone();
        reader.library.modules.push(Module {
            file: file.clone(),
            ..Module::default()
        });
        reader.add_items(ROOT, &reader.tokens(&file)?, &file.with_file_name(""))?;
        Ok(reader.library)
    }
}

impl Module {
    pub(super) fn import(&self, at: usize) -> Option<&Import> {
        match &self.items[at] {
            Item::Import(import) => Some(import),
            _ => None,
        }
    }

    /// The name, and those that it is an alias of.
    pub(super) fn meanings<'a>(&'a self, name: &'a String) -> impl Iterator<Item = &'a String> {
        let places = self.imports.get(name).into_iter().flatten();
        let imported = places.filter_map(|&at| self.import(at)?.path.segments.last());
        imported.chain([name])
    }

    fn add_import(&mut self, import: Import) {
        let Path { segments, name } = &import.path;
        let name = segments.last().filter(|_| name == "_").unwrap_or(name);
        self.imports
            .entry(name.clone())
            .or_default()
            .push(self.items.len());
        self.items.push(Item::Import(import));
    }
}

impl Reader<'_> {
    fn tokens(&self, file: &std::path::Path) -> Result<Vec<Token>> {
        let text = text::read_utf8(&self.workspace.path(file), MAX_SOURCE_MIB);
        let text = text.with_context(|| format!("cannot read {}", file.display()))?;
        Ok(tokens::configured(
            &tokens::lex(&text),
            &self.manifest.features,
        ))
    }

    /// `folder` has the files of its children.
    fn add_items(
        &mut self,
        id: ModuleId,
        mut rest: &[Token],
        folder: &std::path::Path,
    ) -> Result<()> {
        while let Some(inner) = tokens::attribute(rest).filter(|all| all[1].text == "!") {
            self.library.modules[id]
                .attributes
                .extend([&inner[..1], &inner[2..]].concat());
            rest = &rest[inner.len()..];
        }
        while let Some(start) = rest.first() {
            let parts @ [attributes, visibility, body] = tokens::item(rest);
            let (whole, line) = (parts.concat(), start.line);
            let place = format!("{}:{line}", self.library.modules[id].file.display());
            ensure!(
                !body.is_empty(),
                "{place}: this is no item; make the library compile first"
            );
            rest = &rest[whole.len()..];
            let module = &mut self.library.modules[id];
            match first(body) {
                ["mod", _] => self.add_child(id, attributes, body, folder, place)?,
                ["use", _] => {
                    // The comment above it may be a licence.
                    let gap = Some(start.gap.trim_end().to_owned()).filter(|gap| !gap.is_empty());
                    module.items.extend(gap.map(|gap| {
                        Item::Code(vec![Token {
                            gap,
                            ..Token::default()
                        }])
                    }));
                    let mut all = Vec::new();
                    paths::read(&mut &body[1..], Vec::new(), 0, &mut all);
                    for path in all {
                        module.add_import(Import {
                            attributes: attributes.into(),
                            visibility: visibility.into(),
                            path,
                            line,
                        });
                    }
                }
                ["macro_rules", "!"] => self.add_macro(id, whole, first::<3>(body)[2]),
                _ => self.add_code(id, whole, body),
            }
        }
        Ok(())
    }

    fn add_child(
        &mut self,
        parent: ModuleId,
        attributes: &[Token],
        body: &[Token],
        folder: &std::path::Path,
        place: String,
    ) -> Result<()> {
        let [_, name, next] = first(body);
        let (id, own) = (
            self.library.modules.len(),
            &mut self.library.modules[parent],
        );
        ensure!(
            own.path.len() < MAX_DEPTH && id < MAX_MODULES,
            "{place}: the modules nest too deeply; see whether a `#[path]` leads in a circle"
        );
        own.children.insert(name.into(), id);
        own.items.push(Item::Module(id));
        let (mut attributes, mut file) = (attributes.to_vec(), own.file.clone());
        let path = [&own.path[..], &[name.into()]].concat();
        let mut folder = folder.join(name.trim_start_matches("r#"));
        let stated = (0..attributes.len()).find(|&at| {
            first(&attributes[at..]) == ["#", "[", "path", "="] && at + 6 <= attributes.len()
        });
        let stated = stated.and_then(|at| attributes.drain(at..at + 6).nth(4));
        let tokens = if next == "{" {
            body[3..]
                .split_last()
                .map_or(&[][..], |(_, inside)| inside)
                .to_vec()
        } else {
            let plain = folder.with_extension("rs");
            file = match &stated {
                Some(stated) => file.with_file_name(stated.text.trim_matches('"')),
                None if self.workspace.has(&plain) || !self.workspace.has(&folder) => plain,
                None => folder.join("mod.rs"),
            };
            folder = stated.map_or(folder, |_| file.with_file_name(""));
            self.tokens(&file).context(place)?
        };
        self.library.modules.push(Module {
            path,
            parent: Some(parent),
            file,
            attributes,
            ..Module::default()
        });
        self.add_items(id, &tokens, &folder)
    }

    /// An exported macro would land in the solution's root. So it is imported by its path instead, as
    /// any item is. That happens in a module of its own, where no function has its name.
    fn add_macro(&mut self, id: ModuleId, mut whole: Vec<Token>, name: &str) {
        let modules = &mut self.library.modules;
        self.library.macros.entry(name.into()).or_default().push(id);
        self.macro_words.insert(name.into(), names(&whole));
        modules[id].names.insert(name.into());
        let export = (0..whole.len()).find(|&at| first(&whole[at..]) == ["#", "[", "macro_export"]);
        if let Some(at) = export {
            let len = tokens::attribute(&whole[at..]).map_or(0, <[_]>::len);
            let gap = whole.drain(at..at + len).next().unwrap_or_default().gap;
            whole[at].gap = gap;
            let inner = format!("{name}_macro");
            let import = format!("\npub mod {inner} {{ pub(crate) use {name}; }}");
            whole.extend(tokens::lex(&import));
            modules[id].names.insert(inner.clone());
            let path = [
                &["self".into()],
                &modules[id].path[..],
                &[inner, name.into()],
            ]
            .concat();
            modules[ROOT].add_import(Import {
                attributes: Vec::new(),
                visibility: tokens::lex("pub"),
                path: Path::new(path),
                line: 0,
            });
        }
        modules[id].items.push(Item::Code(whole));
    }

    fn add_code(&mut self, id: ModuleId, whole: Vec<Token>, body: &[Token]) {
        let Library {
            modules,
            types,
            traits,
            impls,
            ..
        } = &mut self.library;
        let head = body.split(|token| token.text == "{").next().unwrap_or(body);
        let defined = (0..head.len()).find_map(|at| match first(&head[at..]) {
            ["const", "fn" | "unsafe" | "async" | "extern", _] => None,
            [kind @ "static", "mut", name] => Some((kind, name)),
            [
                kind @ ("fn" | "const" | "static" | "struct" | "enum" | "union" | "type" | "trait"
                | "impl"),
                name,
                _,
            ] => Some((kind, name)),
            [name, "!", _] => Some(("!", name)),
            _ => None,
        });
        match defined.unwrap_or_default() {
            ("impl", _) => impls.push((id, names(head))),
            // It may define whatever it is given, or what its own text has.
            ("!", name) => {
                let own = self.macro_words.get(name).into_iter().flatten();
                impls.push((id, own.cloned().chain(names(body)).collect()));
                modules[id].names.extend(names(body));
            }
            (kind, name) => {
                modules[id].names.insert(name.into());
                if !matches!(kind, "fn" | "const" | "static") {
                    types.entry(name.into()).or_default().push(id);
                }
                for pair in body
                    .windows(2)
                    .filter(|pair| kind == "trait" && matches!(&*pair[0].text, "fn" | "const"))
                {
                    traits
                        .entry(pair[1].text.clone())
                        .or_default()
                        .push(name.into());
                }
            }
        }
        modules[id].items.push(Item::Code(whole));
    }
}

fn names(tokens: &[Token]) -> Vec<String> {
    let names = tokens.iter().filter(|token| token.is_name());
    names.map(|token| token.text.clone()).collect()
}
