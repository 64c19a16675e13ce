//! Each kind of vector loop gives what its scalar twin gives, at each vector level and on any number of threads.
//!
//! Only an optimised build vectorises, and only it has the loop for short tables and the write-back of AVX2. So run
//! `cargo test --release -p optimised`. `OPTIMISED_SEEDS` sets how many times each population is drawn.
#![forbid(unsafe_code)]
#![allow(clippy::duplicate_mod, reason = "each twin compiles the same game against its own generated code")]

use std::collections::BTreeSet;

use ecsgen_runtime::simd::{self, Level};
use ecsgen_runtime::{Checksums, Kind, Threading};

macro_rules! twins {
    ($($name:ident $stem:literal),*) => {$(
        #[path = "."]
        mod $name {
            pub mod ecs {
                ecsgen_runtime::include_schema!($stem);
            }
            pub mod game;
            pub mod systems;
        }
    )*};
}

twins!(vector "vector", scalar "scalar");

/// The rows that each table starts with.
#[derive(Debug)]
struct Population {
    ships: [usize; 8],
    boids: [usize; 2],
    stars: usize,
    /// The share of ships that are sources of the relations.
    linked: f32,
}

struct Moment {
    after: &'static str,
    checksums: Checksums,
}

/// The lengths lie on both sides of a vector, a short table, a word of marks, and a block of pairs, sources and rows.
const POPULATIONS: &[Population] = &[
    Population { ships: [33, 2, 0, 31, 64, 7, 0, 1], boids: [40, 9], stars: 9, linked: 0.8 },
    Population { ships: [1, 0, 0, 0, 0, 0, 0, 0], boids: [1, 0], stars: 1, linked: 1.0 },
    Population { ships: [31, 17, 0, 8, 3, 16, 15, 9], boids: [31, 7], stars: 3, linked: 1.0 },
    Population { ships: [5, 31, 32, 0, 4, 63, 65, 30], boids: [8, 33], stars: 33, linked: 0.5 },
    Population { ships: [127, 128, 129, 255, 256, 257, 0, 511], boids: [255, 257], stars: 5, linked: 1.0 },
    Population { ships: [4097, 4096, 12, 4095, 8200, 1000, 3, 0], boids: [700, 256], stars: 70, linked: 0.9 },
];

#[test]
fn every_loop_agrees_with_its_scalar_twin() {
    let seeds = std::env::var("OPTIMISED_SEEDS").map_or(2, |text| text.parse().expect("OPTIMISED_SEEDS is a number"));
    // Unoptimised, the long tables take minutes.
    let (populations, seeds) = if cfg!(debug_assertions) { (&POPULATIONS[..3], 1) } else { (POPULATIONS, seeds) };
    let levels = BTreeSet::from([Level::Baseline, Level::Avx2, Level::Avx512].map(simd::cap));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let mut idle = BTreeSet::from_iter(vector::ecs::System::ALL.iter().map(|system| system.name()));
    let mut differences = Vec::new();

    for (population, seed) in populations.iter().flat_map(|population| (0..seeds).map(move |seed| (population, seed))) {
        let expected = scalar::game::play(population, seed, Threading::Never);
        for moments in expected.windows(2) {
            if moments[0].checksums.first_difference(&moments[1].checksums).is_some() {
                idle.remove(moments[1].after);
            }
        }
        for (&level, threading) in levels.iter().flat_map(|it| [(it, Threading::Never), (it, Threading::Always)]) {
            simd::cap(level);
            let actual = pool.install(|| vector::game::play(population, seed, threading));
            differences.extend(actual.iter().zip(&expected).find_map(|(actual, expected)| {
                let part = actual.checksums.first_difference(&expected.checksums)?;
                let case = format!("{level:?}, {threading:?}, seed {seed}, {population:?}");
                Some(format!("`{part}` differs after {}: {case}", actual.after))
            }));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(idle.is_empty(), "{idle:?} changed nothing, so nothing of them was compared");
}
