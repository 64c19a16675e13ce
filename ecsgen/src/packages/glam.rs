//! Which arithmetic a package has asked glam for.

use std::path::{Path, PathBuf};

use toml::de::DeValue;

use super::manifest::{at, in_manifest, workspace_of};
use crate::model::GlamMath;

/// Reads the package's own entry, and the workspace's if it inherits that. Another crate may turn the feature on unseen,
/// which costs only speed: generated code is right for either kind of glam.
pub fn math(package: &Path) -> GlamMath {
    let is_scalar = |entry: &DeValue| {
        let features = at(entry, &["features"]).and_then(DeValue::as_array);
        features.is_some_and(|list| list.iter().any(|feature| feature.get_ref().as_str() == Some("scalar-math")))
    };
    let inherited =
        || in_manifest(&workspace_of(package), |root| at(root, &["workspace", "dependencies", "glam"]).map(is_scalar));
    let listed = in_manifest(package, |manifest| {
        let entry = ["dependencies", "dev-dependencies"].into_iter().find_map(|key| at(manifest, &[key, "glam"]))?;
        Some(is_scalar(entry) || at(entry, &["workspace"]).is_some() && inherited() == Some(true))
    });
    match listed {
        None => GlamMath::Unlisted,
        Some(false) => GlamMath::Simd,
        Some(true) => GlamMath::Scalar,
    }
}

/// The files in which an edit could change what [`math`] says.
pub fn manifests(package: &Path) -> Vec<PathBuf> {
    let inherits = in_manifest(package, |manifest| {
        ["dependencies", "dev-dependencies"]
            .into_iter()
            .find_map(|key| at(manifest, &[key, "glam", "workspace"]).map(drop))
    });
    let root = inherits.map(|()| workspace_of(package).join("Cargo.toml"));
    Vec::from_iter(["Cargo.toml".into()].into_iter().chain(root))
}
