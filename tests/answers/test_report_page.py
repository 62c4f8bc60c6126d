import json
import re
from pathlib import Path

import pytest

HOSTILE = '</script><img src=x onerror="document.title=1"><!-- $title &amp;'


@pytest.fixture
def show(run, save, page):
    """Opens the report of these records. It must ask for nothing but itself, and log no error."""
    seen = []
    page.on("request", lambda request: seen.append(request.url))
    page.on("console", lambda message: seen.append(message.text))

    def opened(records, *options):
        done = run("report", save(records), *options)
        assert done.exit_code == 0, done.output
        page.goto(Path("report.html").resolve().as_uri())
        return page

    yield opened
    assert all(each.endswith("/report.html") for each in seen)


@pytest.fixture
def month(record):
    days = [f"2024-03-{day:02}T12:00:00Z" for day in range(1, 29)]
    steady = [record(f"[[Heat]] with [[Al Pacino|PERSON]] {day}", day, author="ana") for day in days for _ in range(3)]
    surge = [
        record(f"saw [[{name}]] {day}", day, 0.5) for day in days[-5:] for name in ("Dune", "DUNE", "dune", "Dune")
    ]
    return steady + surge


def test_highlights_survive_emoji_and_right_to_left_text(record, show):
    posts = [
        "👩‍👩‍👧🍿 𝒔𝒂𝒘 [[Dune]] 😀 in [[Oslo|LOCATION]]",
        "شاهدت 🍿 [[Dune]] في [[القاهرة|LOCATION]]!",
        "😀" * 900 + " [[Dune]] " + "é" * 900,
    ]
    records = [record(post) for post in posts]
    page = show(records)
    assert page.locator("mark.this").all_text_contents() == ["Dune"] * 3
    assert set(page.locator("mark:not(.this)").all_text_contents()) == {"Oslo", "القاهرة"}
    assert {records[0]["text"], records[1]["text"]} < set(page.locator("blockquote p").all_text_contents())
    assert page.locator("blockquote p:dir(rtl)").all_text_contents() == [records[1]["text"]]


def test_markup_in_any_field_stays_text(record, show):
    post = record(f"{HOSTILE} [[{HOSTILE}|<b>]]", id=HOSTILE, author=HOSTILE)
    page = show([post], "--title", HOSTILE)
    assert page.title() == page.text_content("h1") == page.text_content("mark") == HOSTILE
    assert page.text_content("blockquote p") == post["text"]
    assert page.locator("img").count() == 0


def test_the_overview_leads_to_a_names_evidence(month, show):
    page = show(month)
    assert page.text_content("#span") == "1 Mar 2024 to 28 Mar 2024 · by day · UTC"
    assert page.locator("#rising li").all_text_contents() == ["Dunefilm20 posts new"]
    assert page.locator("#together li").all_text_contents() == ["Heat+Al Pacino84"]
    assert "100% of its posts are by one author" in page.text_content("#detail")
    page.click("#rising button")
    assert page.locator("#detail .chips span").all_text_contents() == ["Dune10", "DUNE5", "dune5"]
    for fact in ("First seen24 Mar 2024", "100% of its mentions score under 0.7", "Least certain"):
        assert fact in page.text_content("#detail")
    page.press("#detail svg", "ArrowLeft")
    assert page.text_content("#detail figcaption") == "28 Mar 2024: 4 posts, 57.1% of all"


def test_search_types_sorting_and_download(month, record, show, run):
    page = show([*month, record("[[=Ángel|PERSON]]")])
    names = page.locator("#names .link")

    def downloaded():
        with page.expect_download() as download:
            page.click("#download")
        return download.value.path().read_bytes()

    run("count", "results.jsonl", "-o", "counts.csv")
    assert downloaded() == Path("counts.csv").read_bytes()
    page.click("th >> text=Name")
    assert names.all_text_contents() == ["=Ángel", "Al Pacino", "Dune", "Heat"]
    page.click("#types >> text=PERSON")
    assert names.count() == 2
    page.fill("#search", "ANGEL")
    assert names.all_text_contents() == ["=Ángel"]
    assert downloaded().decode().splitlines()[1].startswith("'=Ángel,")
    page.fill("#search", "zzz")
    assert page.text_content("#shown") == "No name matches."


def test_empty_results_and_a_narrow_screen(month, show, page):
    assert show([]).text_content("#shown") == "The results hold no mention."
    page.set_viewport_size({"width": 375, "height": 700})
    show(month)
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_the_page_stays_under_ten_megabytes(record, save, run):
    run("report", save([record(f"{'<' * 300} [[{number}{'<' * 150}|PERSON]]") for number in range(3000)]))
    page = Path("report.html").read_bytes()
    data = json.loads(re.search(rb'application/json">(.*?)</script>', page)[1])
    assert len(page) < 10_000_000
    assert 0 < len(data["details"]) < len(data["names"]) < data["totals"]["names"] == 3000
