//! A `quote!` that is cheap to compile, since a game with a build script compiles the generator.
//!
//! The `quote` crate's macro expands to a call for each token, which the compiler must check and translate. This one
//! keeps the template as a string, and expands to a call for each `#name` only. The tokens are the same. Repetitions
//! are left to the crate.

use std::cell::RefCell;

use proc_macro2::{Delimiter, Group, Punct, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};

use crate::collections::Map;

macro_rules! quote {
    ($($token:tt)*) => {{
        #[allow(unused_mut)]
        let mut values = $crate::template::Values::default();
        $crate::template::scan!(values $($token)*);
        values.fill(stringify!($($token)*))
    }};
}

/// Looks at each token with the two after it and the one before it.
macro_rules! scan {
    ($values:ident $($token:tt)*) => {
        $crate::template::scan!(@zip $values (@ @ @ $($token)*) (@ @ $($token)* @) (@ $($token)* @ @) ($($token)* @ @ @));
    };
    (@zip $values:ident ($($before:tt)*) ($($token:tt)*) ($($next:tt)*) ($($last:tt)*)) => {
        $($crate::template::capture!($values $before $token $next $last);)*
    };
}

macro_rules! capture {
    ($values:ident # $name:ident $next:tt $last:tt) => { $values.push(&$name); };
    ($values:ident # ($($inner:tt)*) * $last:tt) => { $values.push(&::quote::quote!(#($($inner)*)*)); };
    ($values:ident # ($($inner:tt)*) $between:tt *) => { $values.push(&::quote::quote!(#($($inner)*) $between *)); };
    ($values:ident $before:tt ($($inner:tt)+) $next:tt $last:tt) => { $crate::template::scan!($values $($inner)*); };
    ($values:ident $before:tt [$($inner:tt)+] $next:tt $last:tt) => { $crate::template::scan!($values $($inner)*); };
    ($values:ident $before:tt {$($inner:tt)+} $next:tt $last:tt) => { $crate::template::scan!($values $($inner)*); };
    ($values:ident $before:tt $token:tt $next:tt $last:tt) => {};
}

pub(crate) use {capture, quote, scan};

/// What a template's placeholders stand for, in written order.
#[derive(Default)]
pub struct Values(Vec<TokenStream>);

enum Piece {
    Token(TokenTree),
    Group(Delimiter, Vec<Piece>),
    Placeholder,
}

thread_local! {
    /// By the address and the length of the template's text.
    static PARSED: RefCell<Map<(usize, usize), Vec<Piece>>> = const { RefCell::new(Map::new()) };
}

impl Values {
    pub fn push(&mut self, value: &dyn ToTokens) {
        self.0.push(value.to_token_stream());
    }

    pub fn fill(self, template: &'static str) -> TokenStream {
        PARSED.with_borrow_mut(|parsed| {
            let key = (template.as_ptr().addr(), template.len());
            if !parsed.contains_key(&key) {
                parsed.insert(key, parse(template.parse().expect("the compiler has read the template")));
            }
            fill(&parsed[&key], &mut self.0.into_iter())
        })
    }
}

fn fill(pieces: &[Piece], values: &mut std::vec::IntoIter<TokenStream>) -> TokenStream {
    let mut output = TokenStream::new();
    for piece in pieces {
        match piece {
            Piece::Token(token) => output.append(token.clone()),
            Piece::Group(delimiter, inner) => output.append(Group::new(*delimiter, fill(inner, values))),
            Piece::Placeholder => output.extend([values.next().expect("each placeholder has been captured")]),
        }
    }
    output
}

/// Rust's tokens of several marks. The lexer joins any two marks that touch, such as those of `&#name`.
const OPERATORS: [&str; 25] = [
    "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "^=", "&=", "|=", "<<", ">>",
    "<<=", ">>=", "..", "...", "..=", "<-",
];

fn parse(template: TokenStream) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut operator = String::new();
    let mut tokens = template.into_iter().peekable();
    while let Some(token) = tokens.next() {
        pieces.push(match (token, tokens.peek()) {
            (TokenTree::Group(group), _) => Piece::Group(group.delimiter(), parse(group.stream())),
            (TokenTree::Punct(mark), Some(TokenTree::Ident(_))) if mark.as_char() == '#' => {
                tokens.next();
                Piece::Placeholder
            }
            (TokenTree::Punct(mark), Some(TokenTree::Group(group)))
                if mark.as_char() == '#' && group.delimiter() == Delimiter::Parenthesis =>
            {
                tokens.find(|token| matches!(token, TokenTree::Punct(end) if end.as_char() == '*'));
                Piece::Placeholder
            }
            (TokenTree::Punct(mark), Some(TokenTree::Punct(next))) if mark.spacing() == Spacing::Joint => {
                operator.push(mark.as_char());
                let goes_on = OPERATORS.contains(&&*format!("{operator}{}", next.as_char()));
                pieces.push(Piece::Token(
                    Punct::new(mark.as_char(), if goes_on { Spacing::Joint } else { Spacing::Alone }).into(),
                ));
                if !goes_on {
                    operator.clear();
                }
                continue;
            }
            (token, _) => Piece::Token(token),
        });
        operator.clear();
    }
    pieces
}

#[cfg(test)]
mod tests {
    macro_rules! assert_same {
        ($($token:tt)*) => {
            assert_eq!(super::quote!($($token)*).to_string(), ::quote::quote!($($token)*).to_string())
        };
    }

    #[test]
    fn the_tokens_are_those_of_the_quote_crate() {
        let name = ::quote::quote!(::a::B);
        let numbers = [1_u8, 2];
        let nothing = None::<u8>;
        assert_same!();
        assert_same!(#name);
        assert_same!(#[doc = "#name *"] fn f<'a>(x: &'a &#name, y: Vec<Vec<#name>>) -> <#name>::C { x.0.1 >>= -1..=2; });
        assert_same!(#![inner] [#(#numbers),*] #(#numbers)* * #nothing (#(#name * #numbers)::*) {} #(#numbers else)* |_| !*x);
    }
}
