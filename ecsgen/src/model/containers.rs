//! The standard library's containers that files can hold without serde.

use proc_macro2::TokenStream;

use super::{Model, Ty, TypeArgument, TypeShape, path_spelling};

#[derive(Clone, Copy)]
pub enum Container<'a> {
    Collection { item: &'a Ty, is_hashed: bool },
    Map { key: &'a Ty, value: &'a Ty, is_hashed: bool },
    Pointer(&'a Ty),
}

impl<'a> Container<'a> {
    pub fn of(ty: &'a Ty) -> Option<Self> {
        let Ty::Opaque { path, arguments } = ty else { return None };
        let path = path_spelling(path);
        let (module, name) = path.rsplit_once("::").unwrap_or(("std", &path));
        let types = arguments.iter().filter_map(|it| if let TypeArgument::Type(ty) = it { Some(ty) } else { None });
        let container = match (name, &Vec::from_iter(types)[..]) {
            _ if !matches!(module.split("::").next(), Some("std" | "alloc")) => return None,
            ("VecDeque" | "LinkedList" | "BTreeSet" | "BinaryHeap", &[item]) => {
                Container::Collection { item, is_hashed: false }
            }
            ("Box", []) => match &arguments[..] {
                [TypeArgument::Slice(item)] => Container::Collection { item, is_hashed: false },
                _ => return None,
            },
            ("HashSet", &[item] | &[item, _]) => Container::Collection { item, is_hashed: true },
            ("BTreeMap", &[key, value]) => Container::Map { key, value, is_hashed: false },
            ("HashMap", &[key, value] | &[key, value, _]) => Container::Map { key, value, is_hashed: true },
            ("Box" | "Rc" | "Arc", &[item]) => Container::Pointer(item),
            _ => return None,
        };
        Some(container)
    }

    pub fn contents(self) -> Vec<&'a Ty> {
        match self {
            Self::Collection { item, .. } | Self::Pointer(item) => vec![item],
            Self::Map { key, value, .. } => vec![key, value],
        }
    }
}

impl Model {
    /// A standard container that serde cannot be counted on to write, since a declared type in it does not derive
    /// `Serialize`.
    pub fn container<'a>(&self, ty: &'a Ty) -> Option<Container<'a>> {
        let container = Container::of(ty)?;
        let lacks_serde = |ty: &Ty| self.lacks_serialize(ty) || self.container(ty).is_some();
        container.contents().into_iter().any(|ty| self.any_within(ty, &lacks_serde)).then_some(container)
    }

    fn lacks_serialize(&self, ty: &Ty) -> bool {
        let omits = |derives: &[TokenStream], attributes: &[TokenStream]| {
            !derives.iter().chain(attributes).any(|tokens| tokens.to_string().contains("Serialize"))
        };
        match ty {
            Ty::Enum(id) => omits(&self.enums[*id].derives, &self.enums[*id].attributes),
            Ty::Named(id) => {
                let named = &self.types[*id];
                !matches!(named.shape, TypeShape::Alias(_)) && omits(&named.derives, &named.attributes)
            }
            _ => false,
        }
    }
}
