//! Builds the loops of this package in the stock release profile, and reads their assembly.
//!
//! Each loop must have a packed multiplication at the baseline, AVX2 and AVX-512, whatever the processor has. The loops
//! over quaternions and matrices use this package's own version of glam, which has `scalar-math`. The assembly stays in
//! `target/tmp/assembly/target/release/deps`.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use ecsgen_runtime::simd::Level;

fn assembly_files(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "s")).collect()
}

static ASSEMBLY: LazyLock<String> = LazyLock::new(build);

fn build() -> String {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (library, runtime) = (here.join("src/lib.rs"), here.join("../../runtime"));
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("assembly");
    let manifest = format!(
        r#"
        package = {{ name = "loops", edition = "2024" }}
        lib.path = {library:?}
        dependencies.ecsgen-runtime.path = {runtime:?}
        dependencies.glam = {{ version = "0.29", features = ["scalar-math"] }}
        [workspace]
        "#
    );
    fs::create_dir_all(&package).unwrap();
    fs::write(package.join("Cargo.toml"), manifest).unwrap();

    let cargo = |arguments: &str| {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments.split(' ')).current_dir(&package);
        command.env("CARGO_TARGET_DIR", "target").env("OUT_DIR", env!("OUT_DIR"));
        // A `target-cpu` in the developer's flags would raise the baseline.
        let output = command.env("CARGO_ENCODED_RUSTFLAGS", "").env("CARGO_INCREMENTAL", "0").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    let products = package.join("target/release/deps");
    cargo("clean --offline --release -p loops");
    assembly_files(&products).into_iter().for_each(|stale| fs::remove_file(stale).unwrap());
    // Asking for assembly would otherwise mean one unit, which optimises better than a game's build.
    cargo("rustc --offline --release -- --emit=asm -Ccodegen-units=16");
    assembly_files(&products).into_iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// The levels at which a function fills a vector register with `factor` and multiplies registers of that width.
fn packed_levels(factor: f32) -> Vec<Level> {
    levels_with_lanes(factor, [8, 16])
}

/// For a loop that should have so many lanes.
fn levels_with_lanes(factor: f32, [of_avx2, of_avx512]: [usize; 2]) -> Vec<Level> {
    let word = format!("\t.long\t{:#010x}", factor.to_bits());
    let mut levels = BTreeSet::new();
    let mut is_found = false;
    // Each function follows its own pool of constants.
    for function in ASSEMBLY.split(".cfi_endproc") {
        let lines: Vec<_> = function.lines().collect();
        let has = |parts: &[&str]| lines.iter().any(|line| parts.iter().all(|part| line.contains(part)));
        for (number, line) in lines.iter().enumerate() {
            let Some(label) = line.strip_suffix(':') else { continue };
            let copies = lines[number + 1..].iter().take_while(|line| line.starts_with(&word)).count();
            if copies == 0 {
                continue;
            }
            is_found = true;
            let constant = format!("{label}(%rip)");
            let fills = |register, lanes| {
                let is_spread = copies == lanes || has(&[&constant, "broadcast", register]);
                is_spread || has(&[&format!("{constant}{{1to{lanes}}}")])
            };
            // The stage's own loop, for short tables, has the baseline's instructions too.
            if copies == 4 && has(&["\tmulps\t"]) && has(&["baseline", "@function"]) {
                levels.insert(Level::Baseline);
            }
            let is_packed = |lanes: usize| {
                let register = ["%xmm", "%ymm", "%zmm"][lanes / 8];
                fills(register, lanes) && has(&["\tvmulps\t", register])
            };
            // An AVX-512 loop may finish its last rows in narrower registers.
            if is_packed(of_avx2) && !has(&["%zmm"]) && !has(&["%k"]) {
                levels.insert(Level::Avx2);
            }
            if is_packed(of_avx512) && (has(&["%zmm"]) || has(&["%k"])) {
                levels.insert(Level::Avx512);
            }
        }
    }
    assert!(is_found, "the loop that multiplies by {factor} is not in the assembly");
    levels.into_iter().collect()
}

const EVERY_LEVEL: [Level; 3] = [Level::Baseline, Level::Avx2, Level::Avx512];

#[test]
fn a_plain_loop_is_packed() {
    assert_eq!(packed_levels(assembly::PLAIN), EVERY_LEVEL);
}

#[test]
fn a_branching_loop_is_packed() {
    assert_eq!(packed_levels(assembly::BRANCHING), EVERY_LEVEL);
}

#[test]
fn a_despawning_loop_is_packed() {
    assert_eq!(packed_levels(assembly::DESPAWNING), EVERY_LEVEL);
}

#[test]
fn a_loop_over_a_states_data_that_moves_with_values_is_packed() {
    assert_eq!(packed_levels(assembly::MOVING), EVERY_LEVEL);
}

#[test]
fn a_watched_loop_is_packed() {
    assert_eq!(packed_levels(assembly::WATCHED), EVERY_LEVEL);
}

#[test]
fn a_flag_masked_loop_is_packed() {
    assert_eq!(packed_levels(assembly::MASKED), EVERY_LEVEL);
}

#[test]
fn a_pair_loop_is_packed() {
    assert_eq!(packed_levels(assembly::PAIR), EVERY_LEVEL);
}

#[test]
fn a_loop_over_all_pairs_is_packed() {
    assert_eq!(packed_levels(assembly::ALL_PAIRS), EVERY_LEVEL);
}

#[test]
fn short_functions_of_near_pairs_are_packed() {
    use assembly::{COUNTING, NEAR_PAIRS, SEPARATION, TOUCHING, WRAPPED_PAIRS};
    for factor in [NEAR_PAIRS, SEPARATION, COUNTING, WRAPPED_PAIRS, TOUCHING] {
        // Radii add up as `f64`s, of which AVX2 holds four. The baseline runs no packs.
        let levels = levels_with_lanes(factor, [if factor == TOUCHING { 4 } else { 8 }, 8]);
        assert!(levels.ends_with(&[Level::Avx2, Level::Avx512]), "{factor}: {levels:?}");
    }
}

#[test]
fn loops_that_use_math_are_packed() {
    use assembly::{ANGLE, EXPONENTIAL, LOGARITHM, POWER, SINE};
    for factor in [SINE, EXPONENTIAL, LOGARITHM, ANGLE, POWER] {
        assert_eq!(packed_levels(factor), EVERY_LEVEL, "{factor}");
    }
}

#[test]
fn loops_over_glams_quaternions_and_matrices_are_packed() {
    for factor in [assembly::TURNING, assembly::PLACING, assembly::PROJECTING, assembly::ALIGNED] {
        assert_eq!(packed_levels(factor), EVERY_LEVEL, "{factor}");
    }
}

/// The control, which shows that the others can fail.
#[test]
fn a_loop_that_cannot_vectorise_is_not_packed() {
    assert_eq!(packed_levels(assembly::OPAQUE), []);
}
