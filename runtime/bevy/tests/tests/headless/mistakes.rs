//! What a game is told when it has left something out.

use std::sync::Mutex;

use bevy_app::App;
use ecsgen_bevy::EcsgenPlugin;

use crate::pond::*;

struct Lines(Mutex<Vec<String>>);

impl log::Log for Lines {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

#[test]
fn the_log_says_once_that_there_is_no_world() {
    static LINES: Lines = Lines(Mutex::new(Vec::new()));
    log::set_logger(&LINES).unwrap();
    log::set_max_level(log::LevelFilter::Info);
    Pond::new();
    let mut app = App::new();
    app.add_plugins(plugin()).insert_non_send(bevy_ecs::world::World::default());
    (0..3).for_each(|_| app.update());
    assert_eq!(LINES.0.lock().unwrap().iter().filter(|line| line.contains("with `insert_non_send`")).count(), 1);
}

#[test]
#[should_panic = "add Bevy's `TimePlugin`"]
fn an_app_without_a_clock_is_an_error() {
    App::new().add_plugins(EcsgenPlugin::<Schema>::default()).insert_non_send(World::default()).update();
}
