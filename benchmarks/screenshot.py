"""Make docs/images/report.png: invented posts, tagged by the default model, in Chromium."""

import argparse
import io
import random
import shutil
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from math import exp
from pathlib import Path

import orjson
from PIL import Image
from playwright.sync_api import sync_playwright

DAYS = 56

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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parents[1] / "docs/images/report.png")
    parser.add_argument("--page", type=Path, help="also keep the report here")
    options = parser.parse_args()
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
            subprocess.run([sys.executable, "-m", "namedrop", *arguments], cwd=folder, check=True)
        if options.page:
            shutil.copy(folder / "report.html", options.page)
        flags = ["--disable-gpu", "--disable-quic", "--disable-lcd-text"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 1280, "height": 1070})
        page.goto((folder / "report.html").as_uri())
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    options.output.parent.mkdir(exist_ok=True)
    picture.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(options.output, optimize=True)


if __name__ == "__main__":
    main()
