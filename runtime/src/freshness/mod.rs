//! Noticing that committed output is older than its schema.

mod digest;

pub use digest::digest;

/// Fails the build if a schema file, at a path from the calling file, no longer has this digest.
#[doc(hidden)]
#[macro_export]
macro_rules! generated_from {
    ($path:literal, $digest:literal) => {
        #[allow(long_running_const_eval)]
        const _: () = ::core::assert!(
            $crate::internal::digest(::core::include_bytes!($path)) == $digest,
            "{}",
            ::core::concat!("`", $path, "` has changed since this code was generated: run `ecsgen generate` again")
        );
    };
}

/// Checks the digests of schema files that a packaged crate would lack, at paths from the package. It panics, and only
/// under Cargo.
#[doc(hidden)]
#[macro_export]
macro_rules! __check_files {
    ($(($path:literal, $digest:literal)),*) => {
        // A release build must not hold the path of its source.
        let built_in = if ::core::cfg!(debug_assertions) { ::core::option_env!("CARGO_MANIFEST_DIR") } else { None };
        $crate::internal::check_files(::core::option_env!("CARGO_PKG_NAME"), built_in, &[$(($path, $digest)),*]);
    };
}

/// Panics if Cargo has started this program, and one of the package's schema files has another digest.
#[cfg(feature = "std")]
pub fn check_files(package: Option<&str>, built_in: Option<&str>, files: &[(&str, u64)]) {
    use std::{env, fs, path::Path};

    let (Ok(running), Some(running_in)) = (env::var("CARGO_PKG_NAME"), env::var_os("CARGO_MANIFEST_DIR")) else {
        return;
    };
    let home = if package == Some(&running) { Some(Path::new(&running_in)) } else { built_in.map(Path::new) };
    for (path, expected) in files {
        let text = home.and_then(|home| fs::read(home.join(path)).ok());
        assert!(
            text.is_none_or(|text| digest(&text) == *expected),
            "`{path}` has changed since this code was generated: run `ecsgen generate` again"
        );
    }
}

/// Without files there is nothing to compare.
#[cfg(not(feature = "std"))]
pub fn check_files(_: Option<&str>, _: Option<&str>, _: &[(&str, u64)]) {}

#[cfg(test)]
mod tests {
    use super::digest;

    #[test]
    fn only_what_a_schema_says_counts() {
        let same = |a: &str, b: &str| digest(a.as_bytes()) == digest(b.as_bytes());
        assert!(same("a = 1\nb = '''x\ny'''", "\u{feff}# it's \"\r\na=1 # b\r\n\n\tb = '''x\r\ny'''\r\n"));
        for start in [
            "a = '",
            "a = \"\\\"",
            "a = \"\"\"\"x\"\n",
            "a = '''x''",
            "a = ['\\', '",
            "a = ['''x''''', '",
            "a = ['', '",
        ] {
            let [one, other, spaced] = ["x#1", "x#2", "x #1"].map(|rest| [start, rest].concat());
            assert!(!same(&one, &other) && !same(&one, &spaced), "{start}");
        }
        assert!(!same("a = 1", "# a = 1") && !same("a = 1 # b\nc = 2", "a = 1 # b c = 2"));
    }
}
