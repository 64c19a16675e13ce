//! Prefabs that extend others: finding each one's base, by name or in a file, and laying a chain of them in order.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::file_name::FileName;
use super::formats::parse;
use super::place::{KeyPath, Mistake, Source};
use super::{ARCHETYPE, PREFAB, Prefabs, own_key, take_key};
use crate::Holder;
use crate::codec::{Fault, Names, Value, excerpt};

/// The most prefabs in one chain. Links among folders could otherwise make one without end.
const LONGEST_CHAIN: usize = 32;

/// Gives a prefab file's name for errors, and its contents.
pub(crate) type ReadFile<'a> = dyn FnMut(&FileName) -> (String, Result<Vec<u8>, String>) + 'a;

/// A prefab, or the keys of an entity in a level.
pub(crate) struct Layer {
    pub place: KeyPath,
    pub archetype: Option<Value>,
    pub components: Value,
    /// The position of the prefab that it is laid over.
    pub base: Option<usize>,
}

impl Layer {
    /// Also returns what the layer calls its base.
    fn new<S: Prefabs>(place: KeyPath, mut written: Value) -> (Self, Option<Value>) {
        let archetype = take_key::<S>(&mut written, ARCHETYPE);
        let base = own_key::<S>(&mut written, PREFAB);
        (Self { place, archetype, components: written, base: None }, base)
    }

    /// This layer, its base, and so on.
    pub fn chain<'a>(&'a self, prefabs: &'a [Self]) -> impl Iterator<Item = &'a Self> {
        core::iter::successors(Some(self), |layer| layer.base.map(|base| &prefabs[base]))
    }

    /// A holder with only the defaults of the first archetype that the chain names.
    pub fn start<S: Prefabs>(&self, prefabs: &[Self]) -> Result<Holder<S>, Mistake> {
        let named = self.chain(prefabs).find_map(|layer| Some((&layer.place, layer.archetype.as_ref()?)));
        let Some((place, name)) = named else { return Ok(Holder::new()) };
        Holder::of_named(name).map_err(|fault| place.key(ARCHETYPE).fault(fault))
    }

    /// Lays the chain over a holder, with this layer last.
    pub fn lay_over<S: Prefabs>(
        &self,
        holder: &mut Holder<S>,
        prefabs: &[Self],
        names: Names<'_>,
    ) -> Result<(), Mistake> {
        self.base.map_or(Ok(()), |base| prefabs[base].lay_over(holder, prefabs, names))?;
        holder.lay(self.components.clone(), names).map_err(|fault| self.place.fault(fault))
    }
}

/// The files and prefabs that have been read for one holder or level.
pub(crate) struct Library<'a> {
    pub sources: Vec<Source>,
    pub prefabs: Vec<Layer>,
    /// By source: the name that the files which it names are relative to.
    file_names: Vec<FileName>,
    /// The positions of a level's own prefabs.
    by_name: BTreeMap<String, usize>,
    by_file: BTreeMap<String, usize>,
    /// By prefab: what it calls its base, until that is looked for.
    bases: Vec<Option<Value>>,
    /// The prefabs whose bases are being looked for. Each extends the next.
    waiting: Vec<usize>,
    read: &'a mut ReadFile<'a>,
}

impl<'a> Library<'a> {
    pub fn new(read: &'a mut ReadFile<'a>) -> Self {
        let (sources, prefabs, file_names, by_name, by_file, bases, waiting) = Default::default();
        Self { sources, prefabs, file_names, by_name, by_file, bases, waiting, read }
    }

    pub fn open(&mut self, source: Source, name: FileName) -> Result<(KeyPath, Value), Mistake> {
        let (top, parsed) = (KeyPath::top(self.sources.len()), parse(&source.file, &source.bytes));
        self.sources.push(source);
        self.file_names.push(name);
        parsed.map_err(|fault| top.fault(fault)).map(|value| (top, value))
    }

    /// Adds a prefab file and those that it extends, and returns its position.
    pub fn add_file<S: Prefabs>(&mut self, source: Source, name: FileName) -> Result<usize, Mistake> {
        let identity = name.identity();
        let (top, written) = self.open(source, name)?;
        let position = self.push::<S>(top, written);
        self.by_file.insert(identity, position);
        self.settle::<S>(position).map(|()| position)
    }

    /// Adds the prefabs of a level's table, which can extend each other in any order.
    pub fn add_named<S: Prefabs>(&mut self, table: &KeyPath, prefabs: BTreeMap<String, Value>) -> Result<(), Mistake> {
        for (name, written) in prefabs {
            let position = self.push::<S>(table.key(&name), written);
            self.by_name.insert(name, position);
        }
        (0..self.prefabs.len()).try_for_each(|position| self.settle::<S>(position))
    }

    /// The layer of an entity, whose prefab is added if it is new.
    pub fn layer<S: Prefabs>(&mut self, place: KeyPath, written: Value) -> Result<Layer, Mistake> {
        let (layer, base) = Layer::new::<S>(place, written);
        let base = base.map(|base| self.find::<S>(&layer.place.key(PREFAB), &base)).transpose()?;
        Ok(Layer { base, ..layer })
    }

    fn push<S: Prefabs>(&mut self, place: KeyPath, written: Value) -> usize {
        let (layer, base) = Layer::new::<S>(place, written);
        self.prefabs.push(layer);
        self.bases.push(base);
        self.prefabs.len() - 1
    }

    /// Finds the base of a prefab, unless that has been done.
    fn settle<S: Prefabs>(&mut self, position: usize) -> Result<(), Mistake> {
        let Some(written) = self.bases[position].take() else { return Ok(()) };
        let place = self.prefabs[position].place.key(PREFAB);
        let too_long = || place.mistake(format_args!("a chain of prefabs may have {LONGEST_CHAIN} of them"));
        self.waiting.push(position);
        if self.waiting.len() >= LONGEST_CHAIN {
            return Err(too_long());
        }
        self.prefabs[position].base = Some(self.find::<S>(&place, &written)?);
        self.waiting.pop();
        if self.prefabs[position].chain(&self.prefabs).count() > LONGEST_CHAIN { Err(too_long()) } else { Ok(()) }
    }

    fn find<S: Prefabs>(&mut self, place: &KeyPath, written: &Value) -> Result<usize, Mistake> {
        let name =
            written.as_str().ok_or_else(|| place.fault(written.mismatch("the name of a prefab or of its file")))?;
        let file_name = self.file_names[place.source].beside(name);
        let Some(&position) = self.by_name.get(name).or_else(|| self.by_file.get(&file_name.identity())) else {
            let source = self.fetch(place, name, &file_name)?;
            return self.add_file::<S>(source, file_name);
        };
        if let Some(start) = self.waiting.iter().position(|&waiting| waiting == position) {
            let cycle = Vec::from_iter(self.waiting[start..].iter().chain([&position]).map(|&it| self.title(it)));
            let (first, others) = (&cycle[0], cycle[1..].join(", which extends "));
            return Err(place.mistake(format_args!("the prefabs form a cycle: {first} extends {others}")));
        }
        self.settle::<S>(position).map(|()| position)
    }

    fn fetch(&mut self, place: &KeyPath, written: &str, name: &FileName) -> Result<Source, Mistake> {
        if !written.contains('.') {
            return Err(match self.by_name.is_empty() {
                true => place.mistake(format_args!(
                    "there is no prefab `{}`; give a file's name with its ending",
                    excerpt(written)
                )),
                false => place.fault(Fault::unknown("prefab", written, self.by_name.keys().map(String::as_str))),
            });
        }
        match (self.read)(name) {
            (file, Ok(bytes)) => Ok(Source { file, bytes }),
            (file, Err(error)) => Err(place.mistake(format_args!("cannot read `{}`: {error}", file.escape_debug()))),
        }
    }

    fn title(&self, position: usize) -> String {
        let KeyPath { source, key } = &self.prefabs[position].place;
        let file = &self.sources[*source].file;
        if key.is_empty() { format!("`{file}`") } else { format!("`{key}` of `{file}`") }
    }
}
