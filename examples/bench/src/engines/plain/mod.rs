//! The limit: hand-written Rust over `Vec`s, one per scalar field unless a variant says otherwise.
//! Every access by handle checks the generation. Only the spawn table uses `unsafe`.

mod add_remove;
mod all_pairs;
mod boids;
mod bullets;
mod children;
mod collisions;
mod crowd;
mod dogfight;
mod factory;
mod flocking;
mod grid;
mod iterate;
mod lookup;
mod nbody;
mod particles;
mod partition_move;
mod predator_prey;
mod random_access;
mod rpg;
mod shooter;
mod spawn;
mod state_data;
mod storage;
mod tiny;
mod tracked;
mod traffic;
mod transforms;
mod wolves;

pub fn register(suite: &mut crate::harness::Suite) {
    particles::register(suite);
    state_data::register(suite);
    rpg::register(suite);
    shooter::register(suite);
    transforms::register(suite);
    tiny::register(suite);
    all_pairs::register(suite);
    grid::register(suite);
    boids::register(suite);
    bullets::register(suite);
    flocking::register(suite);
    collisions::register(suite);
    crowd::register(suite);
    nbody::register(suite);
    lookup::register(suite);
    factory::register(suite);
    wolves::register(suite);
    dogfight::register(suite);
    traffic::register(suite);
    iterate::register(suite);
    spawn::register(suite);
    add_remove::register(suite);
    random_access::register(suite);
    tracked::register(suite);
    predator_prey::register(suite);
    partition_move::register(suite);
    children::register(suite);
}
