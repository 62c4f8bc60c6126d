"""Make the docs' pictures of the report and the Review page: invented posts, tagged by the default model."""

import argparse
import io
import random
import re
import shutil
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from math import exp
from pathlib import Path

import orjson
from PIL import Image
from playwright.sync_api import expect, sync_playwright

DAYS = 56
NAMEDROP = [sys.executable, "-m", "namedrop"]

# Title, year, posts on an ordinary day, the day of its peak, spellings, and who is named with it.
FILMS = [
    ("Dune: Part Two", 2024, 5, 50, "Dune: Part Two|Dune 2|Dune 2|dune part two|#DunePartTwo", "Zendaya"),
    ("Oppenheimer", 2023, 8, 9, "Oppenheimer|Oppenheimer|oppenheimer|Openheimer", "Cillian Murphy"),
    ("Poor Things", 2023, 5, 30, "Poor Things|poor things|#PoorThings", "Emma Stone"),
    ("Barbie", 2023, 7, None, "Barbie|barbie|#Barbie", "Margot Robbie"),
    ("Past Lives", 2023, 4, None, "Past Lives|past lives", "Greta Lee"),
    ("Perfect Days", 2023, 1, 54, "Perfect Days|#PerfectDays", "Wim Wenders"),
    ("Frozen", 2013, 3, None, "Frozen|frozen", "Kristen Bell"),
    ("The Holdovers", 2023, 2, 18, "The Holdovers|Holdovers", "Paul Giamatti"),
    ("Heat", 1995, 2, None, "Heat", "Al Pacino"),
]
ABOUT_FILMS = [
    "just watched {film} and I need to lie down",
    "🍿🍿 finally seeing {film} tonight in {city}",
    "{star} is so good in {film}",
    "saw {film} again last night, even better the second time",
    "who wants to see {film} with me on Friday?",
    "the soundtrack of {film} has been on repeat all week 🎧",
    "anoche vimos {film} en {city} y me encantó",
    "double feature: {film} and then {other}",
]
OTHERS = [
    "frozen pizza again because the fridge is empty",
    "the heat in this office is unreal",
    "coffee first, opinions later",
    "my train is late again",
    "landed in {city} and it is raining",
    "cannot believe it is still not the weekend",
]
CITIES = ["Madrid", "London", "Toronto", "Berlin", "Chicago", "Lagos", "Seoul"]


def invented_posts():
    chance = random.Random(4)
    for day in range(DAYS):
        date = datetime(2024, 1, 15) + timedelta(day)
        busy = chance.uniform(0.85, 1.15) * (1.3 if date.weekday() > 4 else 1)
        texts = [chance.choice(OTHERS).format(city=chance.choice(CITIES)) for _ in range(round(70 * busy))]
        for _, _, usual, peak, spellings, star in FILMS:
            surge = 0 if peak is None else exp((day - peak) / 2 if day < peak else (peak - day) / 7)
            for _ in range(round(usual * busy * chance.uniform(0.7, 1.3) * (1 + (3 if usual > 7 else 11) * surge))):
                film, other = chance.choice(spellings.split("|")), chance.choice(FILMS[:4])[0]
                text = chance.choice(ABOUT_FILMS)
                texts.append(text.format(film=film, other=other, star=star, city=chance.choice(CITIES)))
        for text in texts:
            when = date + timedelta(minutes=chance.randrange(1440))
            author = f"user{chance.randrange(5000)}"
            yield {"text": text, "date": when.isoformat(), "author": author, "repost": chance.random() < 0.12}


def save_picture(page, path):
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(path, optimize=True)


def judge_a_sample(page, address):
    """Accept all but a few spans, so that the page has an estimate to show."""
    page.goto(address)
    expect(page.locator("#post .focus")).to_be_visible()
    page.get_by_text("Random sample").click()
    expect(page.locator("#estimate")).to_be_visible()
    for step in range(1, 25):
        before = page.text_content("#progress-shown")
        page.keyboard.press("a" if step % 11 else "r")
        expect(page.locator("#progress-shown")).not_to_have_text(before)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parents[1] / "docs/images", help="a folder")
    parser.add_argument("--page", type=Path, help="also keep the report here")
    options = parser.parse_args()
    options.output.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        (folder / "posts.jsonl").write_bytes(b"\n".join(map(orjson.dumps, invented_posts())))
        (folder / "films.csv").write_text(
            "id,title,year\n" + "".join(f"f-{at},{film[0]},{film[1]}\n" for at, film in enumerate(FILMS, 101))
        )
        for arguments in (
            ["tag", "posts.jsonl", "-c", "films.csv", "--type", "film", "-j", "1", "-o", "results.jsonl"],
            ["report", "results.jsonl", "--title", "Films in invented posts"],
        ):
            subprocess.run([*NAMEDROP, *arguments], cwd=folder, check=True)
        if options.page:
            shutil.copy(folder / "report.html", options.page)
        flags = ["--disable-gpu", "--disable-quic", "--disable-lcd-text", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 1280, "height": 1070})
        page.goto((folder / "report.html").as_uri())
        save_picture(page, options.output / "report.png")

        serve = [*NAMEDROP, "serve", "--review", "results.jsonl", "--port", "0"]
        with subprocess.Popen(serve, cwd=folder, stderr=subprocess.PIPE, text=True) as service:
            try:
                address = next(found[0] for line in service.stderr if (found := re.search(r"http://\S+", line)))
                page.set_viewport_size({"width": 1100, "height": 590})
                judge_a_sample(page, address)
                save_picture(page, options.output / "review.png")
            finally:
                service.terminate()


if __name__ == "__main__":
    main()
