//! Costs that could outgrow their job, each at two sizes.

pub mod commands;
pub mod generator;
mod migration;
mod relations;

use std::error::Error;
use std::time::{Duration, Instant};

type Outcome = Result<f64, Box<dyn Error>>;

struct Cost {
    name: &'static str,
    /// What the sizes count.
    size: &'static str,
    sizes: [usize; 2],
    unit: &'static str,
    /// The ratio if the cost follows the job.
    ideal: u32,
    measure: fn(usize) -> Outcome,
}

#[rustfmt::skip]
const COSTS: &[Cost] = &[
    Cost { name: "serve a queue", size: "sources", sizes: [5_000, 50_000], unit: "µs", ideal: 10, measure: relations::serve_queue },
    Cost { name: "acyclic chain", size: "segments", sizes: [1_000, 10_000], unit: "µs", ideal: 10, measure: relations::chain },
    Cost { name: "acyclic DAG", size: "nodes", sizes: [200, 2_000], unit: "µs", ideal: 10, measure: relations::dag },
    Cost { name: "acyclic DAG, linked again", size: "nodes", sizes: [200, 2_000], unit: "µs", ideal: 10, measure: relations::dag_again },
    Cost { name: "held after retargeting", size: "stops", sizes: [20, 200], unit: "kB", ideal: 1, measure: relations::retargeted },
    Cost { name: "checksum of ten", size: "at the peak", sizes: [100_000, 1_000_000], unit: "µs", ideal: 1, measure: relations::checksum_after_peak },
    Cost { name: "recorded step of ten", size: "at the peak", sizes: [100_000, 1_000_000], unit: "µs", ideal: 1, measure: relations::record_after_peak },
    Cost { name: "queued spawns", size: "bytes in a map", sizes: [0, 32_768], unit: "µs", ideal: 1, measure: commands::time },
    Cost { name: "queued spawns, peak", size: "bytes in a map", sizes: [0, 32_768], unit: "kB", ideal: 1, measure: commands::peak },
    Cost { name: "migration, peak", size: "bytes", sizes: [400_000, 4_000_000], unit: "kB", ideal: 10, measure: migration::peak },
    Cost { name: "migration, peak per byte", size: "bytes", sizes: [400_000, 4_000_000], unit: "bytes", ideal: 1, measure: migration::peak_per_byte },
    Cost { name: "generator, peak", size: "heirs", sizes: [10, 100], unit: "kB", ideal: 1, measure: generator::peak },
];

/// `filter` is a comma-separated list of substrings of names; an empty one matches everything.
pub fn run(filter: &str) -> Result<(), Box<dyn Error>> {
    let costs: Vec<_> = COSTS.iter().filter(|cost| filter.split(',').any(|part| cost.name.contains(part))).collect();
    if costs.is_empty() {
        return Err(format!("no cost has `{filter}` in its name").into());
    }
    println!("{:<27}{:<31}{:>11}{:>11}{:<6}{:>8}{:>7}", "growth", "sizes", "small", "large", "", "ratio", "ideal");
    for Cost { name, size, sizes: [from, to], unit, ideal, measure } in costs {
        let (small, large, sizes) = (measure(*from)?, measure(*to)?, format!("{from}, {to} {size}"));
        println!("{name:<27}{sizes:<31}{small:>11.1}{large:>11.1} {unit:<5}{:>8.1}{ideal:>7}", large / small);
    }
    Ok(())
}

/// The least microseconds that `work` takes on a fresh `setup`, in up to five tries. Slow work gets fewer.
fn micros<T>(setup: impl Fn() -> T, work: impl Fn(&mut T)) -> f64 {
    let (first, mut least) = (Instant::now(), Duration::MAX);
    for _ in 0..5 {
        let mut state = setup();
        let start = Instant::now();
        work(&mut state);
        least = least.min(start.elapsed());
        if first.elapsed() > Duration::from_millis(200) {
            break;
        }
    }
    least.as_secs_f64() * 1e6
}

fn kilobytes(bytes: usize) -> f64 {
    bytes as f64 / 1e3
}
