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
