#!/usr/bin/env python3
"""Build times in CPU seconds, downloads excluded: a new game against a hello-world on each peer, and a large schema."""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
# Each figure is the least of this many.
ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 3

PEERS = {
    "hecs": (
        'hecs = "0.11"',
        """struct P(f32); struct V(f32);
        fn main() { let mut w = hecs::World::new(); w.spawn((P(0.0), V(1.0)));
        for (p, v) in w.query_mut::<(&mut P, &V)>() { p.0 += v.0; println!("{}", p.0); } }""",
    ),
    "bevy_ecs": (
        'bevy_ecs = "0.20"',
        """use bevy_ecs::prelude::*;
        #[derive(Component)] struct P(f32); #[derive(Component)] struct V(f32);
        fn step(mut q: Query<(&mut P, &V)>) { for (mut p, v) in &mut q { p.0 += v.0; println!("{}", p.0); } }
        fn main() { let mut w = World::new(); w.spawn((P(0.0), V(1.0)));
        Schedule::default().add_systems(step).run(&mut w); }""",
    ),
}


def run(*command, cwd):
    """Returns the CPU and wall seconds that the command took."""
    environment = {key: value for key, value in os.environ.items() if key != "CARGO_TARGET_DIR"}
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    subprocess.run(command, cwd=cwd, env=environment, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, time.monotonic() - start


def report(what, seconds):
    print(f"{what:<58}{seconds[0]:6.1f} s CPU{seconds[1]:7.1f} s wall", flush=True)


def build(folder):
    run("cargo", "fetch", "-q", cwd=folder)
    return run("cargo", "build", "-q", "--offline", cwd=folder)


def build_without(folder, stale):
    shutil.rmtree(folder / stale, ignore_errors=True)
    (folder / "src/main.rs").touch()
    return build(folder)


def build_after_edit(game):
    systems = game / "src/systems.rs"
    systems.write_text(systems.read_text().replace("1.5", "2.5", 1))
    return build(game)


def write_peer(folder, dependency, source):
    (folder / "src").mkdir(parents=True)
    manifest = f'[package]\nname = "hello"\nversion = "0.0.0"\nedition = "2024"\n[dependencies]\n{dependency}\n'
    (folder / "Cargo.toml").write_text(manifest)
    (folder / "src/main.rs").write_text(source)


def commit_output(ecsgen, game):
    """Turns a new game into one with no build script."""
    (game / "build.rs").unlink()
    manifest = (game / "Cargo.toml").read_text().splitlines()
    (game / "Cargo.toml").write_text("\n".join(line for line in manifest if not line.startswith("ecsgen =")))
    run(ecsgen, "generate", "ecs.toml", "--out", "src/ecs", cwd=game)
    for source in (game / "src").glob("*.rs"):
        before, found, after = source.read_text().partition("mod ecs {")
        if found:
            source.write_text(before + "mod ecs;" + after.partition("}")[2])


def write_large_game(game, scale):
    """20 components, 5 archetypes and 15 systems for each step of the scale."""
    components, schema, systems = 20 * scale, "[components]\n", "use crate::ecs::*;\n"
    schema += "".join(f'C{c} = {{ fields = {{ x = "f32", y = "f32" }} }}\n' for c in range(components))
    schema += "[archetypes]\n"
    for a in range(5 * scale):
        names = [f"C{(4 * a + k) % components}" for k in range(8)]
        schema += f"A{a} = {{ components = {names} }}\n"
    for s in range(15 * scale):
        read, write = (s * 4 // 3) % components, (s * 4 // 3 + 1) % components
        schema += f'[[systems]]\nname = "s{s}"\nread = ["C{read}"]\nwrite = ["C{write}"]\n'
        body = f"e.c{write}.x += e.c{read}.y * 1.5;"
        systems += f"#[inline(always)]\npub fn s{s}(e: s{s}::Row, _: &mut s{s}::Context) {{ {body} }}\n"
    spawns = "".join(f"world.spawn(ecs::A{a}::default());" for a in range(5 * scale))
    shutil.rmtree(game / "src")
    (game / "src").mkdir()
    (game / "ecs.toml").write_text(schema)
    (game / "src/systems.rs").write_text(systems)
    (game / "src/main.rs").write_text(
        'mod ecs { ecsgen_runtime::include_schema!("ecs"); }\nmod systems;\n'
        f"fn main() {{ let mut world = ecs::World::default(); {spawns} world.tick(); }}\n"
    )


def measure_large_game(game, scale):
    write_large_game(game, scale)
    build(game)
    size, rounds = f"{20 * scale} components, {5 * scale} archetypes, {15 * scale} systems", range(ROUNDS)
    report(f"{size}: compile", min(build_without(game, "target/debug/incremental") for _ in rounds))
    script = max(game.glob("target/debug/build/game-*/build-script-build"), key=os.path.getmtime)
    outs = [game / f"out{scale}-{round}" for round in rounds]
    report("  generate", min(run("env", f"OUT_DIR={out}", script, cwd=game) for out in outs))
    print(f"  {sum(len(file.read_text().splitlines()) for file in outs[0].rglob('*.rs'))} lines generated")
    report("  rebuild after editing one system", min(build_after_edit(game) for _ in rounds))


def main():
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        for name, (dependency, source) in PEERS.items():
            write_peer(work / name, dependency, source)
        run("cargo", "build", "-q", "-p", "ecsgen", cwd=CHECKOUT)
        ecsgen, game = CHECKOUT / "target/debug/ecsgen", work / "game"
        run(ecsgen, "new", "game", "--path", CHECKOUT, cwd=work)
        shutil.copytree(game, work / "committed")
        commit_output(ecsgen, work / "committed")

        folders = {f"{name} hello-world": work / name for name in PEERS}
        folders |= {"new game, with build.rs": game, "new game, with committed output": work / "committed"}
        rounds = [[build_without(folder, "target") for folder in folders.values()] for _ in range(ROUNDS)]
        for what, seconds in zip(folders, zip(*rounds)):
            report(what, min(seconds))
        for scale in (1, 10):
            measure_large_game(game, scale)


if __name__ == "__main__":
    main()
