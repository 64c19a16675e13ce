//! The files of `data/`: the wares, the types of unit and the map.

use std::error::Error;
use std::path::PathBuf;

use ecsgen_runtime::LevelFile;

use crate::ecs::{Good, Holder, Schema, Ware, Wares};

/// Where the files come from.
pub enum Data {
    /// The program has a copy of `data/`, since a browser has no files.
    BuiltIn,
    /// Another folder with those files.
    Folder(PathBuf),
}

macro_rules! built_in {
    ($($stem:ident),*) => {
        &[$((concat!(stringify!($stem), ".toml"), include_str!(concat!("../data/", stringify!($stem), ".toml")))),*]
    };
}

const BUILT_IN: &[(&str, &str)] = built_in!(wares, map, hauler, runner, mine, grove, smelter, forge, joinery);

impl Data {
    fn read(&self, file: &str) -> Result<String, String> {
        match self {
            Self::BuiltIn => BUILT_IN.iter().find(|it| it.0 == file).map(|it| it.1.into()).ok_or(format!("no {file}")),
            Self::Folder(folder) => {
                let path = folder.join(file);
                std::fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))
            }
        }
    }

    pub(crate) fn prefab(&self, file: &str) -> Result<Holder, Box<dyn Error>> {
        Ok(Holder::parse_with(file, self.read(file)?, |base| self.read(base))?)
    }

    pub(crate) fn level(&self, file: &str) -> Result<LevelFile<Schema>, Box<dyn Error>> {
        Ok(LevelFile::parse_with(file, self.read(file)?, |prefab| self.read(prefab))?)
    }

    pub(crate) fn wares(&self) -> Result<Wares, Box<dyn Error>> {
        #[derive(serde::Deserialize)]
        struct File {
            wares: Vec<Ware>,
        }

        let File { wares } =
            toml::from_str(&self.read("wares.toml")?).map_err(|error| format!("wares.toml: {error}"))?;
        let goods = [Good::Ore, Good::Wood, Good::Plate, Good::Tool, Good::Chair];
        if !wares.iter().map(|ware| ware.good).eq(goods) {
            return Err(format!("wares.toml must list {goods:?}, in that order").into());
        }
        Ok(Wares(wares))
    }
}

impl Wares {
    pub(crate) fn of(&self, good: Good) -> &Ware {
        &self[good as usize]
    }
}
