//! From tokens to source text that reads as if a person had laid it out.
//!
//! `prettyplease` prints neither blank lines nor comments. So both are put into the syntax tree as markers, which are
//! swapped for the real thing in the printed text. The marker's name is one that appears nowhere in the input.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::visit_mut::{self, VisitMut};
use syn::{Ident, ImplItem, Item, LitStr, Stmt, TraitItem, parse_quote};

/// Prints a file, with blank lines between items and each `comment!("text");` as a line comment.
/// `trailing_comment!("text");` goes at the end of the line before it.
pub fn print(tokens: TokenStream) -> String {
    let input = tokens.to_string();
    let mut name = String::from("__line");
    while input.contains(&name) {
        name.push('x');
    }
    let mut file: syn::File =
        syn::parse2(tokens).unwrap_or_else(|error| panic!("emitted invalid Rust ({error}): {input}"));
    let mut layout = Layout { marker: format_ident!("{name}"), comments: Vec::new(), trailing: BTreeSet::new() };
    layout.visit_file_mut(&mut file);

    let mut text = String::new();
    for line in prettyplease::unparse(&file).lines() {
        let code = line.trim_start();
        let marked = code.strip_prefix(&name).map(|rest| rest.trim_matches(|c: char| !c.is_ascii_digit()));
        match marked.map(str::parse::<usize>) {
            None => text.extend([line, "\n"]),
            Some(Err(_)) => text.push('\n'),
            Some(Ok(index)) if layout.trailing.contains(&index) => {
                text.pop();
                text.extend([" // ", &layout.comments[index], "\n"]);
            }
            Some(Ok(index)) => {
                for comment in layout.comments[index].lines() {
                    let indent = &line[..line.len() - code.len()];
                    text.extend([format!("{indent}// {comment}").trim_end(), "\n"]);
                }
            }
        }
    }
    text
}

struct Layout {
    /// `marker!();` is a blank line, and `marker3!();` is the comment at index 3.
    marker: Ident,
    comments: Vec<String>,
    trailing: BTreeSet<usize>,
}

impl Layout {
    fn is_comment(&self, call: &syn::Macro) -> bool {
        call.path.get_ident().is_some_and(|name| name.to_string().starts_with(&self.marker.to_string()))
    }

    /// Puts a blank line between each two neighbours, unless they belong together.
    fn separate<T: syn::parse::Parse>(&self, items: &mut Vec<T>, together: impl Fn(&T, &T) -> bool) {
        let marker = &self.marker;
        for item in std::mem::take(items) {
            if items.last().is_some_and(|previous| !together(previous, &item)) {
                items.push(parse_quote!(#marker!();));
            }
            items.push(item);
        }
    }

    fn separate_items(&self, items: &mut Vec<Item>, inner_attributes: bool) {
        self.separate(items, |previous, next| match (previous, next) {
            (Item::Use(_), Item::Use(_)) => true,
            (Item::Mod(previous), Item::Mod(next)) => previous.content.is_none() && next.content.is_none(),
            (Item::Macro(previous), _) => self.is_comment(&previous.mac),
            _ => false,
        });
        if inner_attributes && !items.is_empty() {
            let marker = &self.marker;
            items.insert(0, parse_quote!(#marker!();));
        }
    }
}

impl VisitMut for Layout {
    fn visit_file_mut(&mut self, file: &mut syn::File) {
        visit_mut::visit_file_mut(self, file);
        self.separate_items(&mut file.items, !file.attrs.is_empty());
    }

    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        visit_mut::visit_item_mod_mut(self, module);
        let inner_attributes = module.attrs.iter().any(|attribute| matches!(attribute.style, syn::AttrStyle::Inner(_)));
        if let Some((_, items)) = &mut module.content {
            self.separate_items(items, inner_attributes);
        }
    }

    fn visit_item_impl_mut(&mut self, block: &mut syn::ItemImpl) {
        visit_mut::visit_item_impl_mut(self, block);
        self.separate(
            &mut block.items,
            |previous, _| matches!(previous, ImplItem::Macro(call) if self.is_comment(&call.mac)),
        );
    }

    fn visit_item_trait_mut(&mut self, block: &mut syn::ItemTrait) {
        visit_mut::visit_item_trait_mut(self, block);
        self.separate(
            &mut block.items,
            |previous, _| matches!(previous, TraitItem::Macro(call) if self.is_comment(&call.mac)),
        );
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        visit_mut::visit_block_mut(self, block);
        // A match arm of one statement would be printed on the line of its pattern.
        if let [Stmt::Macro(only)] = &block.stmts[..]
            && self.is_comment(&only.mac)
        {
            let marker = format_ident!("{}{}", self.marker, self.comments.len());
            self.comments.push(String::new());
            block.stmts.push(parse_quote!(#marker!();));
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let is_trailing = call.path.is_ident("trailing_comment");
        if (is_trailing || call.path.is_ident("comment"))
            && let Ok(text) = call.parse_body::<LitStr>()
        {
            self.trailing.extend(is_trailing.then_some(self.comments.len()));
            call.path = format_ident!("{}{}", self.marker, self.comments.len()).into();
            call.tokens = TokenStream::new();
            self.comments.push(text.value());
        }
    }
}

#[cfg(test)]
mod tests {
    use quote::quote;

    use super::print;

    #[test]
    fn items_are_spaced_and_comments_appear() {
        let tokens = quote! {
            use a::A;
            use b::B;
            mod c;
            mod d;
            impl A {
                const TEXT: &str = "comment!(\"no\");\n__line!();";
                fn f() {
                    comment!("Why.");
                    g();
                    trailing_comment!("How.");
                }
            }
        };
        let expected = r#"use a::A;
use b::B;

mod c;
mod d;

impl A {
    const TEXT: &str = "comment!(\"no\");\n__line!();";

    fn f() {
        // Why.
        g(); // How.
    }
}
"#;
        assert_eq!(print(tokens), expected);
    }

    #[test]
    fn a_comment_can_be_all_that_a_block_holds() {
        let text = print(quote!(
            fn f() {
                match x {
                    A => {
                        comment!("Nothing.");
                    }
                }
            }
        ));
        assert!(text.contains("A => {\n            // Nothing.\n        }"), "{text}");
    }
}
