//! One module per workload: its trait, its inputs, and `add`, which enters an engine for it.

pub mod add_remove;
pub mod all_pairs;
pub mod boids;
pub mod bullets;
pub mod children;
pub mod collisions;
pub mod crowd;
pub mod dogfight;
pub mod factory;
pub mod field;
pub mod flocking;
pub mod fragmented;
pub mod grid;
pub mod iterate;
pub mod lookup;
pub mod nbody;
pub mod particles;
pub mod partition_move;
pub mod predator_prey;
pub mod random_access;
pub mod rpg;
pub mod shooter;
pub mod spawn;
pub mod state_data;
pub mod steer;
pub mod tiny;
pub mod tracked;
pub mod traffic;
pub mod transforms;
pub mod wolves;

fn short(n: usize) -> String {
    match n {
        1_000_000.. => format!("{}M", n / 1_000_000),
        10_000.. => format!("{}k", n / 1000),
        _ => n.to_string(),
    }
}
