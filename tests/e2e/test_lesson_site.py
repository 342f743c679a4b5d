"""`rankscape learn --html`, judged by its files and in a real browser."""
import base64
import os
import re
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

from acoustics import RATE_HZ, level_db
from recordings import need
from test_render import hot
from test_video import probe, sound_of

CULPRIT = 4
MARKUP = "<img src=x onerror=alert(1)> & </script>"
PROGRAM = f"/* {MARKUP} */\nint main(void)\n{{\n\treturn slow();\n}}\n"
HEAD = f"""version = 1
title = Slow {MARKUP}
summary = One is late {MARKUP}
trace = slow.rks
flaw = load-imbalance, late-sender
"""
PLAYS = f"[stop]\ntitle = {MARKUP}\ncaption = {MARKUP}\nplay = yes\nseconds = 0.5\n"
LESSON = f"""{HEAD}fixed = even.rks
source = slow.c
solution = even.c
task = Mend it.
sketch = ==..
{PLAYS}
[question]
caption = Who?
answer = culprit
hint = First hint {MARKUP}
hint = Second hint
explanation = Because {MARKUP}
[question]
caption = What?
answer = flaw
by-ear = yes
seconds = 1
[fix]
"""
DELAY = "version = 1\ntitle = Delay\ntrace = delay.rks\nflaw = outlier\n[question]\ncaption = When?\nanswer = moment\n"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, *names):
        return [attributes[name] for _, attributes in self.elements for name in names if name in attributes]


@pytest.fixture(scope="module")
def course(rankscape, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    for name, fault in ("slow", ["--slow", f"{CULPRIT}:100"]), ("even", []), ("delay", ["--delay", "2:12:20ms"]):
        rankscape("synth", "halo2d", "--ranks", 6, "--iterations", 20, *fault, "-o", folder / f"{name}.rks")
    files = {"slow.ini": LESSON, "delay.ini": DELAY, "slow.c": PROGRAM, "even.c": PROGRAM.replace("slow", "even")}
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def site(rankscape, course):
    need("ffmpeg")
    folder = course / "site"
    folder.mkdir()
    (folder / "notes.txt").write_text("mine")
    done = rankscape("learn", course / "slow.ini", course / "delay.ini", "--html", folder)
    assert "lesson 2 of 2: Delay" in done.stderr and f"{folder}/index.html" in done.stdout
    return folder


@pytest.fixture
def browser(tmp_path):
    need("chromium", "chromedriver")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    # Chromium's sandbox refuses root, as in a container.
    for word in ["headless=new", "disable-gpu", "disable-dev-shm-usage", "disable-background-networking", "mute-audio",
                 "window-size=1300,1100", f"user-data-dir={tmp_path}", *["no-sandbox"] * (os.getuid() == 0)]:
        options.add_argument(f"--{word}")
    driver = webdriver.Chrome(options=options, service=webdriver.chrome.service.Service(shutil.which("chromedriver")))
    yield driver
    driver.quit()


def test_the_pages_need_nothing_but_their_folder_and_keep_texts_as_text(site, course):
    pages = sorted(site.rglob("*.html"))
    named = set()
    for path in pages:
        page = Page(path)
        links = [link for link in page.values("src", "srcset", "poster", "href") if not link.startswith(("#", "data:"))]
        named |= {(path.parent / link).resolve() for link in links}
        assert not page.values("onerror") and str(course) not in path.read_text()
    assert len(pages) == 3
    assert named == {path for path in site.rglob("*") if path.is_file()} - {site / "notes.txt"}
    assert (site / "notes.txt").read_text() == "mine"
    assert f"One is late {MARKUP}" in Page(site / "index.html").text
    page = Page(site / "slow/index.html")
    for text in f"First hint {MARKUP}", f"Because {MARKUP}", f"/* {MARKUP} */", f"The answer: rank {CULPRIT}":
        assert text in page.text
    assert "Simulated: no program ran." in page.text
    assert not page.values("open")
    downloads = [attributes["href"] for _, attributes in page.elements if attributes.get("download") == "slow.c"]
    assert [base64.b64decode(link.split(",")[1]).decode() for link in downloads] == [PROGRAM]


def test_the_video_sounds_and_both_runs_play_at_one_speed(site):
    assert set(probe(site / "slow/1-dark.mp4")) == {"video", "audio"}
    assert level_db(sound_of(site / "slow/1-dark.mp4")) > -50
    before, after = (len(sound_of(next(site.glob(f"slow/4-{run}.*")))) / RATE_HZ for run in ("before", "after"))
    gain = float(re.search(r"it is ([\d.]+) times as fast", Page(site / "slow/index.html").text)[1])
    assert gain > 1.5 and before / after == pytest.approx(gain, rel=0.04)


def test_a_student_answers_in_the_browser(rankscape, course, site, browser):
    from selenium.webdriver import ActionChains, Keys
    from selenium.webdriver.support.wait import WebDriverWait

    def shown(selector):
        return WebDriverWait(browser, 30, 0.02).until(
            lambda _: [each for each in browser.find_elements("css selector", selector) if each.is_displayed()])[0]

    def click_in(picture, across, down):
        size = picture.size
        ActionChains(browser, duration=0).move_to_element_with_offset(
            picture, int((across - 0.5) * size["width"]), int((down - 0.5) * size["height"])).click().perform()

    browser.get((site / "index.html").as_uri())
    shown(".lessons a").click()
    shown(".play").click()
    WebDriverWait(browser, 30, 0.02).until(lambda _: shown("video").get_property("currentTime") > 0)
    shown(".next").click()

    # The rank at fault is found in the picture's pixels: its row is the one gap among those that wait.
    picture = shown("#step-2 img")
    pixels = np.asarray(Image.open(site / "slow/2-scene-wide-dark.png").convert("RGB")).astype(int)
    waiting = np.flatnonzero(hot(pixels[:, 200:1000]).mean(axis=1) > 0.1)
    gap = np.diff(waiting).argmax()
    assert "Show the answer" not in shown("#step-2").text
    click_in(picture, 0.5, (waiting[0] + 10) / len(pixels))
    assert shown(".miss").text == f"Not rank 0\nFirst hint {MARKUP}"
    shown("button[data-value='1']").send_keys(Keys.ENTER)
    assert shown(".miss").text == "Not rank 1\nSecond hint"
    click_in(picture, 0.5, waiting[gap:gap + 2].mean() / len(pixels))
    assert shown(".answer .card").text == f"Right: rank {CULPRIT}\nBecause {MARKUP}"

    shown(".next").click()
    shown(".choices button").click()
    assert not browser.find_element("css selector", ".peek").get_property("open")
    shown("#step-3 .answer summary").click()
    assert shown("#step-3 .answer .card").text == "The answer: The same rank is always late"
    assert browser.find_element("css selector", ".peek").get_property("open")

    browser.get((site / "delay/index.html").as_uri())
    click_in(shown("img"), 0.15, 0.5)
    assert shown(".miss").text.startswith("Not at ")
    pixels = np.asarray(Image.open(site / "delay/1-scene-wide-dark.png").convert("RGB")).astype(int)
    click_in(shown("img"), np.median(np.nonzero(hot(pixels))[1]) / pixels.shape[1], 0.5)
    milliseconds = float(re.fullmatch(r"Right: ([\d.]+) ms", shown(".answer .card").text)[1])
    finding = rankscape.json("report", course / "delay.rks")["findings"][0]
    assert finding["from_s"] < milliseconds / 1000 < finding["to_s"]


def test_without_ffmpeg_a_step_gets_a_picture_and_a_sound_and_a_name_stays_inside(rankscape, course, tmp_path):
    (course / "...ini").write_text(HEAD + PLAYS)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/timeout").symlink_to(shutil.which("timeout"))
    done = rankscape("learn", course / "...ini", "--html", tmp_path / "site", environment={"PATH": f"{tmp_path}/bin"})
    assert done.stderr.count("no video") == 1
    assert sorted(os.listdir(tmp_path)) == ["bin", "site"]
    tags = [tag for tag, _ in Page(tmp_path / "site/lesson/index.html").elements]
    assert "img" in tags and "audio" in tags and "video" not in tags


def test_a_mistake_in_any_lesson_is_found_before_anything_is_written(rankscape, course, tmp_path):
    (course / "healthy.ini").write_text(HEAD.replace("slow.rks", "even.rks") + PLAYS)
    said = rankscape.fails("learn", course / "slow.ini", course / "healthy.ini", "--html", tmp_path / "site")
    assert "healthy.ini" in said and "no such flaw" in said
    assert "--size" in rankscape.fails("learn", course / "slow.ini", "--html", tmp_path / "site", "--size", "800x600",
                                       status=2)
    assert not os.listdir(tmp_path)
    assert "slow.c" in rankscape.fails("learn", course / "slow.ini", "--html", course / "slow.c")
