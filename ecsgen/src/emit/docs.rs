//! Carries a schema's `doc` text into rustdoc as text, whatever Markdown would make of it.

use proc_macro2::TokenStream;
use quote::quote;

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
        if escaped.ends_with('`') {
            escaped.push(' ');
        }
        escaped += code;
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

/// Splits around the first span between two lone backticks, which the span includes.
fn next_code_span(text: &str) -> Option<(&str, &str, &str)> {
    let is_lone = |&index: &usize| !text[..index].ends_with('`') && !text[index + 1..].starts_with('`');
    let mut ticks = text.match_indices('`').map(|(index, _)| index);
    let (open, close) = (ticks.next().filter(is_lone)?, ticks.next().filter(is_lone)?);
    Some((&text[..open], &text[open..=close], &text[close + 1..]))
}

fn escape_prose(prose: &str, escaped: &mut String) {
    for piece in prose.split_inclusive(' ') {
        let word = piece
            .trim_start_matches(['(', '"', '\''])
            .trim_end_matches([' ', '.', ',', ';', ':', '!', '?', ')', '"', '\'']);
        match piece.split_once(word) {
            // A span that touched another backtick would merge with it.
            Some((before, after)) if looks_like_code(word) && !word.contains('`') && !escaped.ends_with('`') => {
                escaped.extend([before, "`", word, "`", after]);
            }
            _ => escape_characters(piece, escaped),
        }
    }
}

fn escape_characters(piece: &str, escaped: &mut String) {
    let is_operator = piece.trim_end() == "*";
    for c in piece.chars() {
        match c {
            '`' => *escaped += "&#96;",
            '\\' | '[' | ']' | '<' | '_' | '~' | '|' | '&' => escaped.extend(['\\', c]),
            '*' if !is_operator => *escaped += "\\*",
            _ => escaped.push(c),
        }
    }
}

/// The words that rustdoc and clippy want in backticks: addresses, paths, calls and identifiers.
fn looks_like_code(word: &str) -> bool {
    let has_inner_capital =
        word.chars().skip(1).any(char::is_uppercase) && word.trim_end_matches('s').chars().any(char::is_lowercase);
    word.chars().any(char::is_alphanumeric)
        && (has_inner_capital || ["://", "::", "_"].iter().any(|mark| word.contains(mark)))
}
