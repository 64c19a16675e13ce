//! Text files as editors save them.

use super::Fault;

/// The text of a file, without a byte order mark.
pub(crate) fn text_of(bytes: &[u8]) -> Result<&str, Fault> {
    let wide = |name| Err(Fault::new(format_args!("the file is {name} text; save it as UTF-8")));
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => wide("UTF-32"),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..0x80, 0, _, 0, ..] | [0, 1..0x80, 0, ..] => wide("UTF-16"),
        _ => str::from_utf8(bytes).map(|text| text.trim_start_matches('\u{FEFF}')).map_err(|error| {
            let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            Fault::new(format_args!("line {line} is not UTF-8 text; save the file as UTF-8"))
        }),
    }
}

/// What to add to a parser's error, for text that was pasted from a page or a chat. `rest` starts at the error.
pub(crate) fn paste_hint(rest: &str) -> &'static str {
    match rest.chars().next() {
        Some('\u{A0}') => "; that is a no-break space",
        Some('“' | '”' | '‘' | '’') => "; that is a curly quote",
        Some('`') => "; remove the Markdown fence",
        _ => "",
    }
}

/// The parser's error, which seldom names the cause, with a hint.
#[cfg(feature = "json")]
pub(crate) fn json_fault(text: &str, error: &serde_json::Error) -> Fault {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    let hint = match rest.as_bytes() {
        [b'/' | b'#', ..] => "; JSON has no comments",
        [b'\'', ..] => "; JSON needs double quotes",
        _ if rest.starts_with("NaN") || rest.starts_with("Infinity") => "; JSON has only finite numbers",
        _ => paste_hint(rest),
    };
    Fault::new(format_args!("{error}{hint}"))
}
