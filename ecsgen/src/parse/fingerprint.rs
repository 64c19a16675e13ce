//! Tells one version of a module's schema from another, whatever its comments and spacing.

use super::{Node, Toml};

/// FNV-1a. The value is in committed output, so it cannot come from std's hasher, which may change.
pub fn fingerprint(trees: &[Node]) -> u64 {
    let text: String = trees.iter().map(spelling).collect();
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn spelling(node: &Node) -> String {
    match &node.value {
        Toml::Text(text) => format!("\"{}\"", text.replace("\r\n", "\n")),
        Toml::Integer(number) => format!("{number},"),
        Toml::Float(number) => format!("{:#x},", number.to_bits()),
        Toml::Flag(flag) => format!("{flag},"),
        Toml::Date => String::new(),
        Toml::List(members) => format!("[{}]", String::from_iter(members.iter().map(spelling))),
        Toml::Table(table) => {
            let entries = table.entries.iter().map(|entry| format!("{}={}", entry.key().text, spelling(&entry.node)));
            format!("{{{}}}", String::from_iter(entries))
        }
    }
}
