//! Runs the engines of each case in turn, round after round, and prints medians.

use std::time::Instant;

/// Timed rounds per case. One more round runs first and its times are dropped.
const ROUNDS: usize = 9;

/// One round of one engine on one case. Returns the checksum of that round.
pub type Round = Box<dyn FnMut(&mut Clock) -> u64>;

/// The samples of one engine on one case, in microseconds per operation, by phase.
#[derive(Default)]
pub struct Clock {
    phases: Vec<(&'static str, Vec<f64>)>,
}

impl Clock {
    /// Takes one sample: the mean time of `ops` calls of `op`.
    pub fn time(&mut self, phase: &'static str, ops: usize, mut op: impl FnMut()) -> f64 {
        let start = Instant::now();
        for _ in 0..ops {
            op();
        }
        let micros = start.elapsed().as_secs_f64() * 1e6 / ops as f64;
        self.record(phase, micros);
        micros
    }

    pub fn record(&mut self, phase: &'static str, micros: f64) {
        match self.phases.iter_mut().find(|(name, _)| *name == phase) {
            Some((_, samples)) => samples.push(micros),
            None => self.phases.push((phase, vec![micros])),
        }
    }

    fn median(&self, phase: usize) -> f64 {
        let mut samples = self.phases[phase].1.clone();
        samples.sort_by(f64::total_cmp);
        samples[samples.len() / 2]
    }
}

struct Entry {
    label: &'static str,
    slow: bool,
    setup: Box<dyn FnOnce() -> Round>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Table,
    /// A line for each result.
    Json,
}

#[derive(Default)]
pub struct Suite {
    cases: Vec<(String, Vec<Entry>)>,
}

impl Suite {
    /// `label` is `engine`, or `engine:variant` for another way to do the same work.
    pub fn add<R>(&mut self, case: String, label: &'static str, setup: impl FnOnce() -> R + 'static)
    where
        R: FnMut(&mut Clock) -> u64 + 'static,
    {
        let entry = Entry { label, slow: false, setup: Box::new(|| Box::new(setup())) };
        match self.cases.iter_mut().find(|(name, _)| *name == case) {
            Some((_, entries)) => entries.push(entry),
            None => self.cases.push((case, vec![entry])),
        }
    }

    /// Leaves an entry out of the unfiltered run.
    pub fn mark_slow(&mut self, case: &str, label: &str) {
        self.entries(case).iter_mut().filter(|entry| entry.label == label).for_each(|entry| entry.slow = true);
    }

    pub fn remove(&mut self, case: &str, label: &str) {
        self.entries(case).retain(|entry| entry.label != label);
    }

    fn entries(&mut self, case: &str) -> &mut Vec<Entry> {
        &mut self.cases.iter_mut().find(|(name, _)| name == case).expect("no such case").1
    }

    /// Each filter is a comma-separated list of substrings; an empty one matches everything.
    pub fn run(mut self, case_filter: &str, engine_filter: &str, format: Format) -> Result<(), String> {
        let matches = |filter: &str, name: &str| filter.split(',').any(|part| name.contains(part));
        self.cases.retain_mut(|(name, entries)| {
            entries.retain(|entry| matches(engine_filter, entry.label) && !(entry.slow && case_filter.is_empty()));
            matches(case_filter, name) && !entries.is_empty()
        });
        if self.cases.is_empty() {
            return Err("nothing matches; usage: bench [--json] [CASE,...] [ENGINE,...]".into());
        }

        let mut columns = Vec::new();
        for entry in self.cases.iter().flat_map(|(_, entries)| entries) {
            if !entry.label.contains(':') && !columns.contains(&entry.label) {
                columns.push(entry.label);
            }
        }
        if format == Format::Table {
            print!("{:<34}", "median microseconds per op");
            columns.iter().for_each(|column| print!("{column:>10}"));
            println!("  variants");
        }

        let start = Instant::now();
        let mut wrong = Vec::new();
        for (name, entries) in self.cases {
            let results = measure(entries);
            match format {
                Format::Table => print_case(&name, &columns, &results),
                Format::Json => print_json(&name, &results),
            }
            // glam rounds differently with that feature, so those entries agree only among themselves.
            let is_scalar = |result: &Measured| result.label.ends_with(":scalar-math");
            for result in &results {
                let first = results.iter().find(|it| is_scalar(it) == is_scalar(result)).unwrap_or(result);
                if result.checksums != first.checksums {
                    wrong.push(format!("{name}: {} differs from {}", result.label, first.label));
                }
            }
        }
        if !wrong.is_empty() {
            return Err(format!("checksums disagree\n  {}", wrong.join("\n  ")));
        }
        eprintln!("all checksums agree; {:.1} s", start.elapsed().as_secs_f64());
        Ok(())
    }
}

struct Measured {
    label: &'static str,
    clock: Clock,
    checksums: Vec<u64>,
}

fn measure(entries: Vec<Entry>) -> Vec<Measured> {
    let (mut rounds, mut results) = (Vec::new(), Vec::new());
    for Entry { label, setup, .. } in entries {
        let mut round = setup();
        let checksums = vec![round(&mut Clock::default())];
        rounds.push(round);
        results.push(Measured { label, clock: Clock::default(), checksums });
    }
    for _ in 0..ROUNDS {
        for (round, result) in rounds.iter_mut().zip(&mut results) {
            result.checksums.push(round(&mut result.clock));
        }
    }
    results
}

fn print_case(name: &str, columns: &[&str], results: &[Measured]) {
    for (index, (phase, _)) in results[0].clock.phases.iter().enumerate() {
        let cell = |result: &Measured| {
            let micros = result.clock.median(index);
            let decimals = (2.0 - micros.log10().floor()).clamp(0.0, 3.0) as usize;
            format!("{micros:.decimals$}")
        };
        print!("{:<34}", format!("{name} {phase}"));
        for column in columns {
            let result = results.iter().find(|r| r.label == *column);
            print!("{:>10}", result.map_or("-".into(), cell));
        }
        for result in results.iter().filter(|r| r.label.contains(':')) {
            print!("  {}={}", result.label, cell(result));
        }
        println!();
    }
}

fn print_json(name: &str, results: &[Measured]) {
    for (index, (phase, _)) in results[0].clock.phases.iter().enumerate() {
        let case = format!("{name} {phase}");
        for Measured { label, clock, .. } in results {
            println!(r#"{{"case": "{}", "engine": "{label}", "micros": {:.4}}}"#, case.trim_end(), clock.median(index));
        }
    }
}
