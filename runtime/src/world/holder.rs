//! An entity outside any world: a bag of components put together at run time.

use alloc::vec::Vec;
use core::fmt;

use super::schema::{BundleIn, Component, ComponentOp, IntoState, IsArchetype, Schema, StateIn, Visitor};
use crate::{Error, Kind};

/// A bag of components, to be added to a world with [`World::add`](crate::World::add).
pub struct Holder<S: Schema> {
    pub(crate) archetype: Option<S::Archetype>,
    pub(crate) values: Vec<S::Value>,
    pub(crate) states: Vec<(S::Partition, u8)>,
}

impl<S: Schema> Default for Holder<S> {
    fn default() -> Self {
        Self { archetype: None, values: Vec::new(), states: Vec::new() }
    }
}

impl<S: Schema> Holder<S> {
    /// An empty holder. Unless it is given an archetype, it becomes the one that its contents fit most closely.
    pub fn new() -> Self {
        Self::default()
    }

    /// A holder for this archetype, filled with the defaults of those required components that have one.
    pub fn of(archetype: S::Archetype) -> Self {
        let required = S::INFO.archetype(archetype).required.iter();
        let values = required.filter_map(|&component| default_value::<S>(Some(archetype), component)).collect();
        Self { archetype: Some(archetype), values, states: Vec::new() }
    }

    /// The archetype that it was given, or was taken from.
    pub fn archetype(&self) -> Option<S::Archetype> {
        self.archetype
    }

    /// Names the archetype that it must become, or with `None` lets its contents decide.
    pub fn set_archetype(&mut self, archetype: Option<S::Archetype>) {
        self.archetype = archetype;
    }

    /// [`insert`](Self::insert), for chaining.
    #[must_use]
    pub fn with<C: Component<S>>(mut self, component: C) -> Self {
        self.insert(component);
        self
    }

    /// Adds a component or tag, or replaces it.
    pub fn insert<C: Component<S>>(&mut self, component: C) {
        self.insert_value(component.into_value());
    }

    /// Adds a component or tag whose type is known only at run time, or replaces it.
    pub fn insert_value(&mut self, value: S::Value) {
        match self.position(S::kind_of(&value)) {
            Some(position) => self.values[position] = value,
            None => self.values.push(value),
        }
    }

    /// Takes a component or tag out.
    pub fn remove<C: Component<S>>(&mut self) -> Option<C> {
        C::from_value(self.remove_value(C::KIND)?)
    }

    /// Takes out a component or tag that is known only at run time.
    pub fn remove_value(&mut self, component: S::Component) -> Option<S::Value> {
        Some(self.values.remove(self.position(component)?))
    }

    /// The component, if it holds it.
    pub fn get<C: Component<S>>(&self) -> Option<&C> {
        self.values.iter().find_map(C::in_value)
    }

    /// The component, if it holds it.
    pub fn get_mut<C: Component<S>>(&mut self) -> Option<&mut C> {
        self.values.iter_mut().find_map(C::in_value_mut)
    }

    /// Whether it holds the component or tag.
    pub fn has<C: Component<S>>(&self) -> bool {
        self.position(C::KIND).is_some()
    }

    /// All that it holds.
    pub fn values(&self) -> &[S::Value] {
        &self.values
    }

    /// The state that the entity starts in, if one was set.
    pub fn state<P: StateIn<S>>(&self) -> Option<P> {
        let (_, state) = self.states.iter().find(|(partition, _)| *partition == P::KIND)?;
        P::ALL.get(usize::from(*state)).copied()
    }

    /// Sets the state that the entity starts in, and any values that come with it. The data that only its former state
    /// has is dropped, and what it lacks when it is added takes its defaults.
    pub fn set_state<P: IntoState<S>>(&mut self, state: P) {
        self.put_state(P::State::KIND, state.state().index() as u8);
        state.unpack(self);
    }

    pub(crate) fn put_state(&mut self, partition: S::Partition, number: u8) {
        if let Some(position) = self.states.iter().position(|(own, _)| *own == partition) {
            let (_, former) = self.states.remove(position);
            for data in S::INFO.archetypes.iter().flat_map(|info| info.of_states) {
                if data.partition == partition && data.is_of(former) && !data.is_of(number) {
                    self.remove_value(data.component);
                }
            }
        }
        self.states.push((partition, number));
    }

    /// Each component that belongs to a state of the archetype, and whether that is a state that the holder is in.
    pub(crate) fn state_data(&self, archetype: S::Archetype) -> impl Iterator<Item = (S::Component, bool)> {
        S::INFO.archetype(archetype).of_states.iter().map(|data| {
            let state = self.states.iter().find(|(own, _)| *own == data.partition);
            (data.component, data.is_of(state.map_or(0, |(_, state)| *state)))
        })
    }

    /// The data of its states that it lacks, each with its default.
    fn state_defaults(&self, archetype: S::Archetype) -> impl Iterator<Item = (S::Component, Option<S::Value>)> {
        let lacking = self.state_data(archetype).filter(|&(data, is_held)| is_held && self.position(data).is_none());
        lacking.map(move |(component, _)| (component, default_value::<S>(Some(archetype), component)))
    }

    /// A copy.
    ///
    /// # Errors
    /// If it holds a component that is not `Clone`.
    pub fn try_clone(&self) -> Result<Self, Error> {
        let values = self.values.iter().map(clone_value::<S>).collect::<Result<_, _>>()?;
        Ok(Self { archetype: self.archetype, values, states: self.states.clone() })
    }

    pub(crate) fn position(&self, component: S::Component) -> Option<usize> {
        self.values.iter().position(|value| S::kind_of(value) == component)
    }

    /// The archetype that it becomes, among `candidates`.
    pub(crate) fn fit(mut self, candidates: &[S::Archetype]) -> Result<(Self, S::Archetype), Refused<S>> {
        let named = self.archetype.as_slice();
        let choices = if named.is_empty() { candidates } else { named };
        let closest = choices.iter().copied().min_by_key(|&archetype| {
            let info = S::INFO.archetype(archetype);
            let faults = self.missing(archetype).count() + self.misfits(archetype).count();
            (faults, core::cmp::Reverse(info.required.len()), info.optional.len())
        });
        let Some(archetype) = closest.filter(|archetype| candidates.contains(archetype)) else {
            return Err(Refused { archetype: self.archetype, missing: Vec::new(), misfits: Vec::new(), holder: self });
        };
        let (missing, misfits): (Vec<_>, Vec<_>) =
            (self.missing(archetype).collect(), self.misfits(archetype).collect());
        if missing.is_empty() && misfits.is_empty() {
            let defaults = Vec::from_iter(self.state_defaults(archetype).filter_map(|(_, default)| default));
            self.values.extend(defaults);
            return Ok((self, archetype));
        }
        Err(Refused { holder: self, archetype: Some(archetype), missing, misfits })
    }

    fn missing(&self, archetype: S::Archetype) -> impl Iterator<Item = &'static str> {
        let required = S::INFO.archetype(archetype).required.iter().copied();
        let of_states = self.state_defaults(archetype).filter_map(|(data, default)| default.is_none().then_some(data));
        required.filter(|&component| self.position(component).is_none()).chain(of_states).map(Kind::name)
    }

    fn misfits(&self, archetype: S::Archetype) -> impl Iterator<Item = &'static str> {
        let info = S::INFO.archetype(archetype);
        let components = self.values.iter().map(S::kind_of);
        let components = components
            .filter(move |&kind| !info.fits(kind) || self.state_data(archetype).any(|data| data == (kind, false)));
        let partitions = self.states.iter().map(|(partition, _)| *partition);
        let partitions = partitions.filter(|&partition| info.storage_of(partition).is_none());
        components.map(Kind::name).chain(partitions.map(Kind::name))
    }
}

impl<S: Schema> Visitor<S> for Holder<S> {
    fn visit<C: Component<S>>(&mut self, value: C) -> Option<C> {
        self.insert(value);
        None
    }
}

impl<S: Schema, A: IsArchetype + BundleIn<S>> From<A> for Holder<S> {
    fn from(bundle: A) -> Self {
        let mut holder = Self { archetype: Some(A::ARCHETYPE), ..Self::default() };
        bundle.unpack(&mut holder);
        holder
    }
}

impl<S: Schema> fmt::Debug for Holder<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tuple = f.debug_tuple(self.archetype.map_or("Holder", Kind::name));
        for value in &self.values {
            tuple.field(&ShownValue::<S>(value));
        }
        for (partition, state) in &self.states {
            tuple.field(&format_args!("{}::{}", partition.name(), S::INFO.state_name(*partition, *state)));
        }
        tuple.finish()
    }
}

struct ShownValue<'a, S: Schema>(&'a S::Value);

impl<S: Schema> fmt::Debug for ShownValue<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        struct Show<'a, 'f, V>(&'a V, &'a mut fmt::Formatter<'f>);

        impl<S: Schema> ComponentOp<S> for Show<'_, '_, S::Value> {
            type Output = fmt::Result;

            fn apply<C: Component<S>>(self) -> fmt::Result {
                C::in_value(self.0).map_or(Ok(()), |component| show::<S, C>(component, self.1))
            }
        }

        S::with_component(S::kind_of(self.0), Show(self.0, f))
    }
}

/// Writes a component with `Debug`, or only its name if it has none.
pub(crate) fn show<S: Schema, C: Component<S>>(component: &C, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match C::ABILITIES.debug {
        Some(debug) => debug(component, f),
        None => write!(f, "{}(..)", C::KIND.name()),
    }
}

pub(crate) fn duplicate<S: Schema, C: Component<S>>(component: &C) -> Result<C, Error> {
    C::ABILITIES.clone.map(|clone| clone(component)).ok_or(Error::NotClone { component: C::KIND.name() })
}

pub(super) fn clone_value<S: Schema>(value: &S::Value) -> Result<S::Value, Error> {
    struct Duplicate<'a, V>(&'a V);

    impl<S: Schema> ComponentOp<S> for Duplicate<'_, S::Value> {
        type Output = Result<S::Value, Error>;

        fn apply<C: Component<S>>(self) -> Self::Output {
            let component = C::in_value(self.0).ok_or(Error::NotClone { component: C::KIND.name() })?;
            duplicate::<S, C>(component).map(C::into_value)
        }
    }

    S::with_component(S::kind_of(value), Duplicate(value))
}

/// The default of a component, or the one that an archetype gives it.
pub(crate) fn default_of<S: Schema, C: Component<S>>(archetype: Option<S::Archetype>) -> Option<C> {
    match S::declared_default(archetype, C::KIND) {
        Some(value) => C::from_value(value),
        None => C::ABILITIES.default.map(|default| default()),
    }
}

pub(crate) fn default_value<S: Schema>(archetype: Option<S::Archetype>, component: S::Component) -> Option<S::Value> {
    struct DefaultIn<A>(Option<A>);

    impl<S: Schema> ComponentOp<S> for DefaultIn<S::Archetype> {
        type Output = Option<S::Value>;

        fn apply<C: Component<S>>(self) -> Option<S::Value> {
            default_of::<S, C>(self.0).map(C::into_value)
        }
    }

    S::with_component(component, DefaultIn(archetype))
}

/// A holder that could not become an entity.
pub struct Refused<S: Schema> {
    holder: Holder<S>,
    archetype: Option<S::Archetype>,
    missing: Vec<&'static str>,
    misfits: Vec<&'static str>,
}

impl<S: Schema> Refused<S> {
    /// The holder, as it was.
    pub fn into_holder(self) -> Holder<S> {
        self.holder
    }

    /// The archetype that the holder named, or else the one that it came closest to.
    pub fn archetype(&self) -> Option<S::Archetype> {
        self.archetype
    }

    /// The names of what that archetype requires and the holder lacks.
    pub fn missing(&self) -> &[&'static str] {
        &self.missing
    }

    /// The names of what the holder has and that archetype has no place for.
    pub fn misfits(&self) -> &[&'static str] {
        &self.misfits
    }
}

impl<S: Schema> fmt::Display for Refused<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(archetype) = self.archetype.map(Kind::name) else {
            return f.write_str("there is no archetype that the holder could become");
        };
        if self.missing.is_empty() && self.misfits.is_empty() {
            return write!(f, "the system does not list `{archetype}` under `spawn`");
        }
        match self.holder.archetype {
            Some(_) => write!(f, "the holder does not make a `{archetype}`")?,
            None => write!(f, "the holder fits no archetype; the closest is `{archetype}`")?,
        }
        let mut separator = ":";
        for (what, names) in [("it lacks", &self.missing), ("there is no place for", &self.misfits)] {
            if !names.is_empty() {
                write!(f, "{separator} {what} `{}`", names.join("`, `"))?;
                separator = ", and";
            }
        }
        Ok(())
    }
}

impl<S: Schema> fmt::Debug for Refused<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Refused({self})")
    }
}

impl<S: Schema> core::error::Error for Refused<S> {}
