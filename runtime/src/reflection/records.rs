//! Reflections of structs, tuples, enums and options.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::heap::Scale;
use super::{Checked, Comparison, Reflect, Reflection, replace_with};
use super::{Datum, Edit, EditError, Key};
use crate::accessor::Accessor;
use crate::structure::Structure;

/// Shows one field in place of the whole.
struct Via<T, F>(Accessor<T, F>, Reflection<F>);

impl<T: 'static, F: 'static> Reflect<T> for Via<T, F> {
    fn read(&self, value: &T, path: &[Key], limit: usize) -> Option<Datum> {
        self.1.0.read(self.0.0(value), path, limit)
    }

    fn compare(&self, values: [&T; 2], comparison: &mut Comparison) {
        comparison.of(&self.1, values.map(self.0.0).map(Some));
    }

    fn weigh(&self, value: &T, scale: &mut Scale) {
        self.1.weigh([self.0.0(value)], scale);
    }

    fn check(&self, value: &T, path: &[Key], edit: &Edit, structure: &Structure) -> Result<Checked<T>, EditError> {
        let Accessor(get, get_mut) = self.0;
        let checked = self.1.0.check(get(value), path, edit, structure)?;
        Ok(Box::new(move |value| checked(get_mut(value))))
    }
}

/// The fields of a struct, a tuple or a variant.
pub struct Fields<T>(Vec<(&'static str, Reflection<T>)>);

impl<T: 'static> Fields<T> {
    /// No fields yet.
    pub const NONE: Self = Self(Vec::new());

    /// Adds a field.
    #[must_use]
    pub fn field<F: 'static>(
        mut self,
        name: &'static str,
        accessor: Accessor<T, F>,
        reflection: Reflection<F>,
    ) -> Self {
        self.0.push((name, Reflection::newtype(accessor, reflection)));
        self
    }

    /// Puts the fields into the order of these names.
    #[must_use]
    pub fn in_order(mut self, names: &[&str]) -> Self {
        self.0.sort_by_key(|(name, _)| names.iter().position(|known| known == name));
        self
    }

    /// The reflection of a struct with these fields.
    pub fn finish(self) -> Reflection<T> {
        Reflection::new(self)
    }

    fn named(&self, key: Key) -> Option<&dyn Reflect<T>> {
        self.0.iter().find(|(name, _)| key == Key::Field(name)).map(|(_, reflection)| &*reflection.0)
    }

    fn read_all(&self, value: &T, limit: usize) -> Option<Vec<(&'static str, Datum)>> {
        self.0.iter().map(|(name, reflection)| Some((*name, reflection.0.read(value, &[], limit)?))).collect()
    }
}

impl<T: 'static> Reflect<T> for Fields<T> {
    fn read(&self, value: &T, path: &[Key], limit: usize) -> Option<Datum> {
        match path {
            [] => self.read_all(value, limit).map(Datum::Record),
            [key, rest @ ..] => self.named(*key)?.read(value, rest, limit),
        }
    }

    fn compare(&self, values: [&T; 2], comparison: &mut Comparison) {
        self.0.iter().for_each(|(name, reflection)| comparison.within(Key::Field(name), reflection, values.map(Some)));
    }

    fn weigh(&self, value: &T, scale: &mut Scale) {
        self.0.iter().for_each(|(_, reflection)| reflection.0.weigh(value, scale));
    }

    fn check(&self, value: &T, path: &[Key], edit: &Edit, structure: &Structure) -> Result<Checked<T>, EditError> {
        let (key, rest) = path.split_first().ok_or(EditError::Unsupported)?;
        self.named(*key).ok_or(EditError::Absent)?.check(value, rest, edit, structure)
    }
}

struct Variant<T> {
    name: &'static str,
    is: fn(&T) -> bool,
    make: Option<Box<dyn Fn() -> T + Send + Sync>>,
    fields: Fields<T>,
}

type Parse<T> = Box<dyn Fn(&str, &Structure) -> Result<T, EditError> + Send + Sync>;

/// The variants of an enum.
pub struct Choice<T> {
    name: &'static str,
    variants: Vec<Variant<T>>,
    parse: Option<Parse<T>>,
}

impl<T: 'static> Choice<T> {
    /// The enum with this name, with no variants yet.
    pub fn of(name: &'static str) -> Self {
        Self { name, variants: Vec::new(), parse: None }
    }

    /// Adds a variant. `make` gives that variant with the defaults of its fields.
    #[must_use]
    pub fn variant(
        mut self,
        name: &'static str,
        is: fn(&T) -> bool,
        make: Option<fn() -> T>,
        fields: Fields<T>,
    ) -> Self {
        self.variants.push(Variant { name, is, make: make.map(|make| Box::new(make) as _), fields });
        self
    }

    /// Puts the variants into the order of these names.
    #[must_use]
    pub fn in_order(mut self, names: &[&str]) -> Self {
        self.variants.sort_by_key(|variant| names.iter().position(|known| *known == variant.name));
        self
    }

    /// The reflection of the enum.
    pub fn finish(self) -> Reflection<T> {
        Reflection::new(self)
    }

    fn present(&self, value: &T) -> Option<&Variant<T>> {
        self.variants.iter().find(|variant| (variant.is)(value))
    }
}

impl<T: 'static> Reflect<T> for Choice<T> {
    fn read(&self, value: &T, path: &[Key], limit: usize) -> Option<Datum> {
        let Variant { name, fields, .. } = self.present(value)?;
        if !path.is_empty() {
            return fields.read(value, path, limit);
        }
        let among = self.variants.iter().map(|variant| variant.name).collect();
        Some(Datum::Variant { name, among, fields: fields.read_all(value, limit)? })
    }

    fn compare(&self, values: [&T; 2], comparison: &mut Comparison) {
        match self.present(values[0]).filter(|variant| (variant.is)(values[1])) {
            Some(variant) => variant.fields.compare(values, comparison),
            None => comparison.report(self, values.map(Some)),
        }
    }

    fn weigh(&self, value: &T, scale: &mut Scale) {
        self.present(value).into_iter().for_each(|variant| variant.fields.weigh(value, scale));
    }

    fn check(&self, value: &T, path: &[Key], edit: &Edit, structure: &Structure) -> Result<Checked<T>, EditError> {
        let present = self.present(value).ok_or(EditError::Absent)?;
        match (path, edit) {
            ([], Edit::Choose(name)) if *name == present.name => Ok(Box::new(|_| ())),
            ([], &Edit::Choose(name)) => {
                let variant = self.variants.iter().find(|variant| variant.name == name);
                let variant =
                    variant.ok_or_else(|| EditError::DoesNotFit { given: name.into(), expected: self.name })?;
                Ok(replace_with(variant.make.as_ref().ok_or(EditError::NoDefault)?()))
            }
            ([], Edit::Set(text)) => self.parse(text, structure).map(replace_with),
            _ => present.fields.check(value, path, edit, structure),
        }
    }

    fn parse(&self, text: &str, structure: &Structure) -> Result<T, EditError> {
        self.parse.as_ref().ok_or(EditError::Unsupported)?(text, structure)
    }
}

impl<T: 'static> Reflection<T> {
    /// The reflection of a type that stands for its one field.
    pub fn newtype<F: 'static>(accessor: Accessor<T, F>, reflection: Reflection<F>) -> Self {
        Self::new(Via(accessor, reflection))
    }

    /// The reflection of an `Option` of the reflected type.
    pub fn optional(self, default: Option<fn() -> T>) -> Reflection<Option<T>> {
        let contents = Accessor::<Option<T>, T>(|some| &some.as_slice()[0], |some| &mut some.as_mut_slice()[0]);
        let fields = Fields::NONE.field("0", contents, Self(self.0.clone()));
        let mut choice = Choice::of("Option").variant("None", Option::is_none, Some(|| None), Fields::NONE);
        let make = default.map(|default| Box::new(move || Some(default())) as _);
        choice.variants.push(Variant { name: "Some", is: Option::is_some, make, fields });
        // A handle has no default, so only its text can fill a `None`.
        choice.parse = Some(Box::new(move |text, structure| self.0.parse(text, structure).map(Some)));
        choice.finish()
    }
}
