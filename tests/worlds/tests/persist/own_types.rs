//! The game's own types need only the traits that the schema's features call for.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

pub use ecs::{Attacks, Element, Health, Holder, Hostile, Mood, Name, Regen, Sign, Speed, Tame, Wolf, World};
use ecsgen_runtime::Entity;
use serde::{Deserialize, Serialize};

mod ecs {
    ecsgen_runtime::include_schema!("own_types");
}

mod hashes {
    ecsgen_runtime::include_schema!("own_hashes");
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub from: f32,
    pub to: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Brain {
    pub map: HashMap<(i8, i8), Plan>,
    pub fear: f32,
    pub prey: Option<Entity>,
    pub dreams: Option<Option<u128>>,
    pub note: Fussy,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Plan {
    Wait,
    Go(i64, f64),
    Bite { times: u8 },
    Say(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Fussy {
    #[default]
    Willing,
    #[serde(skip)]
    Unwilling,
}

/// Neither `Clone` nor serde's traits.
#[derive(Default)]
pub struct Texture(pub u8);

/// Not even `Default`.
pub struct Window(u8);

pub fn new_world() -> World {
    World::new(ecs::Resources { window: Window(1) })
}

#[test]
fn serde_types_come_through_both_formats_and_snapshots() {
    let mut world = new_world();
    let wolf = world.spawn(Wolf { texture: ecs::Texture(Texture(5)), ..Wolf::default() });
    let plans = [Plan::Wait, Plan::Go(-1, f64::NEG_INFINITY), Plan::Bite { times: 2 }, Plan::Say("NaN".into())];
    let map = (0..).map(|x| (x, -x)).zip(plans).collect();
    let brain = Brain { map, fear: 0.1, prey: Some(wolf.into()), dreams: Some(Some(u128::MAX)), note: Fussy::Willing };
    world.insert(wolf, brain.clone()).and(world.insert(wolf, Span { from: 2.0, to: 3.0 })).unwrap();

    for save in [world.save().unwrap(), world.save_json().unwrap().into_bytes()] {
        let mut loaded = new_world();
        loaded.resources.window = Window(2);
        loaded.load(&save).unwrap();
        assert_eq!((loaded.get::<Brain>(wolf), loaded.get::<Span>(wolf)), (Some(&brain), world.get::<Span>(wolf)));
        assert_eq!(loaded.checksum(), world.checksum(), "a hash map's order does not count");
        assert_eq!(loaded.resources.window.0, 2, "a transient resource with no default stays");
    }
    let snapshot = world.snapshot();
    world.insert(wolf, Brain { note: Fussy::Unwilling, ..Brain::default() }).unwrap();
    assert!(world.save().unwrap_err().to_string().starts_with("cannot save `Brain`: "));
    world.restore(&snapshot);
    assert_eq!((world.get::<Brain>(wolf), world.get::<ecs::Texture>(wolf).unwrap().0.0), (Some(&brain), 5));
}

#[test]
fn hash_is_enough_for_a_checksum() {
    let checksum = |path: [u8; 2]| {
        let mut world = hashes::World::default();
        world.spawn(hashes::Walker { path: hashes::Path(path.into()) });
        world.checksum()
    };
    assert_eq!(checksum([1, 2]), checksum([1, 2]));
    assert_ne!(checksum([1, 2]), checksum([2, 1]));
}

/// Hashes as its contents do, so that `Narrow` stands in for `Native` on a 32-bit target.
#[derive(Clone)]
pub enum Route {
    Native(Vec<usize>, [isize; 2]),
    Narrow(Vec<u32>, [i32; 2]),
}

impl Default for Route {
    fn default() -> Self {
        Self::Native(Vec::new(), [0; 2])
    }
}

impl Hash for Route {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Native(stops, offset) => (stops, offset).hash(state),
            Self::Narrow(stops, offset) => (stops, offset).hash(state),
        }
    }
}

#[test]
fn a_slice_of_pointer_sized_numbers_has_one_checksum_at_either_size() {
    let checksum = |route| hashes::World::new(hashes::Resources { route }).checksum();
    let native = checksum(Route::Native(vec![1, 2, u32::MAX as usize], [-1, 7]));
    assert_eq!(native, checksum(Route::Narrow(vec![1, 2, u32::MAX], [-1, 7])));
    assert_ne!(native, checksum(Route::Native(vec![1, 3, u32::MAX as usize], [-1, 7])));
    if let Ok(wide) = usize::try_from(1_u64 << 32 | 1) {
        assert_ne!(native, checksum(Route::Native(vec![wide, 2, u32::MAX as usize], [-1, 7])));
    }
}
