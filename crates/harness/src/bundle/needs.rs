//! Which modules, and which of the library's re-exports, a source needs.
//!
//! | a module's code is needed if needed code | |
//! |---|---|
//! | names one of its items | by a path, through any `use`, or under a glob |
//! | calls one of its macros, or a method of one of its traits that is in scope | |
//! | defines a type or a trait for which the module has an `impl` | unless that `impl` is about a type of the module's own |
//!
//! A glob also keeps what its module imports from outside the library, since no path names a trait.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::library::{Import, Item, Library, ModuleId, ROOT};
use super::manifest::Manifest;
use super::paths::{self, Path};
use super::tokens::first;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    Nothing,
    /// A path leads through it, or to it.
    Name,
    Code,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Found {
    Nothing,
    Item,
    Module(ModuleId),
}

pub(super) struct Needs<'a> {
    library: &'a Library,
    manifest: &'a Manifest,
    /// By module.
    pub(super) modules: Vec<Need>,
    /// Each by its module, and its place among the items there.
    pub(super) imports: HashSet<(ModuleId, usize)>,
    found: HashMap<(ModuleId, String), Found>,
    /// Those whose code is needed, and is still to be read.
    unread: Vec<ModuleId>,
}

impl<'a> Needs<'a> {
    /// `paths` are a source's.
    pub(super) fn of(library: &'a Library, manifest: &'a Manifest, paths: BTreeSet<Path>) -> Self {
        let mut needs = Self {
            library,
            manifest,
            modules: vec![Need::Nothing; library.modules.len()],
            imports: HashSet::new(),
            found: HashMap::new(),
            unread: Vec::new(),
        };
        let paths = paths.into_iter().map(|path| Path {
            segments: path.within_crate().into(),
            ..path
        });
        needs.resolve(paths.collect(), &manifest.name, ROOT);
        while !needs.unread.is_empty() {
            while let Some(id) = needs.unread.pop() {
                needs.read(id);
            }
            for (id, names) in &library.impls {
                let names = names
                    .iter()
                    .flat_map(|name| library.modules[*id].meanings(name));
                let owners =
                    Vec::from_iter(names.filter_map(|name| library.types.get(name)).flatten());
                if !owners.contains(&id)
                    && owners
                        .iter()
                        .any(|&&owner| needs.modules[owner] == Need::Code)
                {
                    needs.add(*id, Need::Code);
                }
            }
        }
        needs
    }

    fn add(&mut self, id: ModuleId, need: Need) {
        if self.modules[id] < need {
            self.modules[id] = need;
            self.unread.extend((need == Need::Code).then_some(id));
            self.library.modules[id]
                .parent
                .inspect(|&parent| self.add(parent, Need::Name));
        }
    }

    fn read(&mut self, id: ModuleId) {
        let library = self.library;
        let mut paths = BTreeSet::new();
        for (at, item) in library.modules[id].items.iter().enumerate() {
            match item {
                Item::Import(import) if import.visibility.is_empty() => drop(self.import(id, at)),
                Item::Code(tokens) => {
                    paths.extend(paths::all(tokens));
                    let calls = tokens.windows(2).filter(|pair| first(&pair[1..]) == ["!"]);
                    let definers = calls.filter_map(|call| library.macros.get(&call[0].text));
                    for &definer in definers.filter(|all| !all.contains(&id)).flatten() {
                        self.add(definer, Need::Code);
                    }
                }
                _ => {}
            }
        }
        self.resolve(paths, "*", id);
    }

    /// Follows the paths of code that knows the module `id` by this name, or all its items for `*`. A path
    /// that ends at a module makes that known too.
    fn resolve(&mut self, mut paths: BTreeSet<Path>, name: &str, id: ModuleId) {
        let methods = paths
            .iter()
            .filter_map(|path| self.library.traits.get(path.segments.last()?));
        let traits = Vec::from_iter(methods.flatten().map(|name| Path::new(vec![name.clone()])));
        paths.extend(traits);
        let sees_private = name == "*";
        let (mut known, mut new) = (HashSet::new(), vec![(name, id)]);
        while let Some((name, id)) = new.pop() {
            if !known.insert((name, id)) {
                continue;
            }
            self.add(id, Need::Name);
            if name == "*" {
                self.keep_outside_imports(id, sees_private, &mut HashSet::new());
            }
            for path in &paths {
                let rest = match &path.segments[..] {
                    all @ [_, ..] if name == "*" => all,
                    [first, rest @ ..] if first == name => rest,
                    _ => continue,
                };
                match self.follow(id, rest) {
                    Found::Module(end) => new.push((&path.name, end)),
                    Found::Nothing if name != "*" => self.add(id, Need::Code),
                    _ => {}
                }
            }
        }
    }

    /// Whether the module has any, itself or through its own globs. An enum's variants count as such.
    fn keep_outside_imports(
        &mut self,
        id: ModuleId,
        sees_private: bool,
        seen: &mut HashSet<ModuleId>,
    ) -> bool {
        if !seen.insert(id) {
            return false;
        }
        let module = &self.library.modules[id];
        let imports = (0..module.items.len()).filter_map(|at| Some((at, module.import(at)?)));
        let mut has_any = false;
        for (
            at,
            Import {
                visibility, path, ..
            },
        ) in imports
        {
            let start = path.segments.iter().find(|segment| !segment.is_empty());
            let is_kept = match start {
                _ if visibility.is_empty() && !sees_private => false,
                Some(start) if self.manifest.offered_crates.contains(start) => true,
                _ if path.name != "*" => false,
                _ => match self.follow(id, &path.segments) {
                    Found::Module(other) => self.keep_outside_imports(other, sees_private, seen),
                    found => found == Found::Item,
                },
            };
            if is_kept {
                self.import(id, at);
                has_any = true;
            }
        }
        has_any
    }

    fn follow(&mut self, mut id: ModuleId, segments: &[String]) -> Found {
        for (at, segment) in segments.iter().enumerate() {
            id = match &**segment {
                "crate" => ROOT,
                "self" | "*" => id,
                "super" => self.library.modules[id].parent.unwrap_or(ROOT),
                name => match self.find(id, name) {
                    Found::Module(next) => next,
                    Found::Nothing if at == 0 && name == self.manifest.name => ROOT,
                    // Only a glob from outside the library can have defined it.
                    Found::Nothing if at > 0 => {
                        self.add(id, Need::Code);
                        return Found::Item;
                    }
                    found => return found,
                },
            };
        }
        Found::Module(id)
    }

    /// One name may be both a module and a function.
    fn find(&mut self, id: ModuleId, name: &str) -> Found {
        let (module, key) = (&self.library.modules[id], (id, name.to_owned()));
        if let Some(&found) = self.found.get(&key) {
            return found;
        }
        let mut found = module
            .children
            .get(name)
            .map_or(Found::Nothing, |&child| Found::Module(child));
        if module.names.contains(name) {
            self.add(id, Need::Code);
            found = found.max(Found::Item);
        }
        // Imports may lead in a circle.
        self.found.insert(key.clone(), found);
        for &at in module.imports.get(name).into_iter().flatten() {
            let imported = self.import(id, at).max(Found::Item);
            found = if let Found::Module(_) = found {
                found
            } else {
                imported
            };
        }
        let globs = module.imports.get("*").filter(|_| found == Found::Nothing);
        for &at in globs.into_iter().flatten() {
            if let Some(glob) = module.import(at)
                && let Found::Module(other) = self.follow(id, &glob.path.segments)
                && let there @ (Found::Item | Found::Module(_)) = self.find(other, name)
            {
                self.import(id, at);
                found = found.max(there);
            }
        }
        self.found.insert(key, found);
        found
    }

    fn import(&mut self, id: ModuleId, at: usize) -> Found {
        let Some(import) = self.library.modules[id].import(at) else {
            return Found::Nothing;
        };
        self.imports.insert((id, at));
        self.add(id, Need::Name);
        let found = self.follow(id, &import.path.segments);
        if let Found::Module(end) = found {
            self.add(end, Need::Name);
        }
        found
    }
}
