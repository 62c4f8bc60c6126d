"""The page in real Chromium."""

import re

import pytest

from namedrop.labels.example import Judgement
from namedrop.labels.read import read_labels
from namedrop.text.span import Span

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

EMOJI = "👨‍👩‍👧🍿 just watched Interstellar with Ana Ruiz"
ARABIC = "شاهدت Interstellar في القاهرة أمس"
MARKUP = "<img src=x onerror=alert(1)> <b>Interstellar</b> &amp; </p><script>alert(2)</script>"


def visit(page, client, path=""):
    """Returns the addresses that it goes on to ask for."""
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{client.base_url}/{path}")
    return asked


def press(page, key, note):
    page.keyboard.press(key)
    expect(page.locator("#last")).to_contain_text(note)


def test_try_highlights_the_right_characters(page, serve, films):
    client = serve(films, kind="film")
    asked = visit(page, client)
    expect(page.locator("#summary")).to_contain_text("3 posts")
    page.fill("#threshold", "0")
    page.get_by_text("Catalog only").click()
    page.fill("#posts", "\n".join([EMOJI, ARABIC, MARKUP]))
    posts = page.locator("#results .post")
    expect(posts).to_have_text([EMOJI, ARABIC, MARKUP])
    expect(posts.locator("*")).to_have_text(["Interstellar"] * 3)
    for number, direction in enumerate(("ltr", "rtl", "ltr")):  # with retries: a late answer redraws the posts
        expect(posts.nth(number)).to_have_css("direction", direction)
    assert all(url.startswith(str(client.base_url)) for url in asked)


def test_try_adds_a_name_and_says_why_one_was_rejected(page, serve):
    visit(page, serve())
    expect(page.locator("#entries")).to_have_text("It has no names yet.")
    page.fill("#posts", "just watched Interstellar last night\nsee https://example.com/")
    for name in ("<i>Up</i>", "Interstellar"):
        page.fill("[name=name]", name)
        page.fill("[name=type]", "film")
        page.keyboard.press("Enter")
        expect(page.locator("#changed")).to_have_text(f"Added {name}")
        expect(page.locator("[name=name]")).to_have_value("")
    expect(page.locator("mark.mention")).to_have_text("Interstellar")
    page.get_by_label("Remove Interstellar").click()
    expect(page.locator("mark.mention")).to_have_count(0)
    page.locator("#changed button").click()
    expect(page.locator("mark.mention")).to_have_count(1)

    page.fill("#posts", "the interstellar medium is mostly gas and dust")
    page.fill("#threshold", "1")
    # Until the answer comes there are two posts, and `expect` does not retry a locator that fits several elements.
    expect(page.locator("#results .reasons", has_text="is under the threshold of 1.00")).to_be_visible()
    expect(page.locator("mark.missed")).to_have_text("interstellar")


def test_review_by_keyboard(page, serve, results_of, tmp_path):
    results = results_of(
        (MARKUP, ("Interstellar", "film", 0.9)),
        (EMOJI, ("Interstellar", "film", 0.4), ("Ana", "PERSON", 0.95)),
        (ARABIC, ("Interstellar", "film", 0.6)),
    )
    visit(page, serve(results=results))
    post, focus = page.locator("#post"), page.locator("#post .focus")
    expect(post).to_have_text(EMOJI)
    for key in ("ArrowRight", "n", "Shift+ArrowRight"):
        page.keyboard.press(key)
    press(page, "Enter", "Added Ana Ruiz as PERSON")
    expect(focus).to_have_text("Interstellar")
    press(page, "r", "Rejected")
    press(page, "u", "Undid")
    press(page, "a", "Accepted")

    expect(post).to_have_text(ARABIC)
    for key in ("n", "ArrowLeft", "ArrowLeft", "ArrowDown", "ArrowDown"):  # onwards is to the left
        page.keyboard.press(key)
    press(page, "Enter", "Added القاهرة as LOCATION")
    press(page, "c", "Completed")

    visit(page, serve(results=results))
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


def test_a_mouse_selection_is_counted_in_code_points(page, serve, results_of, tmp_path):
    visit(page, serve(results=results_of(("🍿🍿 Heat then 😀 Casino", ("Heat", "film", 0.5)))))
    expect(page.locator("#post .focus")).to_have_text("Heat")
    box = page.evaluate(
        """() => {
            const range = new Range();
            range.setStart(post.lastChild, post.lastChild.length - 6);
            range.setEnd(post.lastChild, post.lastChild.length);
            return range.getBoundingClientRect().toJSON();
        }"""
    )
    page.mouse.move(box["left"] + 1, box["top"] + 10)
    page.mouse.down()
    page.mouse.move(box["right"] + 5, box["top"] + 10)
    page.mouse.up()
    press(page, "Enter", "Added Casino as film")
    assert read_labels(tmp_path / "labels.jsonl")[0].judgements == (Judgement(15, 21, "film", True),)


def test_a_judgement_that_was_not_saved_says_so(page, serve, results_of, tmp_path):
    visit(page, serve(results=results_of(("saw Heat", ("Heat", "film", 0.5)))))
    expect(page.locator("#post .focus")).to_have_text("Heat")
    (tmp_path / "labels.jsonl").mkdir()
    page.keyboard.press("a")
    expect(page.locator("#fault")).to_contain_text("Cannot save")
    (tmp_path / "labels.jsonl").rmdir()
    press(page, "a", "Accepted Heat")
    expect(page.locator("#fault")).to_be_hidden()


def test_the_page_asks_for_the_token(page, serve):
    visit(page, serve(token="secret"))
    for token, shown in (("guess", "That token is wrong"), ("secret", "It has no names yet")):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_text(shown)).to_be_visible()


def test_the_api_docs_need_no_other_site(page, serve):
    client = serve()
    asked = visit(page, client, "docs")
    page.get_by_text("Every entity in a post", exact=True).click()
    expect(page.locator(".opblock-body textarea")).to_have_value(re.compile("Madrid"))  # the example comes late
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"entities"')
    assert all(url.startswith((str(client.base_url), "data:")) for url in asked)
