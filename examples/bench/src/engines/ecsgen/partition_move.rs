//! The same game code under both kinds of partition storage.

macro_rules! engine {
    ($module:ident, $schema:literal) => {
        pub mod $module {
            use crate::components as shared;
            use crate::rng::Digest;
            use crate::workloads::partition_move as workload;
            use ecs::*;

            mod ecs {
                ecsgen_runtime::include_schema!($schema);
            }

            #[inline(always)]
            pub fn swim(e: swim::Row, _: &mut swim::Context) {
                let mut at = shared::SimPosition(e.sim_position.0);
                workload::swim(&mut at, &shared::Destination(e.destination.0), &shared::Speed(e.speed.0));
                e.sim_position.0 = at.0;
            }

            #[inline(always)]
            pub fn bob(e: bob::Row, _: &mut bob::Context) {
                let mut at = shared::SimPosition(e.sim_position.0);
                workload::bob(&mut at, &shared::Velocity(e.velocity.0));
                e.sim_position.0 = at.0;
            }

            pub struct Engine(World, Vec<Id<Fish>>);

            impl workload::PartitionMove for Engine {
                fn new(n: usize) -> Self {
                    let mut world = World::default();
                    let ids = world.spawn_batch((0..n).map(|serial| {
                        let fish = workload::fish(serial);
                        let fish = Fish {
                            position: Position(fish.0.0),
                            orientation: Orientation(fish.1.0),
                            velocity: Velocity(fish.2.0),
                            speed: Speed(fish.3.0),
                            sim_position: SimPosition(fish.4.0),
                            sim_rotation: SimRotation(fish.5.0),
                            target_meal: TargetMeal(fish.6.0),
                            destination: Destination(fish.7.0),
                        };
                        fish.in_state(if workload::starts_eating(serial) {
                            Appetite::Eating
                        } else {
                            Appetite::NotEating
                        })
                    }));
                    Self(world, ids)
                }
                fn switch(&mut self, start_eating: &[u32], stop_eating: &[u32]) {
                    for (serials, state) in [(start_eating, Appetite::Eating), (stop_eating, Appetite::NotEating)] {
                        self.0.move_batch(serials.iter().map(|&serial| self.1[serial as usize]), state).unwrap();
                    }
                }
                fn systems(&mut self) {
                    self.0.tick();
                }
                fn checksum(&mut self) -> u64 {
                    let mut digest = Digest::default();
                    for e in self.0.query::<School>() {
                        let fish = (
                            shared::Position(e.position.0),
                            shared::Orientation(e.orientation.0),
                            shared::Velocity(e.velocity.0),
                            shared::Speed(e.speed.0),
                            shared::SimPosition(e.sim_position.0),
                            shared::SimRotation(e.sim_rotation.0),
                            shared::TargetMeal(e.target_meal.0),
                            shared::Destination(e.destination.0),
                        );
                        workload::digest(&mut digest, self.0.state(e.entity()) == Some(Appetite::Eating), fish);
                    }
                    digest.0
                }
            }
        }
    };
}

engine!(tables, "partition_tables");
engine!(flag, "partition_flag");
