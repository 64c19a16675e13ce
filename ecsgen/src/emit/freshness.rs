//! The checks by which committed output notices that its schema has changed.

use proc_macro2::TokenStream;

use super::Emitter;
use super::modules::fingerprint;
use crate::template::quote;

/// One file of the schema, as it is now.
pub struct SchemaFile {
    pub path: String,
    pub digest: u64,
    pub checked: Checked,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Checked {
    /// Its path starts at the output's directory.
    ByCompiler,
    /// Its path starts at the package.
    ByWorld,
}

impl Emitter<'_> {
    fn files_checked(&self, checked: Checked) -> impl Iterator<Item = &SchemaFile> {
        self.schema_files.iter().filter(move |file| file.checked == checked)
    }

    /// Lines of `mod.rs`.
    pub(super) fn compiler_checks(&self) -> String {
        let line = |SchemaFile { path, digest, .. }: &SchemaFile| {
            format!("    ::ecsgen_runtime::generated_from!({path:?}, {digest:#018x});\n\n")
        };
        self.files_checked(Checked::ByCompiler).map(line).collect()
    }

    pub(super) fn world_checks(&self) -> Option<TokenStream> {
        let files = self.files_checked(Checked::ByWorld).map(|SchemaFile { path, digest, .. }| {
            let digest = fingerprint(*digest);
            quote!((#path, #digest))
        });
        let files = Vec::from_iter(files);
        (!files.is_empty()).then(|| {
            quote!(
                fn check_files() {
                    rt::check_files!(#(#files),*);
                }
            )
        })
    }
}
