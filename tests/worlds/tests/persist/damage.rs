//! Files that are cut short, damaged, foreign or too new.

use std::time::Duration;

use ecsgen_runtime::{LoadError, LoadOptions, Recording, Rng};

use crate::allocations::counted;
use crate::kept_state::*;

/// Gives an edited file a valid header, by the rules in docs/save-format.md.
fn reseal(file: &mut [u8]) {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let (header, body) = file.split_at_mut(28);
    let words = body.chunks(8).map(|bytes| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    let mut hash = words.fold(ODD, |hash, word| (hash ^ word).wrapping_mul(ODD).rotate_left(29));
    hash = (hash ^ hash >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    hash = (hash ^ hash >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    header[12..20].copy_from_slice(&(body.len() as u64).to_le_bytes());
    header[20..].copy_from_slice(&(hash ^ hash >> 31).to_le_bytes());
}

fn mutate(rng: &mut Rng, file: &mut Vec<u8>, first: usize, alphabet: &[u8]) {
    for _ in 0..=rng.below(2) {
        let at = first + rng.below(file.len() - first);
        match rng.below(8) {
            0 => _ = file.remove(at),
            1 => _ = file.splice(at..at, [*rng.pick(alphabet).unwrap(); 6]),
            2 => file[at] ^= 1 << rng.below(8),
            _ => file[at] = *rng.pick(alphabet).unwrap(),
        }
    }
}

#[test]
fn each_kind_of_bad_file_has_its_own_message() {
    let mut world = new_colony(1, 4);
    let (save, json, checksum) = (world.save().unwrap(), world.save_json().unwrap(), world.checksum());
    let edited = |at: usize, byte| [&save[..at], &[byte], &save[at + 1..]].concat();
    world.start_recording().unwrap();
    let cases = [
        (Vec::new(), "the file is empty"),
        (b"\x89PNG\r\n".to_vec(), "the file is not a save"),
        (b"{\"name\": 1}".to_vec(), "the file is JSON, but not a save"),
        (world.finish_recording().unwrap().to_bytes(), "the file is a recording, not a save"),
        (edited(8, 4), "the file has format version 4, and this build reads up to 3"),
        (json.replace("\"version\": 1", "\"version\": 9").into(), "the file has format version 9"),
        (edited(100, !save[100]), "the file is damaged: its checksum does not match"),
        ([&save[..], b"\n"].concat(), "the file is damaged"),
        (format!("// Slot 1\n{json}").into(), "at line 1 column 1; JSON has no comments"),
        (json[..json.len() / 2].into(), "the file is cut short"),
        (json.encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-16"),
        (json.replacen("\"Energy\":20", "\"Energy\":true", 1).into(), "`Energy`: expected a number that fits `i32`"),
        (json.replacen("\"$id\":\"0v1\"", "\"$id\":\"1v1\"", 1).into(), "comes twice"),
        (crate::migration::first_world().save().unwrap(), "the schema has no place for: `Arms`, `Bag`"),
    ];
    for (file, expected) in cases {
        let message = world.load(&file).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!((1..save.len()).all(|len| matches!(world.load(&save[..len]), Err(LoadError::Truncated))));
    assert!((0..save.len()).all(|at| world.load(&edited(at, save[at] ^ 0x10)).is_err()));
    assert_eq!(world.checksum(), checksum);
    let pointed = json.replace("\"version\": 1,", "\"version\": 1.0,").replace("\"step\": 4,", "\"step\": 7.0,");
    world.load(pointed.as_bytes()).unwrap();
    assert_eq!(world.time().step, 7);
    world.load(format!("\u{FEFF}{}", json.replace('\n', "\r\n")).as_bytes()).unwrap();
}

#[test]
fn pairs_that_break_a_relations_rules_are_refused() {
    let mut world = World::default();
    let [a, b, c] = [(); 3].map(|()| world.spawn(ant()));
    world.link(a, Follows, b).and(world.link(a, Knows(1), b)).unwrap();
    let json = world.save_json().unwrap();
    let mut with_pair = |relation: &str, source: Id<Ant>, target: &str, payload: &str| {
        let (list, pair) = (
            format!("\"{relation}\": [\n"),
            format!(r#"{{"source":"{source}","target":"{target}","payload":{payload}}},"#),
        );
        world.load(json.replacen(&list, &(list.clone() + &pair), 1).as_bytes()).unwrap_err().to_string()
    };
    assert!(with_pair("Follows", b, &a.to_string(), "{}").contains("cycle"));
    assert!(with_pair("Follows", a, &c.to_string(), "{}").contains("one target"));
    assert!(with_pair("Follows", c, &c.to_string(), "{}").contains("impossible end"));
    assert!(with_pair("Follows", c, "0v2", "{}").contains("0v2 is not alive"));
    assert!(with_pair("Knows", a, &b.to_string(), "2").contains("listed twice"));
}

#[test]
fn a_mutated_save_is_refused_or_gives_a_sound_world() {
    let original = new_colony(3, 12);
    let files = [original.save().unwrap(), original.save_json().unwrap().into_bytes()];
    let (mut rng, mut loads) = (Rng::new(5), 0);
    let mut world = new_colony(4, 2);
    let (_, usual) = counted(|| world.load(&files[0]).unwrap());
    for round in 0..2000 {
        let mut file = files[usize::from(round % 4 == 0)].clone();
        if round % 4 == 0 {
            mutate(&mut rng, &mut file, 0, b"0123456789");
        } else {
            mutate(&mut rng, &mut file, 28, &[0, 1, 2, 3, 5, 9, 17, 0x7F, 0x80, 0xFF]);
            reseal(&mut file);
        }
        let before = world.checksum();
        let (outcome, allocated) = counted(|| world.load_with(&file, LoadOptions::new().allow_dropping()));
        assert!(allocated < usual + 100 * file.len(), "round {round} allocated {allocated} bytes");
        if outcome.is_err() {
            assert_eq!(world.checksum(), before, "round {round}");
            continue;
        }
        loads += 1;
        world.resources.controls.births = 3;
        world.update(Duration::from_millis(40));
        let checksum = world.checksum();
        world.load(&world.save().unwrap()).unwrap();
        assert_eq!(world.checksum(), checksum, "round {round}");
        world.clear();
        assert_eq!(world.relation::<Knows>().len() + world.relation::<Home>().len(), 0, "round {round}");
    }
    assert!((200..1800).contains(&loads), "{loads} loaded, so one of the outcomes is hardly tested");
}

#[test]
fn a_mutated_recording_never_panics() {
    let (original, mut rng) = (crate::replay::record(6).1.to_bytes(), Rng::new(6));
    let failures = (0..600).filter(|_| {
        let mut file = original.clone();
        mutate(&mut rng, &mut file, 28, &[0, 1, 2, 0x7F, 0xFF]);
        reseal(&mut file);
        !Recording::from_bytes(&file).is_ok_and(|recording| World::default().replay(&recording).is_ok())
    });
    assert!(failures.count() > 400);
}
