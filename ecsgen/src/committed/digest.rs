//! What a schema file says, as one number.
//!
//! The generator and the runtime each have this file, since neither depends on the other. A test keeps the two equal.

/// FNV-1a over TOML without its byte order mark, carriage returns, comments and the spacing outside its strings.
pub const fn digest(text: &[u8]) -> u64 {
    const OUTSIDE: u8 = 0;
    let mut rest = match text {
        [0xEF, 0xBB, 0xBF, rest @ ..] => rest,
        _ => text,
    };
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    // `#` in a comment, and its quote in a string.
    let mut within = OUTSIDE;
    let mut is_multiline = false;
    let mut is_escaped = false;
    while let [byte, after @ ..] = rest {
        rest = after;
        match (within, *byte) {
            (_, b'\r') | (OUTSIDE, b' ' | b'\t' | b'\n') => continue,
            (OUTSIDE, b'#') | (b'#', _) => {
                within = if *byte == b'\n' { OUTSIDE } else { b'#' };
                continue;
            }
            (OUTSIDE, quote @ (b'"' | b'\'')) => {
                within = quote;
                is_multiline = false;
                if let [second, third, after @ ..] = rest
                    && *second == quote
                    && *third == quote
                {
                    is_multiline = true;
                    rest = after;
                    hash = !hash;
                }
            }
            (OUTSIDE, _) => {}
            _ if is_escaped => is_escaped = false,
            (b'"', b'\\') => is_escaped = true,
            (quote, byte) if byte != quote => {}
            _ if !is_multiline => within = OUTSIDE,
            // Up to two quotes of the text may come just before the three that end it.
            (quote, _) => match rest {
                [_, _, fourth, ..] if *fourth == quote => {}
                [second, third, after @ ..] if *second == quote && *third == quote => {
                    within = OUTSIDE;
                    rest = after;
                }
                _ => {}
            },
        }
        hash = (hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
    }
    hash
}
