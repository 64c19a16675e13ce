#!/usr/bin/env python3
"""Builds a windowed example for the browser, with SIMD, and serves its page to this machine."""

import argparse
import functools
import http.server
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
TARGET = "wasm32-unknown-unknown"
# The page supplies miniquad's imports, which newer linkers would otherwise report as undefined.
FLAGS = "-C target-feature=+simd128 -C link-arg=--allow-undefined"


def run(*command, **options):
    try:
        return subprocess.run(command, cwd=HERE, check=True, text=True, **options).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


def require_target():
    folder = run("rustc", "--print", "target-libdir", "--target", TARGET, stdout=subprocess.PIPE).strip()
    if not Path(folder).is_dir():
        sys.exit(f"error: this Rust has no {TARGET}; `rustup target add {TARGET}` installs it")


def build(example, debug=False):
    """Returns the folder of the page."""
    metadata = ["cargo", "metadata", "--format-version", "1", "--all-features", "--filter-platform", TARGET]
    metadata = json.loads(run(*metadata, stdout=subprocess.PIPE))
    packages = {package["name"]: package for package in metadata["packages"]}
    games = [name for name, it in packages.items() if "window" in it["features"] and name != "example-common"]
    if example not in games:
        sys.exit(f"error: `{example}` is no example with a window; those are {', '.join(games)}")
    require_target()
    flags = {"RUSTFLAGS": f"{os.environ.get('RUSTFLAGS', '')} {FLAGS}"}
    profile, folder = ("dev", "debug") if debug else ("release", "release")
    command = ["cargo", "build", "--profile", profile, "--target", TARGET, "-p", example, "--features", "window"]
    run(*command, env=os.environ | flags)

    target = Path(metadata["target_directory"])
    page = target / "web" / example
    page.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(target / TARGET / folder / f"{example}.wasm", page / "game.wasm")
    shutil.copyfile(HERE / "index.html", page / "index.html")
    # The loader must be of the version that the game was linked with.
    shutil.copyfile(Path(packages["miniquad"]["manifest_path"]).parent / "js" / "gl.js", page / "gl.js")
    return page


class Handler(http.server.SimpleHTTPRequestHandler):
    def end_headers(self):
        # Only a page that is isolated from other origins gets a clock fine enough to time a system.
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        # Every example's module has the same address.
        self.send_header("Cache-Control", "no-store")
        super().end_headers()


def serve(page, port):
    handler = functools.partial(Handler, directory=page)
    try:
        server = http.server.ThreadingHTTPServer(("127.0.0.1", port), handler)
    except (OSError, OverflowError) as error:
        sys.exit(f"error: cannot listen on port {port}: {error}; choose another with --port")
    print(f"Open http://127.0.0.1:{server.server_port}/ and stop with Ctrl-C.", flush=True)
    try:
        server.serve_forever()
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("example", help="such as boids or tower-defence")
    parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes any that is free")
    parser.add_argument("--build-only", action="store_true", help="only write the page's folder")
    parser.add_argument("--debug", action="store_true", help="build quickly, without optimising")
    arguments = parser.parse_args()
    page = build(arguments.example, arguments.debug)
    print(f"The page is in {page}.")
    if not arguments.build_only:
        serve(page, arguments.port)
