//! What the player's keys and clicks do.

use std::path::PathBuf;

use glam::IVec2;

use crate::ecs::*;

/// In the order of their keys on the title.
pub const LEVELS: [Level; 2] = [Level::Meadow, Level::Pass];

/// What the player has chosen, which is no part of the world.
pub struct Controls {
    /// What the next tower will shoot.
    pub ammo: Ammo,
    /// When the last save was made, or why it failed.
    pub last_save: Option<String>,
    save: Option<PathBuf>,
}

impl Controls {
    /// S saves to this file. Without one, as in a page, the game offers no save.
    pub fn new(save: Option<PathBuf>) -> Self {
        Self { ammo: Ammo::Arrow, last_save: None, save }
    }

    /// The line of help.
    pub fn keys(&self) -> String {
        let save = if self.save.is_some() { "   S: save" } else { "" };
        format!("click: build   1, 2, 3: arrow, frost, flame   space: pause{save}   T: title")
    }

    /// Does what a key stands for on the present screen.
    pub fn press(&mut self, world: &mut World, key: char) {
        match (world.resources.game.screen, key.to_ascii_uppercase()) {
            (Screen::Title, '1') => start(world, LEVELS[0]),
            (Screen::Title, '2') => start(world, LEVELS[1]),
            (_, '1') => self.ammo = Ammo::Arrow,
            (_, '2') => self.ammo = Ammo::Frost,
            (_, '3') => self.ammo = Ammo::Flame,
            (_, ' ') => world.set_paused(!world.is_paused()),
            (_, 'S') => self.save(world),
            (Screen::Playing | Screen::GameOver, 'T') => {
                world.send(Leave);
                world.set_paused(false);
            }
            _ => {}
        }
    }

    /// Asks for a tower, except in a pause: the event would wait, and be bought when the pause ends.
    pub fn build(&self, world: &mut World, tile: IVec2) {
        if world.resources.game.screen == Screen::Playing && !world.is_paused() {
            world.send(Build { ammo: self.ammo, tile });
        }
    }

    fn save(&mut self, world: &World) {
        self.last_save = self.save.as_ref().map(|path| match world.save_to(path) {
            Ok(()) => format!("at tick {}", world.time().step),
            Err(error) => error.to_string(),
        });
    }
}

/// Goes from the title to a level. It ends a pause, since only a step changes the screen.
pub fn start(world: &mut World, level: Level) {
    world.send(Play(level));
    world.set_paused(false);
}
