//! Values as the panel writes them. Only what is shown is rounded; a field that is typed in starts from every digit.

use ecsgen_runtime::inspect::{Datum, Inspectable};
use ecsgen_runtime::{Entity, Kind, World};

/// The label of an entity in a row or a link.
pub fn title<S: Inspectable>(world: &World<S>, entity: Entity) -> String {
    format!("{} {entity}", world.archetype_of(entity).map_or("dead", Kind::name))
}

pub fn bytes(count: usize) -> String {
    match count {
        0..0x400 => format!("{count} B"),
        0x400..0x10_0000 => format!("{:.1} KiB", count as f64 / 1024.0),
        _ => format!("{:.1} MiB", count as f64 / 1024.0 / 1024.0),
    }
}

pub fn is_number(datum: &Datum) -> bool {
    matches!(datum, Datum::Signed(_) | Datum::Unsigned(_) | Datum::F32(_) | Datum::F64(_))
}

/// Three decimals, so that the points of a column line up, unless those would hide the number or be too long.
fn float(value: f64) -> String {
    if value == 0.0 || (1e-3..1e6).contains(&value.abs()) { format!("{value:.3}") } else { format!("{value:.2e}") }
}

/// A value in one short line. A tag is "yes".
pub fn brief(datum: &Datum) -> String {
    let list = |items: &mut dyn Iterator<Item = String>| Vec::from_iter(items).join(", ");
    let fields = |fields: &[(&str, Datum)]| {
        list(&mut fields.iter().map(|(name, value)| match name.starts_with(char::is_numeric) {
            true => brief(value),
            false => format!("{name}: {}", brief(value)),
        }))
    };
    match datum {
        &Datum::F32(value) => float(value.into()),
        &Datum::F64(value) => float(value),
        Datum::Text(text) => text.clone(),
        Datum::Record(parts) if parts.is_empty() => "yes".into(),
        Datum::Record(parts) => format!("({})", fields(parts)),
        Datum::Variant { name: "Some", fields: parts, .. } => fields(parts),
        Datum::Variant { name, fields: parts, .. } if !parts.is_empty() => format!("{name}({})", fields(parts)),
        Datum::List { items, len, .. } => list(
            &mut items.iter().map(brief).chain((*len > items.len()).then(|| format!("{} more", len - items.len()))),
        ),
        _ => datum.to_string(),
    }
}
