//! What has changed since a recording was made.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::Kind;
use crate::codec::excerpt;
use crate::renames::{Namespace, item_named, present_name};
use crate::replay::{EVENT_MARK, Recording};
use crate::save::SavedItems;
use crate::save::document::Document;
use crate::{LoadReport, Saves};

/// Whether two saves have the same items, of the same types and in the same archetypes.
pub(in crate::replay) fn have_same_items(old: &Document, now: &Document) -> bool {
    let types = |document: &Document| Vec::from_iter(document.items().map(|it| (it.name.clone(), it.shape.to_value())));
    let archetypes = old.archetypes.iter().zip(&now.archetypes).all(|(old, now)| {
        let partitions = [old, now].map(|it| Vec::from_iter(it.partitions.iter().map(|it| (&it.name, &it.names))));
        old.name == now.name && partitions[0] == partitions[1]
    });
    let places = old.components.iter().map(|it| &it.archetypes).eq(now.components.iter().map(|it| &it.archetypes));
    archetypes && places && types(old) == types(now)
}

/// What could make the replay go another way, the likeliest first.
pub(in crate::replay) fn causes<S: Saves>(
    recording: &Recording,
    inputs: &[String],
    old: &Document,
    report: &LoadReport,
    items: &SavedItems<S>,
) -> Vec<String> {
    let unrecordable =
        items.unrecordable.iter().map(|name| format!("the input `{name}` lacks serde's traits, so it is not recorded"));
    let constants = report.changed_constants.iter().map(|name| format!("the constant `{name}` has changed"));
    let mut causes = Vec::from_iter(constants.chain(unrecordable));
    let events = (0..).zip(inputs).filter_map(|(input, name)| Some((input, name.strip_prefix(EVENT_MARK)?)));
    for (input, name) in events {
        let is_input = items.input_events.iter().any(|event| event.name == present_name::<S>(Namespace::Event, name));
        if !is_input && recording.tape.entries.iter().flat_map(|entry| &entry.inputs).any(|it| it.input == input) {
            causes.push(format!("`{}` is no longer an input event", excerpt(name)));
        }
    }
    let rate = recording.legend.as_ref().map(|legend| f64::from_bits(legend.tick_rate));
    causes.extend(rate.filter(|&rate| rate != S::INFO.tick_rate).map(|rate| format!("`tick_rate` was {rate}")));
    let mut is_known = alloc::vec![false; S::System::ALL.len()];
    for record in &old.systems {
        let name = excerpt(&record.name);
        let Some(system) = item_named::<S, S::System>(Namespace::System, &record.name) else {
            causes.push(format!("the system `{name}` is gone"));
            continue;
        };
        is_known[system.index()] = true;
        if system.name() != record.name {
            causes.push(format!("the system `{name}` is now `{}`, so it draws other random numbers", system.name()));
        }
    }
    let new = S::System::NAMES.iter().zip(is_known).filter(|(_, is_known)| !is_known);
    causes.extend(new.map(|(name, _)| format!("the system `{name}` is new")));
    causes.extend(report.dropped.iter().map(|item| format!("`{item}` is gone")));
    causes.extend(report.defaulted.iter().map(|item| format!("`{item}` is new")));
    causes
}
