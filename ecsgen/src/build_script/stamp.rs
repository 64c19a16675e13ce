//! Tells when a module need not be generated again, as after an edit to the game's own source.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

use crate::model::GlamMath;
use crate::source::Sources;

/// A file with a hash of the schema, of the script that holds the generator, and of the module as it was left.
pub struct Stamp<'a> {
    file: &'a Path,
    module: &'a Path,
    schema: DefaultHasher,
}

impl<'a> Stamp<'a> {
    pub fn new(file: &'a Path, module: &'a Path, sources: &Sources, glam: GlamMath) -> Self {
        let mut schema = DefaultHasher::new();
        glam.hash(&mut schema);
        for source in &sources.files {
            (&source.path, &source.text).hash(&mut schema);
        }
        Self { file, module, schema }
    }

    pub fn is_current(&self) -> bool {
        fs::read_to_string(self.file).is_ok_and(|recorded| self.text().is_ok_and(|text| text == recorded))
    }

    /// A failure only means that the next run generates again.
    pub fn record(&self) {
        let _ = self.file.parent().map(fs::create_dir_all);
        let _ = self.text().and_then(|text| fs::write(self.file, text));
    }

    fn text(&self) -> io::Result<String> {
        let mut hasher = self.schema.clone();
        let script = env::current_exe()?.metadata()?;
        (script.len(), script.modified()?).hash(&mut hasher);
        // A script may edit the module after `build`, and then expects a fresh one each time.
        for entry in fs::read_dir(self.module)? {
            let path = entry?.path();
            (fs::read(&path)?, path).hash(&mut hasher);
        }
        Ok(hasher.finish().to_string())
    }
}
