//! The way from the title through a level to game over, and back.

use ecsgen_runtime::LevelFile;

use crate::ecs::*;

pub fn change_screen(cx: &mut change_screen::Context) {
    if !cx.leave.is_empty() {
        cx.game.screen = Screen::Title;
    } else if let (Screen::Title, Some(&Play(level))) = (cx.game.screen, cx.play.last()) {
        *cx.game = Game { screen: Screen::Playing, level, ..Game::default() };
    }
}

pub fn load_level(world: &mut World) {
    // The files are compiled in, so that the game also runs in a page.
    let (name, text) = match world.resources.game.level {
        Level::Meadow => ("meadow.toml", include_str!("../levels/meadow.toml")),
        Level::Pass => ("pass.toml", include_str!("../levels/pass.toml")),
    };
    world.clear();
    world.resources.waves = Waves::default();
    if let Err(error) = LevelFile::parse(name, text.as_bytes()).and_then(|level| world.add_level(&level)) {
        panic!("{error}");
    }
}

pub fn mourn(cx: &mut mourn::Context) {
    cx.sound.send(Sound(Sample::Dirge));
}
