//! The user's paths, each of which is imported once and then goes by an alias.

use proc_macro2::{Group, Spacing, TokenStream, TokenTree};

use super::Types;
use crate::emit::print::type_text;
use crate::emit::tokens::verbatim;
use crate::model::{Import, Ty};
use crate::template::quote;

impl Types<'_> {
    /// With the key on the same line, which is the line that the compiler shows if the path leads nowhere.
    pub fn imports(self) -> Option<TokenStream> {
        let mut lines = String::new();
        for Import { path, alias, key } in self.model.imports.values() {
            lines += &format!("pub(super) use {} as {alias}; // {}\n", type_text(path), key.escape_debug());
        }
        (!lines.is_empty()).then(|| verbatim(&lines))
    }

    /// A type as the schema spells it, for a message.
    pub fn as_written(self, ty: &Ty) -> String {
        type_text(&self.with_paths(Types { in_data: true, ..self }.ty(ty)))
    }

    fn with_paths(self, aliased: TokenStream) -> TokenStream {
        let mut output = TokenStream::new();
        for token in aliased {
            match &token {
                TokenTree::Group(group) => {
                    output.extend([TokenTree::from(Group::new(group.delimiter(), self.with_paths(group.stream())))]);
                }
                TokenTree::Ident(name) => {
                    let import = self.model.imports.values().find(|import| import.alias == *name);
                    output.extend(import.map_or_else(|| token.clone().into(), |import| import.path.clone()));
                }
                _ => output.extend([token]),
            }
        }
        output
    }

    /// The user's code, with an alias for the start of each path that has been imported.
    pub fn aliased(self, code: &TokenStream) -> TokenStream {
        let mut output = Vec::<TokenTree>::new();
        // The path that `output` ends in, and the number of its tokens.
        let mut path = String::new();
        let mut length = 0;
        for token in code.clone() {
            let continues = match &token {
                TokenTree::Ident(_) => path.ends_with("::"),
                TokenTree::Punct(mark) => mark.as_char() == ':' && !path.ends_with("::"),
                _ => false,
            };
            if !continues {
                path.clear();
                length = 0;
            }
            match &token {
                TokenTree::Group(group) => {
                    output.push(Group::new(group.delimiter(), self.aliased(&group.stream())).into());
                    continue;
                }
                TokenTree::Ident(_) => path += &token.to_string(),
                TokenTree::Punct(mark) if continues && (mark.spacing() == Spacing::Joint || path.ends_with(':')) => {
                    path.push(':');
                }
                _ => path.clear(),
            }
            length = if path.is_empty() { 0 } else { length + 1 };
            output.push(token);
            if let Some(Import { alias, .. }) = self.model.imports.get(&path) {
                output.truncate(output.len() - length);
                output.extend(if self.in_data { quote!(#alias) } else { quote!(data::#alias) });
                // No longer path matches, as the rest is not spelled out.
                path = "_".into();
            }
        }
        output.into_iter().collect()
    }
}
