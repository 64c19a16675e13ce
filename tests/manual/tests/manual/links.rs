//! Every relative link in the repository's Markdown leads to a file, and to a heading if it names one.

use std::fs;
use std::path::{Path, PathBuf};

use manual_extract::root;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// The repository's files, without what Cargo has built.
pub fn files_ending_in(ending: &str) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![root()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let name = entry.file_name().display().to_string();
            let is_built = name == "target" || entry.path().join("CACHEDIR.TAG").exists();
            if entry.file_type().unwrap().is_dir() && !name.starts_with('.') && !is_built {
                folders.push(entry.path());
            } else if name.ends_with(ending) {
                files.push(entry.path());
            }
        }
    }
    files
}

/// The anchors that GitHub gives a page's headings.
fn anchors(markdown: &str) -> Vec<String> {
    let (mut anchors, mut heading) = (Vec::new(), String::new());
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading += &text,
            Event::End(TagEnd::Heading(_)) => {
                let mut plain = heading.to_lowercase().replace(' ', "-");
                plain.retain(|c| c.is_alphanumeric() || "-_".contains(c));
                let mut forms = [plain.clone()].into_iter().chain((1..).map(|repeat| format!("{plain}-{repeat}")));
                anchors.extend(forms.find(|form| !anchors.contains(form)));
            }
            _ => {}
        }
    }
    anchors
}

/// The line and destination of each link that leads nowhere, in Markdown that stands in `file`.
fn broken_links(file: &Path, markdown: &str) -> Vec<(usize, String)> {
    let mut broken = Vec::new();
    for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { continue };
        let (path, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
        let target = if path.is_empty() { file.to_owned() } else { file.with_file_name(path) };
        let has_anchor = || fs::read_to_string(&target).is_ok_and(|text| anchors(&text).iter().any(|it| it == anchor));
        if !(path.contains("://") || target.exists() && (anchor.is_empty() || has_anchor())) {
            broken.push((markdown[..range.start].matches('\n').count() + 1, dest_url.to_string()));
        }
    }
    broken
}

#[test]
fn every_link_resolves() {
    let mut broken = Vec::new();
    for file in files_ending_in(".md") {
        let links = broken_links(&file, &fs::read_to_string(&file).unwrap());
        broken.extend(links.iter().map(|(line, link)| format!("{}:{line}: {link}", file.display())));
    }
    assert!(broken.is_empty(), "these links lead nowhere:\n{}", broken.join("\n"));
}

#[test]
fn a_missing_file_or_heading_is_found() {
    let markdown = "[a](README.md#licence) [b](docs)\n[c](README.md#nowhere)\n![d](nowhere.png)";
    let expected = [(2, "README.md#nowhere".to_owned()), (3, "nowhere.png".to_owned())];
    assert_eq!(broken_links(&root().join("page.md"), markdown), expected);
}
