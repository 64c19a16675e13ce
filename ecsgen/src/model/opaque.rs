//! Where the handles can be in a type that the schema names and does not declare.

use std::cell::RefCell;

use super::{Model, Ty, TypeArgument, path_spelling};

pub enum Interior {
    /// It holds no handle.
    Empty,
    /// A standard type around values of this type. For a map, that is a key and its value.
    Items(Ty),
    /// A standard type around values of several types.
    Mixed(Vec<Ty>),
    /// A type of the game's, or a trait object. Only the compiler can tell.
    Unknown,
}

impl Interior {
    pub fn of(ty: &Ty) -> Self {
        let Ty::Opaque { path, arguments } = ty else { return Self::Empty };
        let path = path_spelling(path);
        // A reference has no module.
        let (module, name) = path.rsplit_once("::").unwrap_or(("std", &path));
        match module.split("::").next() {
            Some("std" | "core" | "alloc") => {}
            // The path of a bare `Box`.
            Some("ecsgen_runtime") if name == "Box" => {}
            Some("glam") => return Self::Empty,
            _ => return Self::Unknown,
        }
        let mut types = Vec::new();
        for argument in arguments {
            match argument {
                // The `Mutex<dyn Trait>` in an `Arc` has no size, so generated code can only ask about the `Arc`.
                TypeArgument::Type(ty) if is_unsized_cell(ty) => {
                    return match Self::of(ty) {
                        Self::Items(item) => Self::Mixed(vec![item]),
                        interior => interior,
                    };
                }
                TypeArgument::Type(ty) | TypeArgument::Slice(ty) => types.push(ty.clone()),
                TypeArgument::Other(tokens) if tokens.to_string().starts_with("dyn ") => return Self::Unknown,
                TypeArgument::Other(_) => {}
            }
        }
        match (name, &types[..]) {
            ("PhantomData", _) | (_, []) => Self::Empty,
            ("BTreeMap" | "HashMap", [key, value, ..]) => Self::Items(Ty::Tuple(vec![key.clone(), value.clone()])),
            ("HashSet", [item, ..]) | (_, [item]) => Self::Items(item.clone()),
            _ => Self::Mixed(types),
        }
    }
}

fn is_unsized_cell(ty: &Ty) -> bool {
    let Ty::Opaque { path, arguments } = ty else { return false };
    let is_cell = ["::Mutex", "::RwLock", "::RefCell", "::Cell"].iter().any(|name| path_spelling(path).ends_with(name));
    match &arguments[..] {
        [TypeArgument::Slice(_)] => is_cell,
        [TypeArgument::Other(tokens)] => is_cell && tokens.to_string().starts_with("dyn "),
        _ => false,
    }
}

impl Model {
    /// The handles and the opaque types within a type, without looking into the latter.
    pub fn handles_and_opaques(&self, ty: &Ty) -> Vec<Ty> {
        let found = RefCell::new(Vec::new());
        self.any_within(ty, &|part| {
            if matches!(part, Ty::Entity | Ty::Id(_) | Ty::Opaque { .. }) {
                found.borrow_mut().push(part.clone());
            }
            false
        });
        found.into_inner()
    }

    /// Whether it holds a reference, even among the arguments of a generic type.
    pub fn borrows(&self, ty: &Ty) -> bool {
        let in_argument = |argument: &TypeArgument| match argument {
            TypeArgument::Type(ty) | TypeArgument::Slice(ty) => self.borrows(ty),
            TypeArgument::Other(_) => false,
        };
        self.any_within(ty, &|part| {
            part.is_reference() || matches!(part, Ty::Opaque { arguments, .. } if arguments.iter().any(in_argument))
        })
    }
}
