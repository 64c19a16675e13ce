//! Random changes to the data of a schema of the kind `Played`. Many break a rule, and `check` sorts those out.

use fastrand::Rng;

const DATA: &[&str] = &["[enums]", "[types]", "[components]", "[resources]", "[events]", "[relations]"];
const ITEMS: &[&str] =
    &["[components]", "[tags]", "[resources]", "[events]", "[partitions]", "[archetypes]", "[relations]"];

/// In a line of these sections, the first text becomes the second.
const REPLACEMENTS: &[(&[&str], &str, &str)] = &[
    (DATA, "fields = { ", "fields = { fresh = 'u8', "),
    // A resource needs a default for `World::default`.
    (&["[relations]"], "fields = { ", "fields = { fresh = 'Entity', "),
    (&["[components]"], "fields = { ", "fields = { fresh = 'Entity', "),
    (&["[components]", "[tags]", "[resources]", "[relations]"], " = { ", " = { transient = true, "),
    (&["[components]"], " = { ", " = { layout = 'split', "),
    (&["[resources]"], " = { ", " = { constant = true, "),
    (&["[resources]"], ", constant = true", ""),
    (&["[components]"], "timer = true, default = 0.04", "type = 'f32'"),
    (&["[components]"], r#"type = "u32""#, "timer = true"),
    (&["[enums]"], r#""None", "#, ""),
    (&["[enums]"], r#""None", "#, "'Fresh', 'None', "),
    (&["[enums]"], r#""None", "Type""#, "{ name = 'Fresh', was = ['None', 'Type'] }"),
    (&["[partitions]"], "'None', ", "'Fresh', 'None', "),
    (&["[partitions]"], "'None', ", "'Fresh', "),
    (&["[partitions]"], "'None', ", "{ name = 'Fresh', was = ['None'] }, "),
    (&["[partitions]"], "'None', { name = 'Type'", "'Type', { name = 'None'"),
    (&["[partitions]"], "'None', { name = 'Type'", "'Fresh', { name = 'Type', was = ['None']"),
    (&["[partitions]"], r#", storage = "flag""#, ""),
    (&["[partitions]"], " = { ", " = { storage = 'flag', "),
    (&["[relations]"], " = { ", " = { acyclic = true, "),
    (&["[relations]"], " = { ", " = { cardinality = 'one-to-one', "),
    (&["[relations]"], " = { ", " = { cardinality = 'many-to-many', "),
    (&["[relations]"], r#"cardinality = "many-to-many""#, "cardinality = 'many-to-one'"),
    (&["[relations]"], r#"on_target_despawn = "keep""#, "on_target_despawn = 'release'"),
    (&["[relations]"], " = { ", " = { symmetric = true, "),
    (&["[relations]"], "symmetric = true, cardinality", "cardinality"),
    (&["[relations]"], " = { ", " = { when_taken = 'refuse', "),
    (&["[partitions]"], "holds = ", "needs = "),
    (&["[relations]"], "grouped = true", "grouped = false"),
];

const TYPES: &str = "u8;u16;u32;u64;i32;i64;i128;f32;f64;bool;char;String;Vec<f32>;[f32; 3];(f32, f32);glam::Vec3";

pub struct Changer<'a> {
    pub lines: Vec<String>,
    pub rng: &'a mut Rng,
}

impl Changer<'_> {
    /// Returns `None` if the change that it drew has no place in this schema.
    pub fn change(&mut self) -> Option<()> {
        match self.rng.u8(..16) {
            0..4 => self.replace(),
            4..7 => self.retype(),
            7 => self.rename_field(),
            8 => self.rename_item(),
            9 => self.remove_item(),
            10 => self.unlist(),
            11 => self.add_need(),
            12 => self.add_item(),
            _ => self.move_value(),
        }
    }

    /// A line of one of the sections that has this text.
    fn line(&mut self, sections: &[&str], text: &str) -> Option<usize> {
        let mut section = "";
        let mut candidates = Vec::new();
        for (number, line) in self.lines.iter().enumerate() {
            if line.starts_with('[') {
                section = line;
            } else if sections.contains(&section) && line.contains(text) && !line.contains("path = ") {
                candidates.push(number);
            }
        }
        self.rng.choice(candidates)
    }

    fn replace_in(&mut self, line: usize, from: &str, to: &str) {
        self.lines[line] = self.lines[line].replacen(from, to, 1);
    }

    fn name(&self, line: usize) -> String {
        self.lines[line].split(' ').next().unwrap().into()
    }

    /// One of the texts between double quotes in a line.
    fn quoted(&mut self, line: usize) -> Option<String> {
        self.rng.choice(Vec::from_iter(self.lines[line].split('"').skip(1).step_by(2))).map(Into::into)
    }

    fn replace(&mut self) -> Option<()> {
        let &(sections, from, to) = self.rng.choice(REPLACEMENTS)?;
        let line = self.line(sections, from)?;
        self.replace_in(line, from, to);
        Some(())
    }

    fn retype(&mut self) -> Option<()> {
        let line = self.line(DATA, "\"").filter(|&line| !self.lines[line].contains("extern"))?;
        // `diff` cannot see into the game's own types.
        let old = self.quoted(line).filter(|ty| !ty.contains("crate::") && !ty.contains("std::"))?;
        let new = match self.rng.u8(..6) {
            0 => format!("Option<{old}>"),
            1 => old.strip_prefix("Option<")?.strip_suffix('>').filter(|it| !it.contains(['E', '<']))?.into(),
            2 => format!("Vec<{}>", old.strip_prefix('[')?.rsplit_once(';')?.0),
            3 => old.replace("f32", "f64").replace("u8", "i16").replace("i32", "f64").replace("u32", "u64"),
            _ => self.rng.choice(Vec::from_iter(TYPES.replace("; ", "\0").split(';')))?.replace('\0', "; "),
        };
        self.replace_in(line, &format!("= {old:?}"), &format!("= {new:?}"));
        Some(())
    }

    fn rename_field(&mut self) -> Option<()> {
        let line = self.line(DATA, "fields = { ")?;
        let (name, rest) = self.lines[line].split_once("fields = { ")?.1.split_once(" = \"")?;
        let ty = rest.split('"').next()?;
        let was = if self.rng.bool() { format!(", was = ['{name}']") } else { String::new() };
        let from = format!("fields = {{ {name} = {ty:?}");
        let to = format!("fields = {{ renamed = {{ type = {ty:?}{was} }}");
        self.replace_in(line, &from, &to);
        Some(())
    }

    /// Moves a first field, or all of a newtype, to a new item or into the fields of one.
    pub fn move_value(&mut self) -> Option<()> {
        let section = *self.rng.choice(&["[components]", "[components]", "[components]", "[resources]"])?;
        let line = self.line(&[section], "\"")?;
        let (source, text) = (self.name(line), self.lines[line].clone());
        let (field, ty) = match text.split_once("fields = { ") {
            Some((_, fields)) => fields.split_once(" = \"").filter(|(name, _)| !name.contains('{'))?,
            None => ("0", text.split_once("{ type = \"")?.1),
        };
        // `diff` cannot see into the game's own types.
        let ty = ty.split('"').next().filter(|ty| !ty.contains("crate::") && !ty.contains("std::"))?;
        let is_gone = field == "0" && self.rng.bool();
        if field == "0" {
            self.replace_in(line, &format!("type = {ty:?}"), "fields = { }");
        } else {
            self.replace_in(line, &format!("{{ {field} = {ty:?}"), "{");
            self.replace_in(line, "{, ", "{ ");
        }
        let value = format!("{{ type = {ty:?}, was = ['{source}.{field}'] }}");
        if self.rng.bool() {
            let target = self.line(&[section], "fields = { ")?;
            self.replace_in(target, "fields = { ", &format!("fields = {{ moved = {value}, "));
        } else {
            let item =
                if field == "0" || self.rng.bool() { format!("{{ fields = {{ moved = {value} }} }}") } else { value };
            self.lines.insert(line + 1, format!("Moved = {item}"));
            let listed = format!("{source:?}");
            if self.rng.u8(..4) > 0 {
                self.lines.iter_mut().for_each(|line| *line = line.replace(&listed, &format!("{listed}, \"Moved\"")));
            }
        }
        if is_gone {
            self.lines.remove(line);
            self.lines.iter_mut().for_each(|line| *line = without(line, &source));
        }
        Some(())
    }

    fn rename_item(&mut self) -> Option<()> {
        let line = self.line(ITEMS, " = ")?;
        let old = self.name(line);
        for text in &mut self.lines {
            for [open, close] in [["\"", "\""], ["<", ">"], ["when = '", "'"], ["when = '!", "'"]] {
                *text = text.replace(&format!("{open}{old}{close}"), &format!("{open}Renamed{close}"));
            }
        }
        let was = if self.rng.u8(..3) > 0 { format!("was = ['{old}'],") } else { String::new() };
        self.replace_in(line, &format!("{old} = {{"), &format!("Renamed = {{ {was}"));
        self.lines[line] = self.lines[line].replace(",  }", " }");
        Some(())
    }

    fn remove_item(&mut self) -> Option<()> {
        let line = self.line(ITEMS, " = ")?;
        let name = self.name(line);
        self.lines.remove(line);
        self.lines.iter_mut().for_each(|line| *line = without(line, &name));
        Some(())
    }

    /// Takes a name from a list, and may put it in another.
    fn unlist(&mut self) -> Option<()> {
        let line = self.line(&["[archetypes]", "[relations]"], "[\"")?;
        let name = self.quoted(line)?;
        self.lines[line] = without(&self.lines[line], &name);
        let list = *self.rng.choice(&["optional = [", "components = [", "nowhere"])?;
        self.replace_in(line, list, &format!("{list}{name:?}, "));
        Some(())
    }

    fn add_need(&mut self) -> Option<()> {
        let (line, relation) = (self.line(&["[partitions]"], "name = 'Type'")?, self.line(&["[relations]"], " = ")?);
        self.replace_in(line, "name = 'Type'", &format!("name = 'Type', needs = [{:?}]", self.name(relation)));
        Some(())
    }

    fn add_item(&mut self) -> Option<()> {
        let &(section, item, list) = self.rng.choice(&[
            ("[components]", "type = 'u8'", "components = ["),
            ("[components]", "type = 'Entity'", "components = ["),
            ("[components]", "type = 'Entity'", "optional = ["),
            ("[partitions]", "states = ['One', 'Two']", "partitions = ["),
            ("[resources]", "type = 'u8'", ""),
            ("[relations]", "type = 'u8'", ""),
        ])?;
        if !list.is_empty() {
            let line = self.line(&["[archetypes]"], list)?;
            self.replace_in(line, list, &format!("{list}'Fresh', "));
        }
        let header = self.lines.iter().position(|line| line == section)?;
        self.lines.insert(header + 1, format!("Fresh = {{ {item} }}"));
        Some(())
    }
}

/// The line with this name in none of its lists.
fn without(line: &str, name: &str) -> String {
    line.replace(&format!("{name:?}, "), "").replace(&format!(", {name:?}]"), "]").replace(&format!("[{name:?}]"), "[]")
}
