import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

HOSTILE = '</script><img src=x onerror="document.title=1"><!-- $title &amp;'


@pytest.fixture
def show(run, save, page):
    """Opens the report of these records. It must ask for nothing but itself, and log no error."""
    seen = []
    page.on("request", lambda request: seen.append(request.url))
    page.on("console", lambda message: seen.append(message.text))

    def opened(records, *options, tab=page):
        done = run("report", save(records), *options)
        assert done.exit_code == 0, done.output
        tab.goto(Path("report.html").resolve().as_uri())
        return tab

    yield opened
    assert all(each.endswith("/report.html") or each.startswith(("data:", "blob:")) for each in seen)


def with_entry(post, match="full", **entry):
    post["entities"][0] |= {"match": match, "entry": entry}
    return post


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
        "@ana_r شاهدت 🍿 [[Dune]] في [[القاهرة|LOCATION]]!",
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
    assert page.locator("#detail .chips span").all_text_contents() == ["Dune10 times", "DUNE5 times", "dune5 times"]
    for fact in ("First seen24 Mar 2024", "100% of its mentions score under 0.7", "Least certain"):
        assert fact in page.text_content("#detail")
    page.press("#detail svg", "ArrowLeft")
    assert page.text_content("#detail figcaption") == "28 Mar 2024: 4 posts, 57.1% of all"


def test_search_types_and_sorting(month, record, show):
    page = show([*month, record("[[=Ángel|PERSON]]")])
    names = page.locator("#names .link")
    page.click("th >> text=Name")
    assert names.all_text_contents() == ["=Ángel", "Al Pacino", "Dune", "Heat"]
    page.click("#types >> text=PERSON")
    assert names.count() == 2
    page.fill("#search", "ANGEL")
    assert names.all_text_contents() == ["=Ángel"]
    page.fill("#search", "zzz")
    assert page.text_content("#shown") == "No name matches."


def test_the_download_holds_the_rows_that_match(chromium_only, month, record, show, run):
    page = show([*month, record("[[=Ángel|PERSON]]")])

    def downloaded():
        with page.expect_download() as download:
            page.click("#download")
        return download.value.path().read_bytes()

    run("count", "results.jsonl", "-o", "counts.csv")
    assert downloaded() == Path("counts.csv").read_bytes()
    page.fill("#search", "ANGEL")
    assert downloaded().decode().splitlines()[1].startswith("'=Ángel,")


def test_the_table_ranks_by_posts_with_dates_last(record, show):
    page = show([record("[[Heat]]"), *(record(f"[[Ana|PERSON]] [[today|DATE]] {at}") for at in range(3))])
    assert page.locator("#names tbody :is(.link, th)").all_text_contents() == [
        "Ana",
        "Heat",
        "Dates, amounts, links and their like",
        "today",
    ]
    assert (page.text_content("[aria-sort=descending]"), page.text_content("#detail h2 bdi")) == ("Posts", "Ana")


def test_a_stray_date_changes_neither_the_chart_nor_the_risers(month, record, show):
    def overview(*strays):
        page = show([*month, *(record("late", stray) for stray in strays)])
        return page.inner_html(".overview")

    assert overview("2024-04-07T12:00:00Z", "1970-01-01T00:00:01Z") == overview()


def test_search_puts_the_exact_name_first(record, show):
    common = "[[Ukraine|LOCATION]] [[Furious 6]] [[$50|MONEY]] [[Dune Drifter]]"
    dunes = [with_entry(record("[[Dune]]"), id=f"x5-{year}", name="Dune", year=year) for year in (2021, 2021, 1984)]
    page = show([record(common), record(common), record("[[UK|LOCATION]] [[U.S.|LOCATION]] [[$5|MONEY]]"), *dunes])
    for query, names in [
        ("uk", ["United Kingdom", "Ukraine"]),
        ("US", ["United States", "Furious 6"]),
        ("Dune 1984", ["Dune 1984"]),
        ("$5", ["$5", "$50"]),
        ("x5", []),
        ("x5-1984", ["Dune 1984"]),
    ]:
        page.fill("#search", query)
        assert page.locator("#names .link").all_text_contents() == names


def test_spellings_and_ids_are_in_plain_words(record, show):
    page = show([with_entry(record("[[Alien]]"), "main", name="Alien: Romulus")])
    assert page.text_content("#detail h2") == "Alien: Romulusfilm"
    assert page.text_content("#detail .chips") == "Alien1 time, matched by its main title"


def test_every_riser_is_counted_and_can_be_seen(record, show):
    steady = [record(f"quiet {at}", f"2024-03-{1 + at % 21:02}T12:00:00Z") for at in range(2000)]
    page = show([*steady, *(record(f"[[Film {at % 15}]] {at}", "2024-03-22T12:00:00Z") for at in range(300))])
    assert page.text_content("#rising p").startswith("15 names")
    page.click("#rising summary")
    assert page.locator("#rising li:visible").count() == 15


def test_what_is_missing_is_said_in_a_line(record, show):
    page = show([])
    assert (page.text_content("#span"), page.locator(".card").count()) == ("The results hold no posts", 1)
    show([record("no name")])
    assert (page.text_content("#span"), page.text_content("#shown")) == (
        "The posts have no dates",
        "The results hold no mention.",
    )
    assert [card.bounding_box()["height"] < 70 for card in page.locator(".overview .card").all()] == [True] * 3


@pytest.mark.parametrize("width", [360, 1000])
def test_no_name_or_number_is_cut_off(month, record, show, page, width):
    long_names = ("The Lord of the Rings: The Fellowship of the Ring, Extended", "سيد الخواتم " * 8, "W" * 80)
    page.set_viewport_size({"width": width, "height": 700})
    show([*month, *(record(f"[[{name}]] [[Heat]]", repost=at == 0) for name in long_names for at in range(3))])
    cut_off = """() => [...document.querySelectorAll("td, th, .link")].filter((each) =>
        each.scrollWidth > each.clientWidth + 1 ||
        each.getBoundingClientRect().right > each.closest(".card").getBoundingClientRect().right
    ).map((each) => each.textContent)"""
    assert page.evaluate(cut_off) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_tap_on_a_bar_shows_its_figures(month, show, phone):
    show(month, tab=phone)
    phone.locator("#timeline svg").tap(position={"x": 3, "y": 40})
    expect(phone.locator("#timeline svg")).to_be_focused()  # the finger has been lifted
    assert phone.text_content("#timeline figcaption") == "1 Mar 2024: 3 posts, 3 with a name"


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="it reads the printed pages")
def test_print_has_the_search_and_every_heading_on_every_page(chromium_only, month, record, show):
    page = show([*month, *(record(f"[[Saga {at}]]", repost=at == 0) for at in range(90))])
    page.fill("#search", "saga")
    page.click("#more")
    printed = subprocess.run(["pdftotext", "-layout", "-", "-"], input=page.pdf(), capture_output=True, check=True)
    sheets = [sheet for sheet in printed.stdout.decode().split("\f") if re.search(r"%( +\d+){3}", sheet)]
    assert len(sheets) > 1
    assert "Names that match “saga”" in printed.stdout.decode()
    assert all(re.search(r"Name +Trend +Posts +Share +Mentions +Authors +Reposts", sheet) for sheet in sheets)


def test_the_page_stays_under_ten_megabytes(record, save, run):
    run("report", save([record(f"{'<' * 300} [[{number}{'<' * 150}|PERSON]]") for number in range(3000)]))
    page = Path("report.html").read_bytes()
    data = json.loads(re.search(rb'application/json">(.*?)</script>', page)[1])
    assert len(page) < 10_000_000
    assert 0 < len(data["details"]) <= len(data["names"]) < data["totals"]["names"] == 3000


def test_names_are_compared_in_the_posts_that_a_filter_leaves(record, show):
    names = ["Dune"] * 4 + ["Heat"] * 3 + ["Up"] * 2 + ["Alien"]
    posts = [
        record(f"[[{name}]]", f"2024-03-0{1 + at % 3}", meta={"mood": HOSTILE if at % 2 else "good"})
        for at, name in enumerate(names)
    ]
    page = show(posts, "--by", "mood")
    page.select_option("#add", label="Alien (film)")
    page.get_by_label("Remove Heat").click()
    page.get_by_label("mood").select_option(index=1)
    page.select_option("#measure", "voice")
    expect(page.locator("#compared li").first).to_contain_text("2 posts · 40.0% of posts · 50.0% of voice")
    assert page.locator("#compared .key").all_text_contents() == ["Dune", "Up", "Alien"]
    assert page.locator("#compared path").count() == 3
    assert page.locator("img").count() == 0


def test_a_mostly_rejected_name_shows_what_was_turned_down(record, show):
    posts = [record(f"such [[heat]] {at}", score=0.2) for at in range(6)]
    page = show([post | {"entities": [], "near_misses": post["entities"]} for post in posts])
    expect(page.locator("#names .flag")).to_have_text("mostly rejected")
    expect(page.locator(".doubts")).to_contain_text("6 near misses")
    assert page.locator("#detail mark.this").all_text_contents() == ["heat"] * 4
