"""The Review page in real browsers."""

import csv
import json

import pytest
from click.testing import CliRunner

from namedrop.cli.main import main
from namedrop.labels.example import Judgement
from namedrop.labels.read import read_labels
from namedrop.text.span import Span

expect = pytest.importorskip("playwright.sync_api").expect

EMOJI = "👨‍👩‍👧🍿 just watched Interstellar with Ana Ruiz"
ARABIC = "شاهدت Interstellar في القاهرة أمس"
MARKUP = "<img src=x onerror=alert(1)> <b>Interstellar</b> &amp; </p><script>alert(2)</script>"

AWAKENS = {"id": "sw7", "name": "Star Wars: The Force Awakens", "year": 2015}
TOWERS = {"id": "lotr2", "name": "The Lord of the Rings: The Two Towers", "year": 2002}
OLD_DUNE, NEW_DUNE = ({"id": f"d{year}", "name": "Dune", "year": year} for year in (1984, 2021))
THREE_FILMS = [(f"saw {name}", (name, "film", score)) for name, score in (("Heat", 0.3), ("Up", 0.4), ("Dune", 0.5))]


@pytest.fixture
def review(serve, results_of):
    """Starts a review of these posts in a tab, and waits for the first."""

    def start(page, *posts, catalogs=()):
        page.goto(str(serve(*catalogs, kind="film", results=results_of(*posts)).base_url))
        expect(page.locator("#post")).not_to_be_empty()

    return start


def press(page, key, note):
    """Press a key that saves a step, and wait until the page says so."""
    page.keyboard.press(key)
    expect(page.locator("#last")).to_contain_text(note)


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def counts():
    """Give the name, type, id and posts of each row that `count` makes of the review."""
    done = CliRunner().invoke(main, ["count", "results.jsonl", "--labels", "labels.jsonl"])
    return [(row["name"], row["type"], row["id"], row["posts"]) for row in csv.DictReader(done.stdout.splitlines())]


def middle_of(page, letters):
    """Give the left edge, the right edge and the middle height of these letters of the post."""
    return page.evaluate(
        """(letters) => {
            const node = [...post.childNodes].find((each) => each.data?.includes(letters));
            const range = new Range();
            range.setStart(node, node.data.indexOf(letters));
            range.setEnd(node, range.startOffset + letters.length);
            const { left, right, top, bottom } = range.getBoundingClientRect();
            return [left, right, (top + bottom) / 2];
        }""",
        letters,
    )


def point_at(page, letters):
    left, right, height = middle_of(page, letters)
    return (left + right) / 2, height


def test_review_by_keyboard(page, review, tmp_path):
    posts = (
        (MARKUP, ("Interstellar", "film", 0.9)),
        (EMOJI, ("Interstellar", "film", 0.4), ("Ana", "PERSON", 0.95)),
        (ARABIC, ("Interstellar", "film", 0.6)),
    )
    review(page, *posts)
    post, focus = page.locator("#post"), page.locator("#post .focus")
    expect(post).to_have_text(EMOJI)
    keys(page, "ArrowRight", "n", "Shift+ArrowRight")
    press(page, "Enter", "Added Ana Ruiz as a PERSON")
    expect(focus).to_have_text("Interstellar")
    press(page, "r", "Rejected")
    press(page, "u", "Undid: Rejected Interstellar")
    press(page, "a", "Accepted")

    expect(post).to_have_text(ARABIC)
    keys(page, "n", "ArrowLeft", "ArrowLeft", "ArrowDown", "ArrowDown")  # onwards is to the left
    press(page, "Enter", "Added القاهرة as a LOCATION")
    press(page, "c", "Completed")

    review(page, *posts)
    expect(post).to_have_text(MARKUP)
    expect(post.locator("*")).to_have_text(["Interstellar"])
    page.get_by_text("Random sample").click()
    expect(page.locator("#estimate")).to_be_visible()
    press(page, "r", "Rejected")
    expect(page.locator("#estimate")).to_contain_text("66.7%")
    expect(page.locator("#question")).to_contain_text("All done")

    emoji, arabic, markup = read_labels(tmp_path / "labels.jsonl")
    assert (emoji.spans, emoji.judgements) == ((Span(38, 46, "PERSON"),), (Judgement(20, 32, "film", True),))
    assert (arabic.spans, arabic.complete) == ((Span(22, 29, "LOCATION"),), True)
    assert not markup.judgements[0].accepted


def test_a_widened_span_keeps_its_type_and_entry_and_can_be_withdrawn(page, review):
    review(
        page,
        ("Merkel's pick: SW The Force Awakens", ("The Force Awakens", "film", 0.5, AWAKENS)),
        ("Eva", ("Eva", "PERSON", 1)),
    )
    keys(page, "n", *["ArrowLeft"] * 6, "ArrowDown")
    press(page, "Enter", "Added Merkel as a PERSON")
    keys(page, "n", *["ArrowLeft"] * 3, *["Shift+ArrowRight"] * 3)
    press(page, "Enter", "Added SW The Force Awakens as the film Star Wars: The Force Awakens (2015)")
    assert counts()[0] == (AWAKENS["name"], "film", "sw7", "1")

    page.keyboard.press("b")
    expect(page.locator("#post .focus")).to_have_text("SW The Force Awakens")
    press(page, "r", "Rejected SW")
    expect(page.locator("#post .focus")).to_have_text("The Force Awakens")
    assert counts()[0] == (AWAKENS["name"], "film", "sw7", "1")


def test_an_entry_is_picked_from_the_results_or_the_catalog(page, review, tmp_path):
    (catalog := tmp_path / "more.csv").write_text("id,title,year\nu1,Up,2009\n")
    first = ("LOTR Two Towers, up, Zardoz or Dune", ("Dune", "film", 0.4, NEW_DUNE, OLD_DUNE))
    review(page, first, ("The Two Towers", ("The Two Towers", "film", 0.9, TOWERS)), catalogs=[catalog])
    choices = page.locator("#picker-entries button > :first-child")
    for moves, best, note in [
        (["ArrowLeft"] * 6 + ["Shift+ArrowRight"] * 2, f"{TOWERS['name']} 2002", "Two Towers (2002)"),
        (["ArrowLeft"] * 3, "Up 2009", "Added up as the film Up (2009)"),
        (["ArrowLeft"] * 2, "It is not in the catalog", "Added Zardoz as a film that is not in the catalog"),
    ]:
        keys(page, "n", *moves, "Enter")
        expect(choices.first).to_have_text(best)
        press(page, "Enter", note)
    page.keyboard.press("e")
    expect(choices).to_have_text(["Dune 1984", "Dune 2021", "It is not in the catalog"])
    press(page, "Enter", "Added Dune as the film Dune (1984)")
    assert [row[2:] for row in counts()] == [("lotr2", "2"), ("d1984", "1"), ("u1", "1"), ("", "1")]


def test_a_film_added_over_a_work_is_counted_as_the_film(page, review):
    review(page, ("Heat again", ("Heat", "WORK", 0.4)), ("saw Heat", ("Heat", "film", 0.9)))
    page.get_by_text("Post by post").click()
    expect(page.locator("#post")).to_have_text("Heat again")
    page.keyboard.press("n")
    page.locator("#question .chips").get_by_text("film").click()
    page.keyboard.press("Enter")
    page.locator("#picker-entries").get_by_text("Heat", exact=True).first.click()
    expect(page.locator("#last")).to_have_text("Added Heat as the film Heat")
    press(page, "c", "Completed post 1")
    assert counts() == [("Heat", "film", "heat", "2")]


def test_typing_in_the_scope_menu_judges_nothing(page, review, tmp_path):
    review(page, *THREE_FILMS)
    page.focus("#scope")
    page.keyboard.press("D")
    expect(page.locator("#post")).to_have_text("saw Dune")
    expect(page.locator("#scope")).to_be_focused()
    keys(page, "r", "s", "Enter")  # no option starts with these
    press(page, "a", "Accepted Dune")
    assert len((tmp_path / "labels.jsonl").read_text().splitlines()) == 1


def test_a_double_click_is_one_judgement(chromium_only, page, review):
    review(page, *THREE_FILMS)
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("#post")).to_have_text("saw Up")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    press(page, "r", "Rejected Up")


@pytest.mark.parametrize("width", [360, 1280])
def test_the_buttons_stay_where_they_are(page, review, width):
    page.set_viewport_size({"width": width, "height": 700})
    review(page, THREE_FILMS[0], ("so very long " * 90 + "Two Towers", ("Two Towers", "film", 0.9, TOWERS)))
    places = "[...actions.children].map((button) => JSON.stringify(button.getBoundingClientRect()))"
    before = page.evaluate(places)
    for text in ("Two Towers", "All done"):
        page.keyboard.press("r")
        expect(page.locator("#question")).to_contain_text(text)
        assert page.evaluate(places) == before
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_mouse_picks_whole_words_in_code_points(page, review, tmp_path):
    review(page, ("🍿🍿 Ana then 😀 baby driver #sawcasino", ("Ana", "PERSON", 0.5)))
    focus = page.locator("#post .focus")
    page.get_by_role("button", name="Add a span").click()
    page.mouse.click(*point_at(page, "driver"))
    expect(focus).to_have_text("driver")
    for dragged, picked in (("casino", "casino"), ("ab", "baby")):
        left, right, height = middle_of(page, dragged)
        page.mouse.move(left + 1, height)
        page.mouse.down()
        page.mouse.move(right - 1, height)
        page.mouse.up()
        expect(focus).to_have_text(picked)
    press(page, "Enter", "Added baby as a PERSON")
    assert read_labels(tmp_path / "labels.jsonl")[0].spans == (Span(14, 18, "PERSON"),)


def test_taps_pick_the_first_word_and_the_last(phone, review):
    review(phone, ("Ana met Eva de la Cruz", ("Ana", "PERSON", 0.5)))
    phone.get_by_role("button", name="Add a span").tap()
    for word, picked in (("Eva", "Eva"), ("Cruz", "Eva de la Cruz")):
        phone.touchscreen.tap(*point_at(phone, word))
        expect(phone.locator("#post .focus")).to_have_text(picked)
    phone.get_by_role("button", name="Add it").tap()
    expect(phone.locator("#last")).to_have_text("Added Eva de la Cruz as a PERSON")


def test_an_earlier_verdict_is_changed_without_undoing_the_rest(page, review):
    review(page, *THREE_FILMS)
    for key, note in (("a", "Accepted Heat"), ("s", "Skipped Up"), ("a", "Accepted Dune")):
        press(page, key, note)
    for step in (1, 2, 3):
        page.keyboard.press("b")
        expect(page.locator("#about")).to_contain_text(f"Steps back: {step} of 3")
    press(page, "r", "Rejected Heat")
    page.get_by_role("button", name="See 1 skipped span").click()
    expect(page.locator("#post .focus")).to_have_text("Up")
    press(page, "r", "Rejected Up")
    assert counts() == [("Dune", "film", "dune", "1")]
    press(page, "u", "Undid: Rejected Up as the film Up")


def test_a_judgement_that_was_not_saved_says_so(page, review, tmp_path):
    review(page, THREE_FILMS[0])
    expect(page.locator("#post .focus")).to_have_text("Heat")
    (tmp_path / "labels.jsonl").mkdir()
    page.keyboard.press("a")
    expect(page.locator("#fault")).to_contain_text("Cannot save")
    (tmp_path / "labels.jsonl").rmdir()
    press(page, "a", "Accepted Heat")
    expect(page.locator("#fault")).to_be_hidden()


def test_near_misses_are_sampled_for_recall(serve, results_of, page):
    results = results_of(*THREE_FILMS[:2])
    found, missed = map(json.loads, results.read_text().splitlines())
    missed |= {"entities": [], "near_misses": missed["entities"]}
    results.write_text(f"{json.dumps(found)}\n{json.dumps(missed)}\n")
    page.goto(str(serve(results=results).base_url))
    for order, text in (("Near misses", "Up"), ("Random sample", "Heat")):
        page.get_by_text(order, exact=True).click()
        expect(page.locator("#post")).to_contain_text(text)
        press(page, "a", text)
    expect(page.locator("#recall")).to_contain_text("50.0%")
