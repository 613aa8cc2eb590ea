"""usage: page.py PAGE_FOLDER SCREENSHOT_FOLDER

Works the live page in headless Chromium with real pointer events. What it should pick is worked out here by
trigonometry, and what it draws is read from screenshots.
"""

import io
import itertools
import math
import os
import shutil
import sys
import unittest
from pathlib import Path

from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By

PAGE, SCREENSHOTS = (Path(argument).resolve() for argument in sys.argv[1:3])

# The page's first view, and a point on the top of its crate and on its floor.
MARGIN = (32, 24)
YAW, PITCH, DISTANCE, TARGET = 0.35, 0.45, 10, (0, 0.6, 0)
BACK = (math.sin(YAW) * math.cos(PITCH), math.sin(PITCH), math.cos(YAW) * math.cos(PITCH))
RIGHT = (math.cos(YAW), 0, -math.sin(YAW))
UP = (-math.sin(YAW) * math.sin(PITCH), math.cos(PITCH), -math.cos(YAW) * math.sin(PITCH))
ON_CRATE, ON_FLOOR = (-1.52, 1.2, 0.98), (0.1, 0, 1.95)
HIGHLIGHT = (255, 194, 51)


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def along(start, *steps):
    return [at + sum(length * way[axis] for length, way in steps) for axis, at in enumerate(start)]


def in_crate(world):
    x, y, z = world[0] + 1.4, world[1] - 0.6, world[2] - 0.9
    return [(x * math.cos(0.4) - z * math.sin(0.4)) / 0.8, y / 0.6, (x * math.sin(0.4) + z * math.cos(0.4)) / 0.6]


class Page:
    """The tests, for a subclass that says what the device is."""

    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        flags = "headless use-angle=swiftshader enable-unsafe-swiftshader no-first-run disable-quic disable-sync"
        for flag in f"{flags} disable-background-networking disable-component-update".split():
            options.add_argument(f"--{flag}")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")  # Chromium will not start as root otherwise
        metrics = {"width": cls.size[0], "height": cls.size[1], "pixelRatio": cls.scale, "touch": cls.pointer == "touch"}
        options.add_experimental_option("mobileEmulation", {"deviceMetrics": {**metrics, "mobile": metrics["touch"]}})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)
        cls.browser.implicitly_wait(30)

    def setUp(self):
        self.open()

    def tearDown(self):
        self.assertEqual([], [line for line in self.browser.get_log("browser") if line["level"] == "SEVERE"])

    def open(self, address=""):
        self.browser.get("about:blank")
        self.browser.get(f"{(PAGE / 'index.html').as_uri()}#{address}")
        self.browser.find_element(By.CSS_SELECTOR, "#verdict:not(:empty)")
        self.settle()

    def settle(self):
        self.browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def text(self, name):
        return self.browser.find_element(By.ID, name).get_attribute("textContent")

    def numbers(self, name):
        return [float(number) for number in self.text(name).split(",")]

    def rect(self):
        return self.browser.execute_script("return document.getElementById('main').getBoundingClientRect().toJSON()")

    def choose(self, **values):
        for name, value in values.items():
            control = self.browser.find_element(By.CSS_SELECTOR, f"[name={name}][value='{value}']")
            self.browser.execute_script("arguments[0].scrollIntoView({block: 'end'})", control)
            control.click()
        self.settle()

    def trace(self, points, is_pressed):
        """Moves through whole page coordinates near `points`, and returns the last as the page should see it."""
        rect = self.rect()
        actions = ActionBuilder(self.browser, mouse=PointerInput(self.pointer, self.pointer), duration=0)
        for nth, point in enumerate(points):
            x, y = round(rect["x"] + point[0]), round(rect["y"] + point[1])
            actions.pointer_action.move_to_location(x, y)
            if is_pressed and nth == 0:
                actions.pointer_action.pointer_down()
        if is_pressed:
            actions.pointer_action.pointer_up()
        actions.perform()
        self.settle()
        return x - rect["x"], y - rect["y"]

    def lens(self):
        """Returns the middle of the viewport and its size in CSS pixels, and those in a world unit at the target."""
        rect = self.rect()
        size = rect["width"] - MARGIN[0], rect["height"] - MARGIN[1]
        return (MARGIN[0] + size[0] / 2, size[1] / 2), size, min(size[1] / 5.2, size[0] / 7.2)

    def window_of(self, world, is_perspective=True):
        middle, _, per_unit = self.lens()
        offset = along(world, (-1, TARGET))
        per_unit *= DISTANCE / (DISTANCE - dot(offset, BACK)) if is_perspective else 1
        return middle[0] + per_unit * dot(offset, RIGHT), middle[1] - per_unit * dot(offset, UP)

    def world_of(self, cursor, height, is_perspective=True):
        """Returns the point at this height that shows at the cursor."""
        middle, _, per_unit = self.lens()
        seen = along(TARGET, ((cursor[0] - middle[0]) / per_unit, RIGHT), ((middle[1] - cursor[1]) / per_unit, UP))
        way = along(along(TARGET, (DISTANCE, BACK)), (-1, seen)) if is_perspective else BACK
        return along(seen, ((height - seen[1]) / way[1], way))

    def point_at(self, world, is_perspective=True):
        return self.trace([self.window_of(world, is_perspective)], self.pointer == "touch")

    def screenshot(self, name=None):
        image = Image.open(io.BytesIO(self.browser.get_screenshot_as_png())).convert("RGB")
        if name:
            SCREENSHOTS.mkdir(parents=True, exist_ok=True)
            image.save(SCREENSHOTS / f"{type(self).__name__.lower()}-{name}.png")
        return image

    def is_highlighted_at(self, cursor):
        rect, image = self.rect(), self.screenshot()
        x, y = (rect["x"] + cursor[0]) * self.scale, (rect["y"] + cursor[1]) * self.scale
        near = [image.getpixel((x + dx, y + dy)) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
        return any(math.dist(color, HIGHLIGHT) < 4 for color in near)

    def assertNear(self, found, expected, tolerance):
        self.assertLessEqual(math.dist(found, expected), tolerance, f"{found} is not {expected}")

    def test_each_space_under_each_api_and_projection(self):
        cases = itertools.product(["opengl", "vulkan", "direct3d"], ["perspective", "orthographic"])
        scales, depths = itertools.cycle(["device", "1.5", "2", "1"]), itertools.cycle(["standard", "reversed", "reversed", "standard"])
        for (api, projection), scale, depth in zip(cases, scales, depths):
            with self.subTest(api=api, projection=projection, scale=scale, depth=depth):
                self.choose(api=api, projection=projection, scale=scale, depth=depth)
                is_perspective = projection == "perspective"
                cursor = self.point_at(ON_CRATE, is_perspective)
                (middle, size, _), height = self.lens(), self.rect()["height"]
                ratio = self.scale if scale == "device" else float(scale)
                ndc_y = 2 * (middle[1] - cursor[1]) / size[1]
                world = self.world_of(cursor, ON_CRATE[1], is_perspective)
                self.assertNear(self.numbers("window"), cursor, 0.1)
                row = height - cursor[1] if api == "opengl" else cursor[1]
                self.assertNear(self.numbers("framebuffer"), (ratio * cursor[0], ratio * row), 0.6)
                self.assertNear(self.numbers("ndc"), (2 * (cursor[0] - middle[0]) / size[0], -ndc_y if api == "vulkan" else ndc_y), 0.003)
                self.assertNear(self.numbers("world"), world, 0.02)
                self.assertNear(self.numbers("local"), in_crate(world), 0.03)
                self.assertIn("crate", self.text("local_note"))
                self.assertTrue(self.is_highlighted_at(cursor))
                self.assertEqual("correct", self.text("verdict"))

    def test_the_first_cursor_shows_a_flip_and_the_labels_fit(self):
        for projection in ("orthographic", "perspective"):
            self.choose(projection=projection)
            self.assertIn("pillar", self.text("local_note"))
            self.assertGreater(self.numbers("ndc")[1], 0.3)
        top_of = "return document.getElementById(arguments[0]).getBoundingClientRect().top"
        for label in ("eye_label", "near_label", "far_label"):
            self.assertGreater(self.browser.execute_script(top_of, label), self.browser.execute_script(top_of, "overview"))
        self.choose(mistakes="vector_policy")
        self.assertEqual("Nothing is picked.", self.text("lost"))

    def test_floor_sky_and_margin(self):
        cursor = self.point_at(ON_FLOOR)
        self.assertNear(self.numbers("world"), self.world_of(cursor, 0), 0.02)
        self.assertIn("floor", self.text("local_note"))
        self.screenshot("floor")
        self.trace([(50, 5)], True)
        self.assertIn("hits nothing", self.text("world_note"))
        self.trace([(10, 50)], True)
        self.assertIn("outside the viewport", self.text("world_note"))
        self.assertEqual(self.size[0], self.browser.execute_script("return document.documentElement.scrollWidth + (innerWidth - document.documentElement.clientWidth)"))

    def test_each_mistake_is_named(self):
        self.choose(scale="2")
        boxes = self.browser.find_elements(By.NAME, "mistakes")
        self.assertEqual(9, len(boxes))
        for mistake in [box.get_attribute("value") for box in boxes]:
            with self.subTest(mistake):
                self.choose(mistakes=mistake)
                cursor = self.point_at(ON_CRATE)
                self.assertIn(f"// {mistake}\n", self.text("suggestions"))
                if mistake not in ("half_pixel", "clip_depth"):
                    self.assertFalse(self.is_highlighted_at(cursor))
                self.choose(mistakes=mistake)
        self.assertEqual("correct", self.text("verdict"))

    def test_wrong_reversed_z_picks_the_furthest_in_an_orthographic_view(self):
        self.choose(projection="orthographic", mistakes="reversed_z")
        cursor = self.point_at(ON_CRATE, False)
        self.assertNear(self.numbers("world"), self.world_of(cursor, 0, False), 0.02)
        self.assertIn("runs backwards", self.text("explanation"))

    def test_a_link_keeps_a_mistake_which_mirrors_the_pick(self):
        self.choose(api="vulkan", mistakes="y_flipped")
        self.open(self.browser.current_url.partition("#")[2])
        x, y = self.window_of(ON_FLOOR)
        mirror = 2 * self.lens()[0][1]
        cursor = self.trace([(x, mirror - y)], True)
        self.assertNear(self.numbers("world"), self.world_of((cursor[0], mirror - cursor[1]), 0), 0.02)
        self.assertEqual("explained", self.text("verdict"))
        self.browser.execute_script("document.getElementById('diagnosis').scrollIntoView({block: 'end'})")
        self.screenshot("mistake")

    def test_lasso(self):
        self.choose(tool="lasso")

        def circle_round(world, radius):
            x, y = self.window_of(world)
            radius *= self.lens()[2]
            self.trace([(x + radius * math.cos(i * math.pi / 6), y + radius * math.sin(i * math.pi / 6)) for i in range(12)], True)
            return int(self.text("visible_only")), int(self.text("through"))

        # Nothing is behind the floor, and the crate hides its own back.
        visible, through = circle_round(ON_FLOOR, 0.2)
        self.assertTrue(0 < visible == through)
        visible, through = circle_round((-1.4, 0.7, 0.9), 0.8)
        self.assertTrue(10 < visible < through / 1.5)
        before = self.screenshot("visible-only")
        self.choose(visibility="through")
        self.assertNotEqual(before.tobytes(), self.screenshot("through").tobytes())

    def test_orbit_moves_the_camera_and_the_pick_follows(self):
        self.choose(tool="orbit")
        x, y = self.window_of(ON_FLOOR)
        cursor = self.trace([(x + 60, y), (x + 30, y), (x, y)], True)
        self.assertGreater(math.dist(self.numbers("world"), self.world_of(cursor, 0)), 0.5)
        self.assertTrue(self.is_highlighted_at(cursor))


class Wide(Page, unittest.TestCase):
    size, scale, pointer = (1366, 900), 1, "mouse"


class Narrow(Page, unittest.TestCase):
    size, scale, pointer = (390, 844), 2, "touch"


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
