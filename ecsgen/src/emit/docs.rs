//! Carries a schema's `doc` text into rustdoc as text, whatever Markdown would make of it.

use proc_macro2::TokenStream;

use crate::template::quote;

/// One `#[doc]` attribute per line. Paragraphs and code spans survive, and all other markup is escaped.
pub fn doc(text: &str) -> TokenStream {
    let mut lines: Vec<String> = text.lines().map(|line| escape_line(visible(line).trim())).collect();
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    let lines = lines.join("\n");
    let lines = lines.trim().lines().map(|line| if line.is_empty() { String::new() } else { format!(" {line}") });
    quote!(#(#[doc = #lines])*)
}

/// rustc rejects characters that change the direction of text, and clippy the invisible ones.
fn visible(line: &str) -> String {
    let is_hidden =
        |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{200b}' | '\u{ad}' | '\u{2060}');
    line.chars().filter(|&c| !is_hidden(c)).map(|c| if c.is_control() { ' ' } else { c }).collect()
}

fn escape_line(line: &str) -> String {
    let mut escaped = String::new();
    let mut rest = line;
    while let Some((before, code, after)) = next_code_span(rest) {
        escape_prose(before, &mut escaped);
        push_code_span(code, &mut escaped);
        rest = after;
    }
    escape_prose(rest, &mut escaped);

    // What remains is markup only at the start of a line: headings, quotes, lists and rules.
    let digits = escaped.bytes().take_while(u8::is_ascii_digit).count();
    let opens_block = match &escaped.as_bytes()[digits..] {
        [b'#' | b'>' | b'-' | b'+' | b'*' | b'=' | b':', ..] => digits == 0,
        [b'.' | b')'] | [b'.' | b')', b' ', ..] => digits > 0,
        _ => false,
    };
    if opens_block {
        escaped.insert(digits, '\\');
    }
    escaped
}

/// Splits around the first span between two lone backticks, and drops those.
fn next_code_span(text: &str) -> Option<(&str, &str, &str)> {
    let is_lone = |&index: &usize| !text[..index].ends_with('`') && !text[index + 1..].starts_with('`');
    let mut ticks = text.match_indices('`').map(|(index, _)| index);
    let (open, close) = (ticks.next().filter(is_lone)?, ticks.next().filter(is_lone)?);
    Some((&text[..open], &text[open + 1..close], &text[close + 1..]))
}

/// Two spans that touched would merge their backticks.
fn push_code_span(code: &str, escaped: &mut String) {
    if escaped.ends_with('`') {
        escaped.push(' ');
    }
    escaped.extend(["`", code, "`"]);
}

fn escape_prose(prose: &str, escaped: &mut String) {
    for piece in prose.split_inclusive([' ', '`']) {
        let start = piece.trim_start_matches(['(', '"', '\'']);
        let mut word = start.trim_end_matches([' ', '`', '.', ',', ';', ':', '!', '?', '"', '\'']);
        if !word.contains('(') {
            word = word.trim_end_matches(')');
        }
        if looks_like_code(word) {
            escape_characters(&piece[..piece.len() - start.len()], escaped);
            push_code_span(word, escaped);
            escape_characters(&start[word.len()..], escaped);
        } else if piece == "* " && escaped.ends_with(' ') {
            // Between spaces, a star is only a multiplication sign.
            escaped.push_str(piece);
        } else {
            escape_characters(piece, escaped);
        }
    }
}

fn escape_characters(text: &str, escaped: &mut String) {
    for c in text.chars() {
        match c {
            '`' => escaped.push_str("&#96;"),
            '\\' | '[' | ']' | '<' | '*' | '_' | '~' | '|' | '&' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
}

/// The words that rustdoc and clippy want in backticks: addresses, paths, calls and identifiers.
fn looks_like_code(word: &str) -> bool {
    let is_camel_case =
        word.chars().skip(1).any(char::is_uppercase) && word.trim_end_matches('s').chars().any(char::is_lowercase);
    is_camel_case || [":/", "::", "_", "()"].iter().any(|mark| word.contains(mark))
}

#[cfg(test)]
mod tests {
    use quote::quote;

    use super::{doc, escape_line};

    #[test]
    fn prose_and_code_spans_are_unchanged() {
        for line in ["Hit points, 0.5 * level (or so).", "One `Vec<[u8; 2]>` per `a_b`.", "世界 🌍", "2.5 is enough"]
        {
            assert_eq!(escape_line(line), line);
        }
    }

    #[test]
    fn markup_is_escaped() {
        for (line, escaped) in [
            ("```rust", "&#96;&#96;&#96;rust"),
            ("~~~", r"\~\~\~"),
            ("[link](nowhere) <b>", r"\[link\](nowhere) \<b>"),
            ("- item", r"\- item"),
            ("1. item", r"1\. item"),
            ("# Heading", r"\# Heading"),
            ("See https://example.com/a_b, BaseStats.", "See `https://example.com/a_b`, `BaseStats`."),
        ] {
            assert_eq!(escape_line(line), escaped);
        }
    }

    #[test]
    fn indentation_and_hidden_characters_are_dropped() {
        let expected = quote!(#[doc = " one"] #[doc = ""] #[doc = " two words"]);
        assert_eq!(doc("\n\n    one\u{202e}\r\n\n\n\ttwo\twords  \n").to_string(), expected.to_string());
    }
}
