//! Finding the handles in an item whose type is known only at run time.

use core::any::Any;

use crate::Holder;
use crate::handles::{HandleMap, MapHandles};
use crate::items::{Description, ItemList, Items, Keeping, Resource};
use crate::world::schema::{Component, ComponentOp, Relation, Schema};

/// Every generated schema is one. It knows where the handles are in its components, payloads and resources.
pub trait FindsHandles: Items {}

impl<S: Items> FindsHandles for S {}

/// Passes each handle in a component, a payload or a resource to `map`.
pub(crate) fn map_handles<S: Items>(item: &mut dyn Any, map: &mut HandleMap<'_>) {
    S::list(&mut Finder { item: Some(item), map });
}

struct Finder<'a, 'm> {
    /// Taken by the first item of its type. A component and a resource can have the same `extern` type.
    item: Option<&'a mut dyn Any>,
    map: &'a mut HandleMap<'m>,
}

impl Finder<'_, '_> {
    #[inline]
    fn look_into<S, K: Description<S>>(&mut self) {
        if const { K::SUPPORT.has_handles }
            && let Some(value) = self.item.as_mut().and_then(|item| item.downcast_mut())
        {
            K::map_handles(value, self.map);
            self.item = None;
        }
    }
}

impl<S: Items> ItemList<S> for Finder<'_, '_> {
    fn component<K: Description<S, Value: Component<S>>, R: Keeping<K::Value>>(&mut self, _: R) {
        self.look_into::<S, K>();
    }

    fn relation<K: Description<S, Value: Relation<S>>, R: Keeping<K::Value>>(
        &mut self,
        _: R,
        _: Option<fn() -> K::Value>,
    ) {
        self.look_into::<S, K>();
    }

    fn resource<K: Description<S>, R: Keeping<K::Value>>(&mut self, _: R, _: Resource<S, K::Value>) {
        self.look_into::<S, K>();
    }
}

impl<S: FindsHandles> MapHandles for Holder<S> {
    fn map_handles(&mut self, map: &mut HandleMap<'_>) {
        self.values.iter_mut().for_each(|value| map.apply_to_value::<S>(value));
    }
}

impl HandleMap<'_> {
    pub(crate) fn apply_to_value<S: Items>(&mut self, value: &mut S::Value) {
        if let Some(component) = S::with_component(S::kind_of(value), AsAny(value)) {
            map_handles::<S>(component, self);
        }
    }
}

struct AsAny<'a, V>(&'a mut V);

impl<'a, S: Schema> ComponentOp<S> for AsAny<'a, S::Value> {
    type Output = Option<&'a mut dyn Any>;

    fn apply<C: Component<S>>(self) -> Self::Output {
        Some(C::in_value_mut(self.0)?)
    }
}
