"""Plays the game's page in headless Chromium, and judges by what is on the screen. `.ci/browser` runs this."""

import functools
import http.server
import shutil
import sys
import threading
import unittest
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "common" / "web"))
import serve

WIDTH, HEIGHT, TILE = 960, 600, 40
TOWER, PAUSE_SIGN, RING, GRASS = [199, 199, 199], [255, 204, 0], [252, 249, 0], [22, 48, 31]
MEADOW_BUTTON = (WIDTH / 2, HEIGHT / 2 + 20)
# Grass to the left of the panel, and the row of grass in which the panel's edge is dragged.
FREE_TILE, FREE_ROW = (2, 10), 8
# WebGL is drawn by the processor, for which antialiasing is slow.
WEBGL_FLAGS = ["--enable-unsafe-swiftshader", "--webgl-antialiasing-mode=none"]
CHROMIUM_FLAGS = ["--disable-quic", "--disable-background-networking", *WEBGL_FLAGS]

# A WebGL canvas can be read only in the frame that drew it.
READ_PIXELS = """points => new Promise(resolve => requestAnimationFrame(() => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height), scale = canvas.width / innerWidth;
    const starts = points.map(([x, y]) => 4 * (Math.floor(y * scale) * canvas.width + Math.floor(x * scale)));
    resolve(starts.map(start => [...data.slice(start, start + 3)]));
}))"""


class QuietHandler(serve.Handler):
    def log_message(self, *_):
        pass


def setUpModule():
    global address, browser
    handler = functools.partial(QuietHandler, directory=serve.build("tower-defence", debug=True))
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/"
    playwright = sync_playwright().start()
    unittest.addModuleCleanup(playwright.stop)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
    unittest.addModuleCleanup(browser.close)
    expect.set_options(timeout=60_000)


def centre(tile):
    return [(coordinate + 0.5) * TILE for coordinate in tile]


def is_like(pixel, color):
    return all(abs(ours - theirs) <= 2 for ours, theirs in zip(pixel, color))


class Tab:
    """A fresh tab, and what a player does and sees in it."""

    def __init__(self, scale=1):
        size, permissions = {"width": WIDTH, "height": HEIGHT}, ["clipboard-read", "clipboard-write"]
        self.page = browser.new_page(viewport=size, device_scale_factor=scale, permissions=permissions)
        self.notice = self.page.locator("#notice")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.close()

    def load(self):
        self.page.goto(address)
        expect(self.notice).to_be_hidden()
        self.settle(1)

    def play(self):
        self.load()
        self.click(*MEADOW_BUTTON)

    def settle(self, frames=4):
        """Waits until the game has seen its input, run two steps and drawn the result."""
        self.page.evaluate("async left => { while (left--) await new Promise(requestAnimationFrame) }", frames)

    def press(self, *keys, frames=4):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle(frames)

    def open_panel(self):
        """Returns its edge, once it has faded in."""
        self.press("F1")
        return next(edge for _ in range(100) if (edge := self.panel_edge()))

    def click(self, x, y):
        self.page.mouse.click(x, y)
        self.settle()

    def drag(self, start, end):
        mouse = self.page.mouse
        for act in [lambda: mouse.move(*start), mouse.down, lambda: mouse.move(*end), mouse.up]:
            act()
            self.settle(2)

    def pixels(self, points):
        return self.page.evaluate(READ_PIXELS, [list(point) for point in points])

    def shows(self, color, points):
        return any(is_like(pixel, color) for pixel in self.pixels(points))

    def shows_field(self):
        return self.shows(GRASS, [centre(FREE_TILE)])

    def shows_pause(self):
        return self.shows(PAUSE_SIGN, [(16, HEIGHT - 50)])

    def shows_ring(self, tile):
        x, y = centre(tile)
        return self.shows(RING, [(x + distance, y) for distance in range(TILE // 2, TILE)])

    def towers(self):
        """Their tiles. An arrow has a tower's colour, and is too small to cover two of its corners."""
        tiles = [(x, y) for x in range(WIDTH // TILE) for y in range(HEIGHT // TILE)]
        corners = [self.pixels((x + shift, y + shift) for x, y in map(centre, tiles)) for shift in (-10, 10)]
        return [tile for tile, *pixels in zip(tiles, *corners) if all(is_like(it, TOWER) for it in pixels)]

    def panel_edge(self):
        """Where the panel begins, in the free row: it is grey, and the field is not."""
        row = self.pixels((x, centre((0, FREE_ROW))[1]) for x in range(WIDTH))
        return next((x for x in range(WIDTH - 4) if all(max(it) == min(it) < 100 for it in row[x : x + 4])), None)

    def set_clipboard(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")


class Loading(unittest.TestCase):
    def test_it_says_that_it_is_loading_until_the_game_runs(self):
        with Tab() as tab:
            held = []
            tab.page.route("**/game.wasm", lambda route: held.append(route))
            tab.page.goto(address)
            while not held:
                tab.settle()
            expect(tab.notice).to_be_visible()
            expect(tab.notice).to_contain_text("Loading")
            held[0].continue_()
            expect(tab.notice).to_be_hidden()

    def test_it_says_which_file_is_missing_or_bad(self):
        cases = [
            ("game.wasm", {"status": 404}, "game.wasm could not be fetched: 404"),
            ("game.wasm", {"body": "<html>"}, "game.wasm is not a module"),
            ("game.wasm", {"body": b"\0asm\1\0\0\0"}, "game.wasm was not built with the miniquad"),
            ("gl.js", {"status": 404}, "gl.js is missing"),
        ]
        for file, response, message in cases:
            with self.subTest(message), Tab() as tab:
                tab.page.route(f"**/{file}", lambda route: route.fulfill(**response))
                tab.page.goto(address)
                expect(tab.page.get_by_role("alert")).to_contain_text(message)

    def test_it_says_that_there_is_no_webgl(self):
        with Tab() as tab:
            tab.page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
            tab.page.goto(address)
            expect(tab.page.get_by_role("alert")).to_contain_text("no WebGL")

    def test_it_shows_the_message_of_a_panic(self):
        with Tab() as tab:
            tab.load()
            # The game has no known panic, so this asks miniquad for more memory than a Vec can have.
            tab.page.evaluate("setTimeout(() => wasm_exports.allocate_vec_u8(-1))")
            expect(tab.page.get_by_role("alert")).to_contain_text("capacity overflow")

    def test_the_games_clock_counts_microseconds(self):
        with Tab() as tab:
            tab.load()
            least_step = """Math.min(...Array.from({ length: 1000 }, () => {
                const start = importObject.env.now();
                for (;;) { const step = importObject.env.now() - start; if (step > 0) return step; }
            }))"""
            # Chromium's steps are 5 µs in an isolated page, and 100 µs in any other.
            self.assertLess(tab.page.evaluate(least_step), 50e-6)


class Playing(unittest.TestCase):
    def test_the_title_takes_a_click_and_a_pause_takes_only_t(self):
        with Tab() as tab:
            tab.load()
            tab.click(*centre(FREE_TILE))
            self.assertFalse(tab.shows_field())
            tab.click(*MEADOW_BUTTON)
            self.assertEqual((tab.shows_field(), tab.shows_pause(), tab.towers()), (True, False, []))

            tab.press("Space")
            self.assertTrue(tab.shows_pause())
            tab.click(*centre(FREE_TILE))
            tab.press("Space")
            self.assertEqual((tab.shows_pause(), tab.towers()), (False, []))

            tab.press("Space")
            tab.press("t")
            self.assertEqual((tab.shows_field(), tab.shows_pause()), (False, False))

    def test_dragging_the_panels_edge_buys_nothing(self):
        with Tab() as tab:
            tab.play()
            self.assertIsNone(tab.panel_edge())
            edge, y = tab.open_panel(), centre((0, FREE_ROW))[1]
            tab.drag((edge - 2, y), (edge - 62, y))
            self.assertLess(tab.panel_edge(), edge - 40)
            tab.press("F1")
            self.assertEqual((tab.panel_edge(), tab.towers()), (None, []))

            tab.click(edge - 2, y)
            self.assertEqual(tab.towers(), [((edge - 2) // TILE, FREE_ROW)])

    def test_a_click_selects_a_tower_and_buys_nothing_at_either_scale(self):
        edges = []
        for scale in (1, 2):
            with self.subTest(scale=scale), Tab(scale) as tab:
                tab.play()
                self.assertEqual(tab.page.evaluate("[canvas.width, canvas.height]"), [WIDTH * scale, HEIGHT * scale])
                tab.click(*centre(FREE_TILE))
                edges.append(tab.open_panel())
                self.assertFalse(tab.shows_ring(FREE_TILE))
                # This is within the tower's reach, and on the free tile beside it.
                tab.click((FREE_TILE[0] + 1) * TILE + 2, centre(FREE_TILE)[1])
                self.assertTrue(tab.shows_ring(FREE_TILE))
                tab.press("F1")
                self.assertEqual((tab.shows_ring(FREE_TILE), tab.towers()), (False, [FREE_TILE]))
        self.assertAlmostEqual(*edges, delta=1)

    def test_paste_copy_and_cut_work_and_typing_is_not_the_games(self):
        with Tab() as tab:
            tab.play()
            tab.press("Space")
            tab.open_panel()
            # Tab goes through the panel's widgets, until one takes text. In the game, T leaves for the title.
            for _ in range(40):
                tab.set_clipboard("é 12v")
                tab.press("Tab", frames=2)
                tab.press("Control+a", "Control+v", "t", "Control+a", "Control+c", frames=0)
                if tab.clipboard() == "é 12vt":
                    break
            self.assertEqual(tab.clipboard(), "é 12vt")
            tab.press("End", "y", "Meta+a", "Control+x")
            self.assertEqual(tab.clipboard(), "é 12vty")
            tab.press("z", "Control+a", "Control+c")
            self.assertEqual((tab.clipboard(), tab.shows_field()), ("z", True))


if __name__ == "__main__":
    unittest.main()
