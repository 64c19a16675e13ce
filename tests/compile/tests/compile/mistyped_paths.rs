//! A path in the schema that leads nowhere gives one error, on a line that names its key.

use crate::package::{Package, text};

const SCHEMA: &str = r#"
world.features = ["snapshot", "save"]
types.Spot = { path = "crate::Spoot", fields = { x = "f32" } }
archetypes.Thing.components = ["Temper", "Place", "Brain", "Body"]
queries.tempers.write = ["Temper", "Place"]
resources.Weather = { type = "u8", default = { rust = "crate::Seasson::first()" } }
resources.Log.type = "std::colections::VecDeque<u8>"

[components]
Temper.fields = { now = "crate::Moood", before = "Vec<crate::Moood>" }
Place.type = "Spot"
Brain = { type = "Option<Box<dyn crate::Thinnk>>", transient = true }
Body = { extern = "crate::Body", copy = "crate::duplicat" }
"#;

const GAME: &str = "
pub mod ecs;
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Mood;
#[derive(Clone, Copy)]
pub struct Spot { pub x: f32 }
pub struct Season;
impl Season { fn first() -> u8 { 1 } }
pub trait Think {}
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Body;
fn duplicate(_: &Body) -> Body { Body }
";

/// What is written, what is meant, and the key.
const MISTAKES: [[&str; 3]; 6] = [
    ["crate::Moood", "crate::Mood", "components.Temper.fields.now"],
    ["crate::Spoot", "crate::Spot", "types.Spot.path"],
    ["crate::Seasson", "crate::Season", "resources.Weather.default.rust"],
    ["std::colections", "std::collections", "resources.Log.type"],
    ["crate::Thinnk", "crate::Think", "components.Brain.type"],
    ["crate::duplicat", "crate::duplicate", "components.Body.copy"],
];

#[test]
fn each_mistyped_path_gives_one_error_at_its_key() {
    let package = Package::new("mistyped");
    package.write("src/lib.rs", GAME);
    let errors_with = |kept: &str| {
        let others = MISTAKES.iter().filter(|[written, ..]| *written != kept);
        package.write("ecs.toml", &others.fold(SCHEMA.into(), |text: String, [from, to, _]| text.replace(from, to)));
        package.ecsgen("generate ecs.toml --out src/ecs");
        let report = text(&package.cargo("check").stderr);
        Vec::from_iter(report.lines().filter(|line| line.contains(": error")).map(str::to_owned))
    };
    assert_eq!(errors_with(""), [""; 0]);
    for [written, _, key] in MISTAKES {
        let errors = errors_with(written);
        let [error] = &errors[..] else { panic!("`{written}` gave {errors:#?}") };
        let place = Vec::from_iter(error.split(':'));
        let code = package.read(place[0]);
        let shown = code.lines().nth(place[1].parse::<usize>().unwrap() - 1).unwrap();
        assert!(shown.contains(written) && shown.ends_with(&format!("`{key}` in ecs.toml")), "{error}\n{shown}");
    }
}
