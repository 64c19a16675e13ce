#!/usr/bin/env python3
"""Build times in CPU seconds, downloads excluded: a new game against a hello-world on each peer, and a large game."""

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


def build(folder, command="build"):
    run("cargo", "fetch", "-q", cwd=folder)
    return run("cargo", command, "-q", "--offline", cwd=folder)


def build_without(folder, stale):
    shutil.rmtree(folder / stale, ignore_errors=True)
    (folder / "src/main.rs").touch()
    return build(folder)


def build_after_edit(game, crate=".", command="build"):
    systems = game / crate / "src/systems.rs"
    systems.write_text(systems.read_text().replace("1.5", "2.5", 1))
    return build(game, command)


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


def large_game(scale):
    """20 components, 5 archetypes and 15 systems for each step of the scale.

    Returns the schema of the data, the table and the function of each system, and a main.rs.
    """
    components, data, systems = 20 * scale, "[components]\n", []
    data += "".join(f'C{c} = {{ fields = {{ x = "f32", y = "f32" }} }}\n' for c in range(components))
    data += "[archetypes]\n"
    for a in range(5 * scale):
        names = [f"C{(4 * a + k) % components}" for k in range(8)]
        data += f"A{a} = {{ components = {names} }}\n"
    for s in range(15 * scale):
        read, write = (s * 4 // 3) % components, (s * 4 // 3 + 1) % components
        table = f'[[systems]]\nname = "s{s}"\nread = ["C{read}"]\nwrite = ["C{write}"]\n'
        signature = f"s{s}<W: Host>(e: s{s}::Row<W>, _: &mut s{s}::Context<W>)"
        systems.append((table, f"#[inline(always)]\npub fn {signature} {{ e.c{write}.x += e.c{read}.y * 1.5; }}\n"))
    spawns = "".join(f"world.spawn(ecs::A{a}::default());" for a in range(5 * scale))
    main = 'mod ecs { ecsgen_runtime::include_schema!("ecs"); }\nmod systems;\n'
    return data, systems, main + f"fn main() {{ let mut world = ecs::World::default(); {spawns} world.tick(); }}\n"


def write_crate(folder, schema, systems):
    (folder / "ecs.toml").write_text(schema + "".join(table for table, _ in systems))
    functions = "".join(function for _, function in systems)
    if 'kind = "module"' not in schema:
        functions = functions.replace("<W: Host>", "").replace("<W>", "")
    (folder / "src/systems.rs").write_text(functions and "use crate::ecs::*;\n" + functions)


def write_large_game(game, scale):
    data, systems, main = large_game(scale)
    write_crate(game, data, systems)
    (game / "src/main.rs").write_text(main)


def split_large_game(ecsgen, game, scale):
    """The data goes in one module, and the systems in three that use it."""
    data, systems, _ = large_game(scale)
    parts, share = ["one", "two", "three"], len(systems) // 3

    def use(folder, modules, prefix):
        manifest = folder / "Cargo.toml"
        paths = "".join(f'\n{name}.path = "{prefix}{name}"' for name in modules)
        manifest.write_text(manifest.read_text().replace("[dependencies]", "[dependencies]" + paths))
        return f"[world]\nmodules = {modules}\n"

    for name in ["shared"] + parts:
        run(ecsgen, "new", name, "--module", "--path", CHECKOUT, cwd=game)
        (game / name / "build.rs").write_text((game / "build.rs").read_text())
    write_crate(game / "shared", '[world]\nkind = "module"\n' + data, [])
    for position, name in enumerate(parts):
        world = use(game / name, ["shared"], "../") + 'kind = "module"\n'
        write_crate(game / name, world, systems[position * share : (position + 1) * share])
    write_crate(game, use(game, parts, ""), [])


def measure_large_game(game, scale):
    write_large_game(game, scale)
    build(game)
    size, rounds = f"{20 * scale} components, {5 * scale} archetypes, {15 * scale} systems", range(ROUNDS)
    report(f"{size}: compile", min(build_without(game, "target/debug/incremental") for _ in rounds))
    script = max(game.glob("target/debug/build/game-*/build-script-build"), key=os.path.getmtime)
    outs = [game / f"out{scale}-{round}" for round in rounds]
    report("  generate", min(run("env", f"OUT_DIR={out}", script, cwd=game) for out in outs))
    print(f"  {sum(len(file.read_text().splitlines()) for file in outs[0].rglob('*.rs'))} lines generated")
    measure_edit(game, ".")


def measure_edit(game, crate):
    for command in ["build", "check"]:
        build(game, command)
        rounds = [build_after_edit(game, crate, command) for _ in range(ROUNDS)]
        report(f"  {command} after editing one system", min(rounds))


def measure_split_game(ecsgen, game):
    split_large_game(ecsgen, game, 10)
    build(game)

    def build_all():
        (game / "shared/src/lib.rs").touch()
        return build_without(game, "target/debug/incremental")

    report("The same in five crates: compile", min(build_all() for _ in range(ROUNDS)))
    measure_edit(game, "two")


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
        measure_split_game(ecsgen, game)


if __name__ == "__main__":
    main()
