//! Reads a crate's source, and lists what each module names, imports and defines.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};

const SOURCE_EXTENSIONS: [&str; 5] = ["rs", "c", "h", "cpp", "py"];

/// The segments of a path. That of a module starts below the crate root, whose own is empty.
pub type Segments = Vec<String>;

pub struct Crate {
    /// The text of every source file, by its path with forward slashes.
    pub files: BTreeMap<String, String>,
    pub modules: BTreeMap<Segments, Module>,
}

#[derive(Default)]
pub struct Module {
    pub file: String,
    /// Every path that it writes, in `use` items, in code and in the arguments of macros. A macro's
    /// name ends in `!`.
    pub paths: Vec<Segments>,
    /// What each name that it imports stands for.
    pub imports: BTreeMap<String, Segments>,
    /// The paths before `::*`.
    pub globs: Vec<Segments>,
    /// The names of its structs, enums, unions, traits and type aliases.
    pub types: Vec<String>,
    /// Its identifiers, strings and macro arguments. Comments and attributes are left out.
    pub texts: Vec<String>,
}

impl Crate {
    /// Reads the source files in `folders`, which are relative to the package's root.
    pub fn read(folders: &[&str]) -> Self {
        let mut files = BTreeMap::new();
        for folder in folders {
            read_folder(folder, &mut files);
        }
        Self::new(files)
    }

    /// Follows the `mod` items from `src/lib.rs`.
    pub fn new(files: BTreeMap<String, String>) -> Self {
        let mut collector =
            Collector { files: &files, modules: BTreeMap::new(), current: Vec::new() };
        collector.collect_file("src/lib.rs");
        Self { modules: collector.modules, files }
    }
}

fn read_folder(folder: &str, files: &mut BTreeMap<String, String>) {
    for entry in fs::read_dir(folder).unwrap_or_else(|error| panic!("{folder}: {error}")) {
        let name = entry.unwrap().file_name();
        let path = format!("{folder}/{}", name.to_string_lossy());
        let extension = path.rsplit('.').next().unwrap_or_default();
        if Path::new(&path).is_dir() {
            read_folder(&path, files);
        } else if SOURCE_EXTENSIONS.contains(&extension) {
            // Some fixtures are not UTF-8, on purpose.
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
            files.insert(path, text);
        }
    }
}

struct Collector<'f> {
    files: &'f BTreeMap<String, String>,
    modules: BTreeMap<Segments, Module>,
    current: Segments,
}

impl Collector<'_> {
    fn module(&mut self) -> &mut Module {
        self.modules.entry(self.current.clone()).or_default()
    }

    fn collect_file(&mut self, file: &str) {
        let syntax = syn::parse_file(&self.files[file]);
        let syntax = syntax.unwrap_or_else(|error| panic!("{file}: {error}"));
        self.module().file = file.to_owned();
        self.visit_file(&syntax);
    }

    fn add_path(&mut self, segments: Segments) {
        self.module().paths.push(segments);
    }

    fn add_use(&mut self, mut prefix: Segments, tree: &syn::UseTree) {
        match tree {
            syn::UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                self.add_use(prefix, &path.tree);
            }
            syn::UseTree::Group(group) => {
                for inner in &group.items {
                    self.add_use(prefix.clone(), inner);
                }
            }
            syn::UseTree::Name(name) => self.add_import(prefix, &name.ident, None),
            syn::UseTree::Rename(renamed) => {
                self.add_import(prefix, &renamed.ident, Some(&renamed.rename));
            }
            syn::UseTree::Glob(_) => {
                self.module().globs.push(prefix.clone());
                self.add_path(prefix);
            }
        }
    }

    fn add_import(&mut self, mut path: Segments, last: &syn::Ident, alias: Option<&syn::Ident>) {
        if last != "self" {
            path.push(last.to_string());
        }
        let name = alias.map_or_else(|| path[path.len() - 1].clone(), ToString::to_string);
        self.module().imports.insert(name, path.clone());
        self.add_path(path);
    }
}

impl<'ast> Visit<'ast> for Collector<'_> {
    fn visit_item(&mut self, item: &'ast syn::Item) {
        let (attributes, type_name) = match item {
            syn::Item::Struct(item) => (&item.attrs, Some(&item.ident)),
            syn::Item::Enum(item) => (&item.attrs, Some(&item.ident)),
            syn::Item::Union(item) => (&item.attrs, Some(&item.ident)),
            syn::Item::Trait(item) => (&item.attrs, Some(&item.ident)),
            syn::Item::Type(item) => (&item.attrs, Some(&item.ident)),
            syn::Item::Mod(item) => (&item.attrs, None),
            syn::Item::Use(item) => (&item.attrs, None),
            syn::Item::Fn(item) => (&item.attrs, None),
            syn::Item::Impl(item) => (&item.attrs, None),
            _ => return visit::visit_item(self, item),
        };
        if attributes.iter().any(is_cfg_test) {
            return;
        }
        self.module().types.extend(type_name.map(ToString::to_string));
        visit::visit_item(self, item);
    }

    fn visit_item_mod(&mut self, item: &'ast syn::ItemMod) {
        let outer_file = self.module().file.clone();
        self.module().texts.push(item.ident.to_string());
        self.current.push(item.ident.to_string());
        if let Some((_, items)) = &item.content {
            self.module().file = outer_file;
            for item in items {
                self.visit_item(item);
            }
        } else {
            let stem = format!("src/{}", self.current.join("/"));
            let mut files = [format!("{stem}.rs"), format!("{stem}/mod.rs")].into_iter();
            let file = files.find(|file| self.files.contains_key(file));
            self.collect_file(&file.unwrap_or_else(|| panic!("there is no file for {stem}")));
        }
        self.current.pop();
    }

    fn visit_item_use(&mut self, item: &'ast syn::ItemUse) {
        self.add_use(Vec::new(), &item.tree);
        visit::visit_item_use(self, item);
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        self.add_path(segments_of(path));
        visit::visit_path(self, path);
    }

    /// The arguments of a macro need not be Rust, so their paths are picked out of their text.
    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        let name = format!("{}!", segments_of(&call.path).join("::"));
        let arguments = call.tokens.to_string();
        let code = without_strings(&arguments).replace(" :: ", "::").replace(" !", "!");
        let words = code.split(|c: char| !c.is_alphanumeric() && !"_:!".contains(c));
        for word in words.chain([name.as_str()]) {
            self.add_path(word.split("::").map(str::to_owned).collect());
        }
        self.module().texts.push(arguments);
    }

    fn visit_ident(&mut self, ident: &'ast syn::Ident) {
        self.module().texts.push(ident.to_string());
    }

    fn visit_lit_str(&mut self, string: &'ast syn::LitStr) {
        self.module().texts.push(string.value());
    }

    /// Docs and the command line's help are attributes.
    fn visit_attribute(&mut self, _: &'ast syn::Attribute) {}
}

fn segments_of(path: &syn::Path) -> Segments {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

fn is_cfg_test(attribute: &syn::Attribute) -> bool {
    let syn::Meta::List(list) = &attribute.meta else { return false };
    let condition = list.tokens.to_string().replace(' ', "");
    list.path.is_ident("cfg") && (condition == "test" || condition.starts_with("all(test,"))
}

fn without_strings(code: &str) -> String {
    let unescaped = code.replace("\\\\", "").replace("\\\"", "").replace("'\"'", "");
    unescaped.split('"').step_by(2).collect::<Vec<_>>().join(" ")
}
