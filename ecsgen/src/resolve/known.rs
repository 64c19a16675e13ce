//! The types of other crates that the generator knows by name.

use crate::model::{Glam, GlamForm, Scalar};

pub fn glam(name: &str) -> Option<Glam> {
    use GlamForm::{Matrix, Quaternion, ScalarVector, SimdVector};
    use Scalar::{Bool, F32, F64, I8, I16, I32, I64, Isize, U8, U16, U32, U64, Usize};
    #[rustfmt::skip]
    const VECTORS: [(&str, Scalar); 13] = [
        ("", F32), ("D", F64), ("I8", I8), ("U8", U8), ("I16", I16), ("U16", U16), ("I", I32), ("U", U32),
        ("I64", I64), ("U64", U64), ("ISize", Isize), ("USize", Usize), ("B", Bool),
    ];
    let (scalar, len, form) = match name {
        "Vec3A" => (F32, 3, SimdVector),
        "Vec4" => (F32, 4, SimdVector),
        "BVec3A" => (Bool, 3, SimdVector),
        "BVec4A" => (Bool, 4, SimdVector),
        "Quat" => (F32, 4, Quaternion),
        "DQuat" => (F64, 4, Quaternion),
        "Mat2" => (F32, 4, Matrix),
        "Mat3" | "Mat3A" => (F32, 9, Matrix),
        "Mat4" => (F32, 16, Matrix),
        "Affine2" => (F32, 6, Matrix),
        "Affine3" | "Affine3A" => (F32, 12, Matrix),
        "DMat2" => (F64, 4, Matrix),
        "DMat3" => (F64, 9, Matrix),
        "DMat4" => (F64, 16, Matrix),
        "DAffine2" => (F64, 6, Matrix),
        "DAffine3" => (F64, 12, Matrix),
        _ => {
            let (prefix, len @ ("2" | "3" | "4")) = name.split_once("Vec")? else { return None };
            (VECTORS.iter().find(|(known, _)| *known == prefix)?.1, len.parse().ok()?, ScalarVector)
        }
    };
    let ident = quote::format_ident!("{name}");
    Some(Glam { path: quote::quote!(::glam::#ident), name: name.to_owned(), scalar, len, form })
}

/// What to write for a name that means a type in Rust after a `use`, or in another language.
pub fn usual_meaning(name: &str) -> Option<String> {
    const MODULES: [(&str, &str); 13] = [
        ("borrow", "Cow"),
        ("cell", "Cell OnceCell RefCell"),
        ("cmp", "Ordering Reverse"),
        ("collections", "BTreeMap BTreeSet BinaryHeap HashMap HashSet LinkedList VecDeque"),
        ("marker", "PhantomData"),
        ("net", "IpAddr SocketAddr"),
        ("num", "NonZero NonZeroI32 NonZeroU8 NonZeroU16 NonZeroU32 NonZeroU64 NonZeroUsize Saturating Wrapping"),
        ("ops", "Range RangeInclusive"),
        ("path", "PathBuf"),
        ("rc", "Rc"),
        ("result", "Result"),
        ("sync", "Arc Mutex OnceLock RwLock"),
        ("time", "Duration Instant SystemTime"),
    ];
    let instead = match name {
        "str" => "`String`, `Box<str>` or `&'static str`",
        "float" => "`f32`",
        "double" => "`f64`",
        "int" | "integer" => "`i32`, or another of Rust's integers",
        "uint" => "`u32`",
        "byte" => "`u8`",
        "boolean" => "`bool`",
        _ if glam(name).is_some() => return Some(format!("glam's type is `glam::{name}`")),
        _ => {
            let (module, _) = MODULES.iter().find(|(_, types)| types.split(' ').any(|known| known == name))?;
            return Some(format!("the standard library's type is `std::{module}::{name}`"));
        }
    };
    Some(format!("write {instead}"))
}
