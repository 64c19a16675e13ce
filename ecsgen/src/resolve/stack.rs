//! Warnings of values that are too large for the stack, on which a debug build makes many copies of each.

use super::Resolver;
use crate::limits;
use crate::model::{Body, ComponentId, Field, List, Model, Ty, TypeShape};
use crate::parse::Word;

impl Resolver<'_> {
    pub(super) fn warn_of_large_values(&mut self) {
        // A type that has been refused may be too large to walk.
        if self.diagnostics.error_count() > 0 {
            return;
        }
        let (model, declared) = (&self.model, self.declared);
        let components = model.components.iter().map(|(id, it)| (&declared.components[id], &it.data));
        let others = (model.resources.iter().map(|(id, it)| (&declared.resources[id], &it.data)))
            .chain(model.events.iter().map(|(id, it)| (&declared.events[id], &it.data)))
            .chain(model.relations.iter().map(|(id, it)| (&declared.relations[id], &it.data)));
        let items = (components.map(|item| (item, limits::SAFE_COMPONENT_BYTES)))
            .chain(others.map(|item| (item, limits::SAFE_VALUE_BYTES)));

        let mut large: Vec<(Word, String, usize)> = Vec::new();
        for ((item, data), safe) in items {
            let has_large_items =
                |ty: &Ty| matches!(ty, Ty::Vec(item) if inline_bytes(model, item) > limits::SAFE_TOTAL_BYTES);
            if body_bytes(model, &data.body) > safe {
                large.push((item.word, format!("a value of `{}`", item.word), safe));
            } else if data.body.types().any(|ty| model.any_within(ty, &has_large_items)) {
                large.push((item.word, format!("one item of a `Vec` in `{}`", item.word), limits::SAFE_TOTAL_BYTES));
            }
        }
        // Where a part is too large, its total says nothing new.
        let is_too_much = |sizes: Vec<usize>, safe| {
            sizes.iter().all(|&size| size <= safe) && sizes.iter().sum::<usize>() > limits::SAFE_TOTAL_BYTES
        };
        let sizes: List<ComponentId, usize> =
            model.components.values().map(|it| body_bytes(model, &it.data.body)).collect();
        for (id, archetype) in model.archetypes.iter().filter(|(_, archetype)| !archetype.is_abstract) {
            if is_too_much(archetype.components.iter().map(|&id| sizes[id]).collect(), limits::SAFE_COMPONENT_BYTES) {
                let name = declared.archetypes[id].word;
                large.push((name, format!("a value of `{name}`"), limits::SAFE_TOTAL_BYTES));
            }
        }
        let resources = model.resources.iter().map(|(id, it)| (body_bytes(model, &it.data.body), id));
        if is_too_much(resources.clone().map(|(size, _)| size).collect(), limits::SAFE_VALUE_BYTES)
            && let Some((_, largest)) = resources.max()
        {
            let name = declared.resources[largest].word;
            large.push((name, format!("`{name}` with the other resources"), limits::SAFE_TOTAL_BYTES));
        }
        for (name, subject, safe) in large {
            let message =
                format!("{subject} is larger than {} KiB, which can overflow the stack in a debug build", safe >> 10);
            self.diagnostics.warning(name.span, message).help("keep large data in a `Vec` of small items");
        }
    }
}

fn body_bytes(model: &Model, body: &Body) -> usize {
    body.types().map(|ty| inline_bytes(model, ty)).sum()
}

/// At least this much of a value lies outside the heap.
fn inline_bytes(model: &Model, ty: &Ty) -> usize {
    let sum = |fields: &[Field]| fields.iter().map(|field| inline_bytes(model, &field.ty)).sum();
    match ty {
        Ty::Scalar(scalar) => scalar.bytes(),
        Ty::Entity | Ty::Id(_) => 8,
        Ty::Timer => crate::model::TIMER_BYTES,
        Ty::String | Ty::Vec(_) => size_of::<String>(),
        Ty::Glam(glam) => glam.scalar.bytes() * glam.len,
        Ty::Opaque { .. } => 0,
        Ty::Option(inner) => inline_bytes(model, inner).max(1),
        Ty::Array(item, len) => inline_bytes(model, item) * len,
        Ty::Tuple(members) => members.iter().map(|member| inline_bytes(model, member)).sum(),
        Ty::Enum(id) => model.enums[*id].variants.iter().map(|variant| sum(&variant.fields)).fold(1, usize::max),
        Ty::Named(id) => match &model.types[*id].shape {
            TypeShape::Struct(fields) | TypeShape::Described { fields, .. } => sum(fields),
            TypeShape::Alias(inner) | TypeShape::Newtype { ty: inner, .. } => inline_bytes(model, inner),
        },
    }
}
