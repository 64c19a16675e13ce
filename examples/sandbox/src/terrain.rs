//! A square of blocks whose edges wrap around.

use ecsgen_runtime::Rng;

use crate::ecs::{Block, Position, Terrain};

const BLOCKS_PER_ROW: usize = 32;
pub const SIDE: f32 = BLOCKS_PER_ROW as f32;
const PORTAL_SHARE: f32 = 0.01;
const WATER_SHARE: f32 = 0.1;

impl Terrain {
    pub(crate) fn random(lava_share: f32, rng: &mut Rng) -> Self {
        let block = |_| match rng.f32() {
            roll if roll < PORTAL_SHARE => Block::Portal,
            roll if roll < PORTAL_SHARE + lava_share => Block::Lava,
            roll if roll < PORTAL_SHARE + lava_share + WATER_SHARE => Block::Water,
            _ => Block::Grass,
        };
        Self((0..BLOCKS_PER_ROW * BLOCKS_PER_ROW).map(block).collect())
    }

    pub(crate) fn block_at(&self, at: Position) -> Block {
        let index = at.z as usize % BLOCKS_PER_ROW * BLOCKS_PER_ROW + at.x as usize % BLOCKS_PER_ROW;
        self.get(index).copied().unwrap_or_default()
    }
}
