//! Why a loop is not packed, in the game's terms, and what to do about it.

use std::path::PathBuf;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    pub cause: Cause,
    /// A file and a line.
    pub place: Option<(PathBuf, usize)>,
}

impl Finding {
    pub fn anywhere(cause: Cause) -> Self {
        Self { cause, place: None }
    }
}

/// In the order in which to mend them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    NotInlined,
    Effect,
    /// A function that stayed a call. The name is empty for a call through a pointer.
    Call(String),
    /// By the C library's name.
    Math(String),
    FloatSum,
    Carried,
    Indexing,
    Panic,
    InnerLoop,
    Opaque,
    VectorType,
    Division,
    NotWorthIt,
}

impl Cause {
    /// The cause, and its remedy.
    pub fn explain(&self) -> (String, String) {
        let (cause, remedy) = match self {
            Self::Call(name) if !name.is_empty() => {
                let remedy = "give that function `#[inline(always)]`, or move the call to another system";
                return (format!("it calls `{name}`, which is not inlined"), remedy.into());
            }
            Self::Math(name) => return math(name),
            Self::Call(_) => ("it calls through a pointer or a trait object", "call a function that is known by name"),
            Self::NotInlined => ("its function is not inlined", "give it `#[inline(always)]`"),
            Self::Effect => (
                "it gives a command, sends an event or spawns",
                "if few rows do, give the system `rare_effects = true`; `e.despawn()` and `e.move_to()` need nothing",
            ),
            Self::FloatSum => (
                "it sums floats, which must be added in order",
                "for a sum into a resource, list that in the system's `sum = [\"Resource\"]`",
            ),
            Self::Carried => (
                "it works a value out from what the row before left",
                "use the system's `sum`, `min` or `max`, or move that to another system",
            ),
            Self::Indexing => (
                "it has an index that may be out of bounds",
                "index an array of fixed length, and bound the index with `min` or `%`",
            ),
            Self::Panic => (
                "it may panic, as `unwrap`, `assert!`, `clamp` and a division of integers can",
                "use a form that cannot, such as `unwrap_or`, `debug_assert!` or `max` and `min`",
            ),
            Self::InnerLoop => (
                "it has a loop of its own",
                "give that a small constant length, or give the system `vectorize = false`",
            ),
            Self::Opaque => ("it uses `black_box`, an atomic, a volatile or assembly", "move that to another system"),
            Self::VectorType => (
                "it works on a type that is already a vector, such as `Vec4`, `Vec3A` or `Quat`",
                "for glam's types run `cargo add glam --features scalar-math`, or give the system `vectorize = false`",
            ),
            Self::Division => (
                "it divides integers by a variable, which takes one row at a time",
                "divide by a constant, or use floats",
            ),
            Self::NotWorthIt => (
                "nothing in it forbids packing, so the compiler probably reckoned that it would not pay",
                "look for values that are not split into columns, 64-bit integers and look-ups in tables, or give the \
                 system `vectorize = false`",
            ),
        };
        (cause.into(), remedy.into())
    }
}

fn math(c_name: &str) -> (String, String) {
    let name = match c_name {
        "log" => "ln",
        "log1p" => "ln_1p",
        "expm1" => "exp_m1",
        "pow" | "exp10" => "powf",
        "sincos" => "sin_cos",
        "fma" => "mul_add",
        "fmod" => "%",
        "rint" | "roundeven" => "round_ties_even",
        same => same,
    };
    let remedy = match name {
        "mul_add" => "write `a * b + c`".into(),
        "%" => "write `x - y * ecsgen_runtime::math::trunc(x / y)`, if that is exact enough".into(),
        "sinh" | "cosh" | "asinh" | "acosh" | "atanh" | "ln_1p" | "exp_m1" | "round_ties_even" => {
            "build it from the functions of `ecsgen_runtime::math`".into()
        }
        _ => format!("use `ecsgen_runtime::math::{name}`"),
    };
    (format!("it calls the C library for `{name}`, one row at a time"), remedy)
}
