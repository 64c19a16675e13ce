//! Runs an example as its user does.

use std::process::{Command, Output};

/// An example's executable, by its path.
pub struct Program(pub &'static str);

impl Program {
    /// What a successful run prints.
    pub fn output(&self, arguments: &[&str]) -> String {
        self.output_at("", arguments)
    }

    /// The checksum on the last line of a successful run.
    pub fn checksum(&self, arguments: &[&str]) -> u64 {
        checksum_in(&self.output(arguments))
    }

    /// Asserts that a run ends with this status and an error that mentions `cause`.
    pub fn assert_fails(&self, arguments: &[&str], status: i32, cause: &str) {
        let output = self.run("", arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{arguments:?}: {message}");
        assert!(message.starts_with("error: ") && message.contains(cause), "{arguments:?}: {message}");
    }

    /// Asserts what holds for every example: help, usage errors, and a checksum that follows the seed and the ticks
    /// but not the vector level.
    pub fn assert_conventions(&self) {
        let help = self.output(&["--help"]);
        assert!(help.contains("--ticks <N>") && help.contains("--seed <S>"), "{help}");
        self.assert_fails(&["--ticks", "many"], 2, "--ticks");
        self.assert_fails(&["--seed"], 2, "--seed");
        self.assert_fails(&["--tocks", "1"], 2, "--tocks");

        let arguments = ["--ticks", "40", "--seed", "1"];
        let checksum = self.checksum(&arguments);
        for level in ["baseline", "avx2", "avx512"] {
            assert_eq!(checksum_in(&self.output_at(level, &arguments)), checksum, "at {level}");
        }
        assert_ne!(self.checksum(&["--ticks", "39", "--seed", "1"]), checksum);
        assert_ne!(self.checksum(&["--ticks", "40", "--seed", "2"]), checksum);
    }

    fn output_at(&self, level: &str, arguments: &[&str]) -> String {
        let output = self.run(level, arguments);
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).expect("the output is text")
    }

    fn run(&self, level: &str, arguments: &[&str]) -> Output {
        Command::new(self.0).args(arguments).env("ECSGEN_SIMD", level).output().expect("the example starts")
    }
}

fn checksum_in(output: &str) -> u64 {
    let digits = output.lines().last().and_then(|line| line.strip_prefix("checksum "));
    digits.and_then(|digits| u64::from_str_radix(digits, 16).ok()).unwrap_or_else(|| panic!("no checksum: {output}"))
}
