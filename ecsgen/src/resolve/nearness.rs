//! The keys of `pair = { near, within, wrap }`, and the `wrap` of a query.

use super::Resolver;
use super::declarations::Symbol;
use super::indexes::owner;
use super::queries::Use;
use crate::model::{Access, ComponentId, Nearness, Number, Part, Point, Radius, ResourceId, Scalar, Wrap};
use crate::parse::keys::{WRAP, pair, radii};
use crate::parse::{Table, Word};

impl<'a> Resolver<'a> {
    pub(super) fn nearness(&mut self, by: Word<'a>, table: &'a Table, uses: &mut Vec<Use<'a>>) -> Option<Nearness> {
        let (point, within) = (self.point(by), self.radius(table, uses));
        let (by, point) = point?;
        let wrap = self.wrap(table, (&by, &point), uses);
        Some(Nearness { by, point, within: within?, wrap })
    }

    pub(super) fn wrap(
        &mut self,
        table: &'a Table,
        of: (&Part<ComponentId>, &Point),
        uses: &mut Vec<Use<'a>>,
    ) -> Option<Wrap> {
        match table.word(WRAP) {
            _ if !table.has(WRAP) => None,
            Some(word) => self.size_in_resource(word, of, uses),
            None => self.fixed_size(table, of),
        }
    }

    fn radius(&mut self, table: &'a Table, uses: &mut Vec<Use<'a>>) -> Option<Radius> {
        let span = table.get(pair::WITHIN)?.span;
        if let Some(length) = table.number(pair::WITHIN) {
            if !(length >= 0.0 && length.is_finite()) {
                self.error(span, format!("`within` must be finite and at least 0, but is {length}"));
            }
            return Some(Radius::Fixed(length.abs()));
        }
        if let Some(word) = table.word(pair::WITHIN) {
            let (part, numbers) = self.numbers_in_resource("within", word, uses)?;
            return self.one_number(word, part, numbers, "Settings.sight").map(Radius::Resource);
        }
        let words = [radii::SOURCE, radii::TARGET].map(|end| table.table(pair::WITHIN).word(end));
        if words.iter().all(Option::is_none) {
            self.error(span, "`within` names no radius").help("give it `source`, `target` or both");
            return None;
        }
        let [source, target] = words.map(|word| word.map_or(Some(None), |word| self.own_radius(word).map(Some)));
        Some(Radius::Own([source?, target?]))
    }

    fn own_radius(&mut self, word: Word) -> Option<Number<ComponentId>> {
        let part = self.component_part(word)?;
        let numbers = self.model.numbers_in(&part, &self.model.components[part.item].data.body);
        self.one_number(word, part, numbers, "Body.radius")
    }

    fn one_number<Id>(
        &mut self,
        word: Word,
        part: Part<Id>,
        numbers: Option<Point>,
        example: &str,
    ) -> Option<Number<Id>> {
        if let Some([number]) = numbers.as_ref().map(|numbers| &numbers.axes[..]) {
            return Some(Number { path: [part.path(), number].concat(), part });
        }
        self.error(word.span, format!("`within` needs one number, and `{word}` is not one"))
            .help(format!("name a float or an integer of up to 64 bits, as in \"{example}\""));
        None
    }

    /// The part of a resource that a key names, which the system then reads, and its numbers if it has only such.
    fn numbers_in_resource(
        &mut self,
        key: &str,
        word: Word<'a>,
        uses: &mut Vec<Use<'a>>,
    ) -> Option<(Part<ResourceId>, Option<Point>)> {
        if word.text.parse::<f64>().is_ok_and(f64::is_finite) {
            self.error(word.span, format!("`{key}` is the string \"{word}\", not a number")).help("remove the quotes");
            return None;
        }
        let pick = |symbol| if let Symbol::Resource(id) = symbol { Some(id) } else { None };
        let id = self.find(owner(word), "a resource", pick)?;
        uses.push(Use { symbol: Symbol::Resource(id), access: Access::Read, word: owner(word) });
        let part = self.part(word, id, |model| &model.resources[id].data.body)?;
        let numbers = self.model.numbers_in(&part, &self.model.resources[id].data.body);
        Some((part, numbers))
    }

    fn size_in_resource(
        &mut self,
        word: Word<'a>,
        (by, point): (&Part<ComponentId>, &Point),
        uses: &mut Vec<Use<'a>>,
    ) -> Option<Wrap> {
        let ((part, numbers), axes) = (self.numbers_in_resource("wrap", word, uses)?, point.axes.len());
        let Some(mut size) = numbers.filter(|size| [1, axes].contains(&size.axes.len())) else {
            self.error(word.span, format!("`wrap` needs {axes} numbers of one type, and `{word}` is not that"))
                .help(format!("name one for each axis of `{}`, or a single number for them all", by.text));
            return None;
        };
        if !point.scalar.is_float() && size.scalar != point.scalar {
            let [found, needed] = [size.scalar, point.scalar].map(Scalar::name);
            self.error(word.span, format!("`{word}` is of `{found}`, and `{}` is of `{needed}`", by.text))
                .help("a world of integers wraps at a size of the same type");
        }
        size.axes.resize(axes, size.axes[0].clone());
        Some(Wrap::Resource(part, size))
    }

    fn fixed_size(&mut self, table: &Table, (by, point): (&Part<ComponentId>, &Point)) -> Option<Wrap> {
        let (mut sizes, axes) = (Vec::new(), point.axes.len());
        for (size, span) in table.numbers(WRAP) {
            if !(size >= 0.0 && size.is_finite()) {
                self.error(span, format!("a size in `wrap` must be finite and at least 0, but is {size}"))
                    .help("an axis of size 0 does not wrap");
            } else if !holds(point.scalar, size) {
                let scalar = point.scalar.name();
                self.error(span, format!("`{}` is of `{scalar}`, which cannot hold this size", by.text));
            }
            sizes.push(size.abs());
        }
        if ![1, axes].contains(&sizes.len()) {
            let message = format!("`wrap` has {} numbers, and `{}` has {axes}", sizes.len(), by.text);
            self.error(table.get(WRAP)?.span, message).help("an axis of size 0 does not wrap");
            return None;
        }
        sizes.resize(axes, sizes[0]);
        Some(Wrap::Fixed(sizes))
    }
}

/// Whether a scalar can hold a size that is finite and not negative. An integer from 2^53 up may have been rounded on
/// its way here.
fn holds(scalar: Scalar, size: f64) -> bool {
    let is_signed = matches!(scalar, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 | Scalar::Isize);
    match scalar {
        Scalar::F64 => true,
        Scalar::F32 => (size as f32).is_finite(),
        _ => size.fract() == 0.0 && size < (1_u64 << (scalar.bytes() * 8 - usize::from(is_signed)).min(53)) as f64,
    }
}
