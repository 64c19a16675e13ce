//! The spans of the `tracing` feature. A subscriber is global, so this is a program of its own.

use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

mod ecs {
    ecsgen_runtime::include_schema!("spans");
}

pub fn first(_: &mut ecs::first::Context) {}

pub fn second(_: &mut ecs::World) {}

pub fn resting(_: &mut ecs::resting::Context) {}

/// Writes `kind "name"(` when a span opens, and `)` when it is left.
#[derive(Default)]
struct Outline(Mutex<String>);

impl Subscriber for Outline {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn new_span(&self, span: &Attributes) -> Id {
        let kind = span.metadata().name();
        span.record(&mut |_: &Field, name: &dyn Debug| *self.0.lock().unwrap() += &format!("{kind} {name:?}("));
        Id::from_u64(1)
    }

    fn exit(&self, _: &Id) {
        self.0.lock().unwrap().push(')');
    }

    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event) {}
    fn enter(&self, _: &Id) {}
}

#[test]
fn each_system_that_runs_has_a_span_inside_its_stages() {
    let outline = Arc::new(Outline::default());
    tracing::subscriber::set_global_default(Arc::clone(&outline)).unwrap();
    let mut world = ecs::World::default();
    world.set_enabled(ecs::System::Resting, false);
    world.tick();
    assert_eq!(*outline.0.lock().unwrap(), r#"stage "Update"(system "first"()system "second"())"#);
}
