use crate::harness::Suite;
use crate::rng::Digest;
use crate::workloads::tiny::{self, PER_ARCHETYPE, Tiny};

pub fn register(suite: &mut Suite) {
    tiny::add::<Tables>(suite, "plain");
}

enum Column {
    Heat,
    Fuel,
    Charge,
    Spin,
    Drift,
    Glow,
}

const fn has_both(columns: &[usize], a: usize, b: usize) -> bool {
    const fn has(columns: &[usize], column: usize) -> bool {
        matches!(columns, [first, rest @ ..] if *first == column || has(rest, column))
    }
    has(columns, a) && has(columns, b)
}

macro_rules! tables {
    ($($A:ident $name:ident: $($C:ident $field:ident),*;)*) => {
        /// A table's column is empty if its archetype lacks the component.
        #[derive(Default)]
        struct Tables {
            $($name: [Vec<f32>; 6],)*
        }

        impl Tables {
            fn fill(&mut self) {
                $($(
                    let values = (0..PER_ARCHETYPE).map(|i| tiny::value(i, stringify!($C)));
                    self.$name[Column::$C as usize].extend(values);
                )*)*
            }

            /// Which tables match is settled at compile time.
            #[inline(always)]
            fn system<const WRITTEN: usize, const READ: usize>(&mut self, sign: f32) {
                $(if const { has_both(&[$(Column::$C as usize),*], WRITTEN, READ) } {
                    let [written, read] = self.$name.get_disjoint_mut([WRITTEN, READ]).unwrap();
                    written.iter_mut().zip(read).for_each(|(value, by)| tiny::nudge(value, *by, sign));
                })*
            }

            fn values(&self) -> impl Iterator<Item = &f32> {
                [$(&self.$name),*].into_iter().flatten().flatten()
            }
        }
    };
}
tiny::with_archetypes!(tables);

impl Tiny for Tables {
    fn new() -> Self {
        let mut tables = Self::default();
        tables.fill();
        tables
    }
    fn tick(&mut self) {
        macro_rules! run {
            ($($system:ident: $W:ident $written:ident, $R:ident $read:ident, $sign:literal;)*) => {
                $(self.system::<{ Column::$W as usize }, { Column::$R as usize }>($sign);)*
            };
        }
        tiny::with_systems!(run);
    }
    fn checksum(&mut self) -> u64 {
        let mut digest = Digest::default();
        self.values().for_each(|&value| digest.add(0, &[value]));
        digest.0
    }
}
