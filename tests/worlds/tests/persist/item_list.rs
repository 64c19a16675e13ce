//! Another crate can use a schema's list of items, as checksums and saves do.

use ecsgen_runtime::internal::{Component, Description, Input, ItemList, Items, Keeping, Resource, Role, Sink};
use ecsgen_runtime::{Kind, World};

mod ecs {
    ecsgen_runtime::include_schema!("item_list");
}

use ecs::{Gate, Schema, Score, Wall};

struct Bytes(Vec<u8>);

impl Sink for Bytes {
    const HASHES: bool = false;

    fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }

    fn number(&mut self, number: u64) {
        assert!(number < 128, "a larger number takes several bytes");
        self.0.push(number as u8);
    }

    fn f32(&mut self, value: f32) {
        self.bytes(&value.to_le_bytes());
    }

    fn f64(&mut self, value: f64) {
        self.bytes(&value.to_le_bytes());
    }

    fn fail(&mut self, cause: &str) {
        panic!("{cause}");
    }
}

/// Sends the saved resources of one world to another, and notes what else the schema has.
struct Replicator<'a, S: Items> {
    from: &'a World<S>,
    to: &'a mut World<S>,
    seen: Vec<(&'static str, Role, bool)>,
}

impl<S: Items> ItemList<S> for Replicator<'_, S> {
    fn component<K: Description<S, Value: Component<S>>, R: Keeping<K::Value>>(&mut self, _: R) {
        self.seen.push((<K::Value as Component<S>>::KIND.name(), R::ROLE, K::SUPPORT.encodes));
    }

    fn resource<K: Description<S>, R: Keeping<K::Value>>(&mut self, _: R, member: Resource<S, K::Value>) {
        self.seen.push((member.name, R::ROLE, K::SUPPORT.encodes));
        if R::IS_SAVED {
            let mut bytes = Bytes(Vec::new());
            K::encode(member.field.0(&self.from.resources), &mut bytes);
            *member.field.1(&mut self.to.resources) = Input::whole(&bytes.0, K::decode).ok().unwrap();
        }
    }
}

#[test]
fn a_list_from_outside_the_runtime_sees_each_item_and_can_encode_and_decode_it() {
    let mut from = ecs::World::default();
    let mut to = ecs::World::default();
    from.resources.score = Score { points: 7, gates: vec![Gate::Shut, Gate::Ajar { angle: 0.5 }] };
    from.resources.wall = Wall(3);

    let mut replicator = Replicator { from: &from, to: &mut to, seen: Vec::new() };
    Schema::list(&mut replicator);
    let expected = [
        ("Logger", Role::Transient, false),
        ("Place", Role::Saved, true),
        ("Score", Role::Saved, true),
        ("Wall", Role::Transient, true),
    ];
    assert_eq!(replicator.seen, expected);
    assert_eq!((&to.resources.score, to.resources.wall), (&from.resources.score, Wall(0)));
}
