//! Holders from TOML and JSON.

use std::collections::BTreeMap;

use ecsgen_runtime::Reason;

use crate::fixture;
use crate::own_types::*;

#[test]
fn a_prefab_lays_what_it_gives_over_the_defaults_however_it_is_saved() {
    for name in ["wolf.toml", "wolf.json"] {
        let text = std::fs::read_to_string(fixture(name)).unwrap();
        let from_windows = format!("\u{FEFF}{}", text.replace("\r\n", "\n").replace('\n', "\r\n"));
        let holders = [
            Holder::from_file(fixture(name)),
            Holder::parse(&name.to_uppercase(), from_windows),
            Holder::parse("wolf", text),
        ];
        for holder in holders {
            let mut world = new_world();
            let wolf = world.add(holder.unwrap(), Reason::Loaded).unwrap();
            assert_eq!(
                world.get::<Health>(wolf).as_deref().copied(),
                Some(Health { now: 12, max: 30, regen: Regen { rate: 0.5, delay: 3 } })
            );
            assert_eq!(world.get::<Attacks>(wolf).unwrap().0, [Element::Fire, Element::Bolt { power: 1, out: true }]);
            assert_eq!(
                (world.get::<Speed>(wolf).as_deref().copied(), world.get::<Name>(wolf).unwrap().as_str()),
                (Some(Speed(2.0)), "Zoë")
            );
            assert_eq!(world.get::<Span>(wolf).as_deref().copied(), Some(Span { from: 0.1, to: 1.0 }));
            assert_eq!(world.get::<Brain>(wolf), Some(&Brain { fear: 0.25, ..Brain::default() }));
            assert!(world.has::<Tame>(wolf) && world.has::<Hostile>(wolf));
            assert_eq!(world.state::<Mood>(wolf), Some(Mood::Asleep));
        }
    }
}

#[test]
fn prefabs_can_be_part_of_a_larger_file_and_need_no_archetype() {
    let mut prefabs: BTreeMap<String, Holder> =
        serde_json::from_str(r#"{ "sign": { "Name": "Inn", "Tame": false }, "part": { "Speed": {} } }"#).unwrap();
    let mut world = new_world();
    let sign = world.add(prefabs.remove("sign").unwrap(), Reason::Loaded).unwrap();
    assert!(world.id::<Sign>(sign).is_some());
    assert_eq!(prefabs["part"].get::<Speed>(), Some(&Speed(1.0)));
}

#[test]
fn errors_name_the_file_the_key_and_the_cause() {
    let cases = [
        ("Helth = {}", "`Helth`: there is no component, tag or partition `Helth`; did you mean `Health`?"),
        ("speed = 1", "`speed`: there is no component, tag or partition `speed`; did you mean `Speed`?"),
        ("Health.regen.rtae = 1", "`Health.regen`: there is no field `rtae`; did you mean `rate`?"),
        ("Health.now = -1", "`Health.now`: expected a number that fits `u32`, found -1"),
        ("Health.now = 1.5", "`Health.now`: expected a number that fits `u32`, found 1.5"),
        ("Health.now = '12'", "`Health.now`: expected a number that fits `u32`, found the text \"12\""),
        ("Speed = 1e40", "`Speed`: expected a number that fits `f32`, found 1e40"),
        ("Attacks = ['Fire', 'Blot']", "`Attacks[1]`: there is no variant `Blot`; did you mean `Bolt`?"),
        ("Brain.faer = 1", "`Brain`: there is no field `faer`; did you mean `fear`?"),
        ("Mood = 'Aslep'", "`Mood`: there is no state `Aslep`; did you mean `Asleep`?"),
        ("tags = ['Tme']", "`tags`: there is no tag `Tme`; did you mean `Tame`?"),
        ("Mood = 'Ａｗａｋｅ'", "expected `Awake`, `Asleep`"),
        ("\n", "the file is empty"),
        ("Tame = 1", "`Tame`: expected true or false, found 1"),
        ("Hp = {}\nHealth = {}", "is given twice"),
        ("Texture = 1", "`Texture`: it holds a type that lacks `Serialize` or `Deserialize`"),
        ("archetype = 'wolf'", "did you mean `Wolf`?"),
        ("archetype = 'Sign'\nSpeed = 1", "`Speed`: the archetype `Sign` has no place for it"),
        ("archetype = 'Wolf'\nHostile = false", "`Hostile`: every `Wolf` has it"),
        ("Speed = 1\nName = Rex", "at line 2 column 8"),
        ("{\n// A wolf.\n}", "at line 2 column 1; JSON has no comments"),
        ("{\"Speed\": NaN}", "at line 1 column 11; JSON has only finite numbers"),
        ("{“Speed”: 1}", "at line 1 column 2; that is a curly quote"),
        ("Name = “Rex”", "at line 1 column 8; that is a curly quote"),
        ("Name =\u{A0}'Rex'", "; that is a no-break space"),
        ("```toml\nSpeed = 1\n```", "; remove the Markdown fence"),
    ];
    for (text, expected) in cases {
        let message = Holder::parse("mobs/bad", text).unwrap_err().to_string();
        assert!(message.starts_with("mobs/bad:") && message.ends_with(expected), "{message}");
    }
    let cause = |bytes: Vec<u8>| Holder::parse("bad.toml", bytes).unwrap_err().cause;
    for text in ["\u{FEFF}Speed = 1", "Speed = 1"] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(
                cause(text.encode_utf16().flat_map(order).collect()),
                "the file is UTF-16 text; save it as UTF-8"
            );
        }
    }
    assert_eq!(cause(b"\nName = 'Zo\xEB'".into()), "line 2 is not UTF-8 text; save the file as UTF-8");
    assert!(Holder::from_file(fixture("absent.toml")).unwrap_err().file.ends_with("absent.toml"));
}

#[test]
fn errors_name_the_line() {
    let cases = [
        ("Speed = 1\n\n[Health]\nmax = 3\nnow = -1", 5),
        ("Speed = 1\nHelth = {}", 2),
        ("Attacks = [\n'Fire',\n'Blot',\n]", 3),
        ("Speed = 1\ntags = ['Tme']", 2),
        ("Speed = 1\narchetype = 'wolf'", 2),
        ("Speed = 1\n\nName = Rex", 3),
        ("{\n\"Speed\": 1,\n\"Health\": {\n\"now\": -1\n}\n}", 4),
    ];
    for (text, line) in cases {
        let error = Holder::parse("bad", text).unwrap_err();
        assert_eq!(error.line, Some(line), "{error}");
        assert!(error.to_string().starts_with(&format!("bad:{line}: ")), "{error}");
    }
    assert_eq!(Holder::from_file(fixture("absent.toml")).unwrap_err().line, None);
}
