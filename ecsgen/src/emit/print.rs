//! From tokens to source text that reads as if a person had laid it out.
//!
//! `prettyplease` prints neither blank lines nor comments. So both are put into the syntax tree as markers, which are
//! swapped for the real thing in the printed text. The marker's name is one that appears nowhere in the input.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::visit_mut::{self, VisitMut};
use syn::{Ident, ImplItem, Item, LitStr, Stmt, TraitItem, parse_quote};

use super::compact::compact;
use crate::template::quote;

/// Prints a file, with blank lines between items and each `comment!("text");` as a line comment.
/// `trailing_comment!("text");` goes at the end of the line before it, and `verbatim!("text");` is the text itself.
pub fn print(tokens: TokenStream) -> String {
    let input = tokens.to_string();
    let mut name = String::from("__line");
    while input.contains(&name) {
        name.push('x');
    }
    let mut file: syn::File =
        syn::parse2(tokens).unwrap_or_else(|error| panic!("emitted invalid Rust ({error}): {input}"));
    let mut spacing = Spacing { marker: format_ident!("{name}"), texts: Vec::new() };
    spacing.visit_file_mut(&mut file);

    let printed = prettyplease::unparse(&file);
    // Only a string of the user's can put a line break into the tokens, and its lines must stay as they are.
    let printed = if input.contains('\n') { printed } else { compact(&printed) };
    let mut text = String::new();
    for line in printed.lines() {
        let code = line.trim_start();
        let marked = code.strip_prefix(&name).map(|rest| rest.trim_matches(|c: char| !c.is_ascii_digit()));
        match marked.map(str::parse::<usize>) {
            None => text.extend([line, "\n"]),
            Some(Err(_)) => text.push('\n'),
            Some(Ok(index)) => {
                let ((form, lines), indent) = (&spacing.texts[index], &line[..line.len() - code.len()]);
                let lead = match form {
                    Form::Comment => format!("{indent}// "),
                    Form::TrailingComment => text.pop().map_or(String::new(), |_| " // ".into()),
                    Form::Verbatim => indent.into(),
                };
                lines.lines().for_each(|line| text.extend([format!("{lead}{line}").trim_end(), "\n"]));
            }
        }
    }
    text
}

/// A type on one line.
pub fn type_text(ty: &TokenStream) -> String {
    one_line(quote!(type T = #ty;), "type T =")
}

/// An expression with no strings in it, on one line.
pub fn expression_text(expression: &TokenStream) -> String {
    one_line(quote!(const E: T = #expression;), "const E: T =")
}

fn one_line(item: TokenStream, lead: &str) -> String {
    let words = Vec::from_iter(print(item).split_whitespace().map(str::to_owned)).join(" ");
    let joints = [("( ", "("), ("[ ", "["), ("< ", "<"), (", )", ",)"), (", ]", "]"), (", >", ">"), (", }", " }")];
    let line = joints.iter().fold(words, |line, (broken, joined)| line.replace(broken, joined));
    line.trim_start_matches(lead).trim_start().trim_end_matches(';').into()
}

#[derive(PartialEq)]
enum Form {
    Comment,
    TrailingComment,
    Verbatim,
}

struct Spacing {
    /// `marker!();` is a blank line, and `marker3!();` is the text at index 3.
    marker: Ident,
    texts: Vec<(Form, String)>,
}

impl Spacing {
    fn is_comment(&self, call: &syn::Macro) -> bool {
        let name = call.path.get_ident().map(ToString::to_string).unwrap_or_default();
        let index = name.strip_prefix(&self.marker.to_string()).and_then(|index| index.parse::<usize>().ok());
        index.is_some_and(|index| self.texts[index].0 != Form::Verbatim)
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
            (Item::Const(previous), Item::Const(next)) => previous.attrs.is_empty() && next.attrs.is_empty(),
            (Item::Type(previous), Item::Type(next)) => previous.attrs.is_empty() && next.attrs.is_empty(),
            (Item::Impl(previous), Item::Impl(next)) => previous.items.is_empty() && next.items.is_empty(),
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

impl VisitMut for Spacing {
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
        self.separate(&mut block.items, |previous, next| match (previous, next) {
            (ImplItem::Const(_) | ImplItem::Type(_), ImplItem::Const(_) | ImplItem::Type(_)) => true,
            (ImplItem::Macro(call), _) => self.is_comment(&call.mac),
            _ => false,
        });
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
            let marker = format_ident!("{}{}", self.marker, self.texts.len());
            self.texts.push((Form::Comment, String::new()));
            block.stmts.push(parse_quote!(#marker!();));
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let forms =
            [("comment", Form::Comment), ("trailing_comment", Form::TrailingComment), ("verbatim", Form::Verbatim)];
        if let Some((_, form)) = forms.into_iter().find(|(name, _)| call.path.is_ident(name))
            && let Ok(text) = call.parse_body::<LitStr>()
        {
            call.path = format_ident!("{}{}", self.marker, self.texts.len()).into();
            call.tokens = TokenStream::new();
            self.texts.push((form, text.value()));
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
