//! ecsgen, written as a game would be: a file in `schemas/` and plain functions for each workload.

mod add_remove;
mod all_pairs;
mod boids;
mod bullets;
mod children;
mod crowd;
mod dense_tracked;
mod dogfight;
mod flocking;
mod fragmented;
mod grid;
mod iterate;
mod lookup;
mod nbody;
mod particles;
mod partition_move;
mod predator_prey;
mod random_access;
mod realistic_tick;
mod rpg;
mod shooter;
mod spawn;
mod state_data;
mod steer;
mod tiny;
mod traffic;
mod transforms_all;
mod transforms_sparse;
mod transforms_stamps;
mod wolves;

use crate::harness::Suite;
use crate::workloads;

pub fn register(suite: &mut Suite) {
    workloads::particles::add::<particles::Engine>(suite, "ecsgen");
    workloads::state_data::add::<state_data::Engine>(suite, "ecsgen");
    workloads::rpg::add::<rpg::Engine>(suite, "ecsgen");
    workloads::shooter::add::<shooter::Engine>(suite, "ecsgen");
    workloads::transforms::add::<transforms_all::Engine, transforms_sparse::Engine>(suite, "ecsgen");
    workloads::transforms::add_sparse::<transforms_stamps::Engine>(suite, "ecsgen:stamps");
    workloads::tiny::add::<tiny::Engine>(suite, "ecsgen");
    workloads::all_pairs::add::<all_pairs::Engine>(suite, "ecsgen");
    workloads::grid::add::<grid::Engine>(suite, "ecsgen");
    workloads::boids::add::<boids::Engine>(suite, "ecsgen");
    workloads::bullets::add::<bullets::Engine>(suite, "ecsgen");
    workloads::flocking::add::<flocking::Engine>(suite, "ecsgen");
    workloads::crowd::add::<crowd::Engine>(suite, "ecsgen");
    workloads::nbody::add::<nbody::Engine>(suite, "ecsgen");
    workloads::lookup::add::<lookup::Engine>(suite, "ecsgen");
    workloads::wolves::add::<wolves::Engine>(suite, "ecsgen");
    workloads::dogfight::add::<dogfight::Engine>(suite, "ecsgen");
    workloads::traffic::add::<traffic::Engine>(suite, "ecsgen");
    workloads::iterate::add::<iterate::Engine>(suite, "ecsgen");
    workloads::steer::add::<steer::Engine>(suite, "ecsgen");
    workloads::fragmented::add::<fragmented::Engine>(suite, "ecsgen");
    workloads::spawn::add::<spawn::Engine>(suite, "ecsgen");
    workloads::add_remove::add::<add_remove::Engine>(suite, "ecsgen");
    workloads::random_access::add::<random_access::Engine>(suite, "ecsgen");
    workloads::tracked::add_realistic::<realistic_tick::Engine>(suite, "ecsgen");
    workloads::tracked::add_dense::<dense_tracked::Engine>(suite, "ecsgen");
    workloads::predator_prey::add::<predator_prey::Engine>(suite, "ecsgen");
    workloads::partition_move::add::<partition_move::tables::Engine>(suite, "ecsgen");
    workloads::partition_move::add::<partition_move::flag::Engine>(suite, "ecsgen:flag");
    workloads::children::add::<children::listed::Engine>(suite, "ecsgen");
    workloads::children::add::<children::grouped::Engine>(suite, "ecsgen:grouped");
}
