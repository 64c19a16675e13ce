//! Codecs for the items of the logs of removals.

use core::marker::PhantomData;

#[cfg(any(feature = "save", feature = "serde"))]
use crate::codec::{Decode, Fault, Field, Input, Shape};
use crate::encode::{Encode, Sink};
use crate::storage::{Departure, Removed, RemovedPair};
use crate::world::schema::{Relation, Schema};
use crate::{Entity, Handle, Reason};

/// The removal of a component with codec `K`.
pub struct Removal<K>(PhantomData<K>);

impl<K: Encode> Encode for Removal<K> {
    type Value = Removed<K::Value>;

    fn encode(removed: &Self::Value, out: &mut impl Sink) {
        Entity::encode(&removed.entity, out);
        K::encode(&removed.value, out);
    }
}

#[cfg(any(feature = "save", feature = "serde"))]
impl<K: Decode> Decode for Removal<K> {
    fn shape() -> Shape {
        Shape::of_struct([Field::of::<Entity>("entity", None), Field::of::<K>("value", None)])
    }

    fn decode(input: &mut Input<'_>) -> Result<Self::Value, Fault> {
        Ok(Removed { entity: Entity::decode(input)?, value: K::decode(input)? })
    }
}

/// The end of a pair whose payload has codec `K`.
pub struct PairRemoval<S, K>(PhantomData<(S, K)>);

impl<S: Schema, K: Encode<Value: Relation<S>>> Encode for PairRemoval<S, K> {
    type Value = RemovedPair<K::Value, <K::Value as Relation<S>>::Source, <K::Value as Relation<S>>::Target>;

    fn encode(removed: &Self::Value, out: &mut impl Sink) {
        <(Entity, Entity)>::encode(&(removed.source.into(), removed.target.into()), out);
        K::encode(&removed.payload, out);
    }
}

#[cfg(any(feature = "save", feature = "serde"))]
impl<S: Schema, K: Decode<Value: Relation<S>>> Decode for PairRemoval<S, K> {
    fn shape() -> Shape {
        let end = |name| Field::of::<Entity>(name, None);
        Shape::of_struct([end("source"), end("target"), Field::of::<K>("value", None)])
    }

    fn decode(input: &mut Input<'_>) -> Result<Self::Value, Fault> {
        let (source, target) = <(Entity, Entity)>::decode(input)?;
        Ok(RemovedPair { source: Handle::assume(source), target: Handle::assume(target), payload: K::decode(input)? })
    }
}

/// The reasons for which an entity leaves an archetype.
const REASONS: [(Reason, &str); 4] = [
    (Reason::Cascaded, "Cascaded"),
    (Reason::Converted, "Converted"),
    (Reason::Despawned, "Despawned"),
    (Reason::TakenOut, "TakenOut"),
];

impl Encode for Departure {
    type Value = Self;

    fn encode(departure: &Self, out: &mut impl Sink) {
        Entity::encode(&departure.entity, out);
        match REASONS.iter().position(|(reason, _)| *reason == departure.reason) {
            Some(number) => out.number(number as u64),
            None => out.fail("an entity left for a reason that saves have no name for"),
        }
    }
}

#[cfg(any(feature = "save", feature = "serde"))]
impl Decode for Departure {
    fn shape() -> Shape {
        let reasons = Shape::of_enum(REASONS.map(|(_, name)| Field::variant(name, [])));
        Shape::of_struct([
            Field::of::<Entity>("entity", None),
            Field { shape: reasons, ..Field::variant("reason", []) },
        ])
    }

    fn decode(input: &mut Input<'_>) -> Result<Self, Fault> {
        let entity = Entity::decode(input)?;
        let reason = usize::try_from(input.number()?).ok().and_then(|number| REASONS.get(number));
        Ok(Self { entity, reason: reason.ok_or_else(|| input.unknown_variant())?.0 })
    }
}
