//! Children as an ordinary relation and as a `grouped` one, which differ in how they are best read.

macro_rules! engine {
    ($module:ident, $schema:literal, |$world:ident, $parent:ident| $weights:expr) => {
        pub mod $module {
            use crate::workloads::children::Children;
            use ecs::*;

            mod ecs {
                ecsgen_runtime::include_schema!($schema);
            }

            pub struct Engine(World, Vec<Id<Parent>>);

            impl Children for Engine {
                fn new() -> Self {
                    Self(World::default(), Vec::new())
                }
                fn build(&mut self, parents: usize, parent_of: &[u32]) {
                    let Self(world, ids) = self;
                    *ids = world.spawn_batch((0..parents).map(|_| Parent { data: Data(0.0) }));
                    world.reserve::<Child>(parent_of.len()).unwrap();
                    for (i, &parent) in (0..).zip(parent_of) {
                        world.spawn(Child { weight: Weight(i) }.linked(ChildOf, ids[parent as usize])).unwrap();
                    }
                    world.regroup();
                }
                fn sum(&mut self, out: &mut [u64]) {
                    let $world = &self.0;
                    for (&$parent, out) in self.1.iter().zip(out) {
                        *out = $weights.map(|weight| u64::from(weight.0)).sum();
                    }
                }
                fn cascade(&mut self) {
                    self.1.drain(..).for_each(|parent| self.0.despawn(parent).unwrap());
                }
                fn alive(&mut self) -> usize {
                    self.0.len()
                }
            }
        }
    };
}

engine!(listed, "children", |world, parent| {
    world.sources::<ChildOf>(parent).map(|child| world.get::<Weight>(child).unwrap())
});
engine!(grouped, "children_grouped", |world, parent| {
    world.groups::<ChildOf>(parent).flat_map(|group| group.values::<Weight>())
});
