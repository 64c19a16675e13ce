//! Joining lines that `prettyplease` has broken, which it does at a narrow margin and then one item to a line.

pub const LINE_WIDTH: usize = 110;
const INDENT: usize = 4;

/// Puts each list and each chain of calls on one line where it fits, and fills the lines of a longer list of short
/// items. No string in the text may have a line break in it.
pub fn compact(text: &str) -> String {
    let mut lines = Vec::<String>::new();
    // The indentation of each call that has joined the line before it, and whose arguments follow it to the left.
    let mut joined = Vec::new();
    for line in text.lines() {
        let code = line.trim_start();
        let depth = line.len() - code.len();
        let goes_on = code.starts_with('.') || code.starts_with("|= ");
        while joined.last().is_some_and(|&call| !code.is_empty() && depth < call + usize::from(goes_on)) {
            joined.pop();
        }
        let indent = if code.is_empty() { 0 } else { depth - INDENT * joined.len() };
        if let Some(last) = lines.last_mut().filter(|last| goes_on && takes_call(last, code, indent)) {
            last.extend([if code.starts_with('.') { "" } else { " " }, code]);
            joined.extend(code.ends_with(['(', '<']).then_some(depth));
            continue;
        }
        lines.push(format!("{:indent$}{code}", ""));
        if code.starts_with([')', ']', '>', '}']) {
            joined.pop_if(|call| *call == depth && !code.ends_with(['(', '<']));
            close_list(&mut lines);
            close_call(&mut lines);
        }
    }
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn takes_call(line: &str, call: &str, indent: usize) -> bool {
    indent_of(line) + INDENT == indent
        && !call.starts_with("..")
        && !line.contains("//")
        && line.len() + call.len() < LINE_WIDTH
}

/// The last line closes a bracket.
fn close_list(lines: &mut Vec<String>) {
    let Some((closer, earlier)) = lines.split_last() else { return };
    let indent = indent_of(closer);
    let count = earlier.iter().rev().take_while(|line| indent_of(line) == indent + INDENT).count();
    let Some(start) = earlier.len().checked_sub(count + 1).filter(|&start| indent_of(&earlier[start]) == indent) else {
        return;
    };
    let (opener, items) = (&earlier[start], Vec::from_iter(earlier[start + 1..].iter().map(|line| line.trim_start())));
    let is_item = |(position, item): (usize, &&str)| {
        let is_base = position + 1 == count && item.starts_with("..");
        (item.ends_with(',') && !item.starts_with(['#', '.']) || is_base)
            && !item.contains("//")
            && !item.contains("=>")
    };
    let is_declaration = ["struct ", "enum "].iter().any(|word| opener.split_inclusive(' ').any(|it| it == *word));
    if count == 0 || is_declaration || opener.contains("//") || !items.iter().enumerate().all(is_item) {
        return;
    }
    let list = items.join(" ");
    // A tuple of one needs its comma.
    let is_tuple = opener
        .strip_suffix('(')
        .is_some_and(|head| !head.ends_with(|c: char| c.is_alphanumeric() || "_>!".contains(c)));
    let list = if is_tuple && count == 1 { &list } else { list.trim_end_matches(',') };
    let space = if opener.ends_with('{') { " " } else { "" };
    let line = format!("{opener}{space}{list}{space}{}", closer.trim_start());
    let replacement = if line.len() <= LINE_WIDTH {
        vec![line]
    } else if !opener.ends_with('{') && items.iter().all(|item| item.len() <= LINE_WIDTH / 3) {
        [vec![opener.clone()], filled(&items, indent + INDENT), vec![closer.clone()]].concat()
    } else {
        return;
    };
    lines.truncate(start);
    lines.extend(replacement);
}

/// If the last line ends a call whose last argument is a closure with a block, starts that closure on the call's line.
fn close_call(lines: &mut Vec<String>) {
    let [earlier @ .., last_argument, closer] = &lines[..] else { return };
    let indent = indent_of(closer);
    if !closer.trim_start().starts_with(')') || *last_argument != format!("{:1$}}},", "", indent + INDENT) {
        return;
    }
    let Some(start) = earlier.iter().rposition(|line| !line.is_empty() && indent_of(line) <= indent) else { return };
    let Some(body) = earlier[start..].iter().position(|line| indent_of(line) > indent + INDENT) else { return };
    let (head, body) = earlier[start..].split_at(body);
    let arguments = Vec::from_iter(head.iter().skip(1).map(|line| line.trim_start())).join(" ");
    let opener = format!("{}{arguments}", earlier[start]);
    let is_one_block = body.iter().all(|line| line.is_empty() || indent_of(line) > indent + INDENT);
    if !(is_one_block && opener.ends_with("| {") && !opener.contains("//") && opener.len() <= LINE_WIDTH) {
        return;
    }
    let body = body.iter().map(|line| line.get(INDENT..).unwrap_or_default().to_owned());
    let closer = format!("{:indent$}}}{}", "", closer.trim_start());
    let replacement = Vec::from_iter([opener].into_iter().chain(body).chain([closer]));
    lines.truncate(start);
    lines.extend(replacement);
}

/// The items, with as many on each line as fit.
pub fn filled(items: &[&str], indent: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < LINE_WIDTH => line.extend([" ", item]),
            _ => lines.push(format!("{:indent$}{item}", "")),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::compact;

    #[test]
    fn lists_and_chains_come_together_but_comments_and_arms_do_not() {
        let broken = "fn f(\n    a: A,\n) {\n    state\n        .requests\n        .push(\n            (\n                a,\n            ),\n            B {\n                b,\n                ..c\n            },\n        );\n    g(\n        a, // Why.\n    );\n    match a {\n        A => b,\n    }\n}\n";
        let joined = "fn f(a: A) {\n    state.requests.push((a,), B { b, ..c });\n    g(\n        a, // Why.\n    );\n    match a {\n        A => b,\n    }\n}\n";
        assert_eq!(compact(broken), joined);
    }

    #[test]
    fn a_last_closure_starts_on_the_line_of_its_call() {
        assert_eq!(compact("f(\n    a,\n    |i| {\n        g(i);\n    },\n);\n"), "f(a, |i| {\n    g(i);\n});\n");
    }
}
