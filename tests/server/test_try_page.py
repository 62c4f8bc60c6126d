"""The Try page, the token form and the API docs, in real browsers."""

import re

import pytest

from namedrop import Catalog

expect = pytest.importorskip("playwright.sync_api").expect

EMOJI = "👨‍👩‍👧🍿 just watched Interstellar with Ana Ruiz"
ARABIC = "@ana_r شاهدت Interstellar في القاهرة أمس"
MARKUP = "<img src=x onerror=alert(1)> <b>Interstellar</b> &amp; </p><script>alert(2)</script>"


def visit(page, client, path=""):
    """Returns the addresses that it goes on to ask for."""
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{client.base_url}/{path}")
    return asked


def add(page, name, aliases=""):
    page.fill("[name=name]", name)
    page.fill("[name=aliases]", aliases)
    page.keyboard.press("Enter")


def click_in_list(page, label):
    """Click in one event, since a late answer may redraw the list between a press and its release."""
    page.get_by_label(label).dispatch_event("click")


def listed(page):
    return page.locator("#entries li > span:first-child")


@pytest.fixture
def heats(tmp_path):
    """A list with no ids, in which one name has a row with a year and a row without."""
    path = tmp_path / "heats.csv"
    path.write_text("title,year\nHeat,1995\nHeat,\nThe Lord of the Rings,2001\n")
    return path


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
    page.fill("#threshold", "0")
    page.fill("#posts", "just watched Interstellar last night\nsee https://example.com/")
    for name in ("<i>Up</i>", "Interstellar"):
        page.fill("[name=name]", name)
        page.fill("[name=type]", "film")
        page.keyboard.press("Enter")
        expect(page.locator("#changed")).to_have_text(f"Added {name}")
        expect(page.locator("[name=name]")).to_have_value("")
    expect(page.locator("mark.mention")).to_have_text(["Interstellar"])
    click_in_list(page, "Remove Interstellar")
    expect(page.locator("mark.mention")).to_have_count(0)
    page.locator("#changed button").click()
    expect(page.locator("mark.mention")).to_have_count(1)

    page.fill("#posts", "the interstellar medium is mostly gas and dust")
    page.fill("#threshold", "1")
    # Until the answer comes there are two posts, and `expect` does not retry a locator that fits several elements.
    expect(page.locator("#results .reasons", has_text="is under the threshold of 1.00")).to_be_visible()
    expect(page.locator("mark.missed")).to_have_text(["interstellar"])


def test_a_double_click_removes_one_name(chromium_only, page, serve, films):
    client = serve(films, kind="film")
    visit(page, client)
    page.get_by_label("Remove Interstellar").click()
    expect(listed(page)).to_have_count(3)
    page.locator("#entries .remove").first.hover()  # another row has moved up
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#changed")).to_have_text("Restored Interstellar (2014)")
    assert client.get("/catalog").json()["total"] == 4


def test_undo_restores_each_name_as_it_was(page, serve, heats):
    visit(page, serve(heats, kind="film"))
    for title, left in (("Heat (1995)", 2), ("The Lord of the Rings (2001)", 1)):
        page.get_by_label(f"Remove {title}").click()
        expect(listed(page)).to_have_count(left)
    for label, count in (("Undo", 2), ("Restore Heat 1995", 3)):
        page.get_by_role("button", name=label).click()
        expect(listed(page)).to_have_count(count)
    assert sorted(listed(page).all_text_contents()) == ["Heat", "Heat 1995", "The Lord of the Rings 2001"]
    assert not len(Catalog.load(heats.with_name("heats.csv.added.ndc")))  # a copy would override the row


def test_the_changed_catalog_can_be_used_elsewhere(chromium_only, page, serve, films, tmp_path):
    visit(page, serve(films, kind="film"))
    page.get_by_label("Remove Frozen").click()
    expect(listed(page)).to_have_count(3)
    expect(page.locator("#saved-in")).to_contain_text("pass --catalog catalog.ndc")
    with page.expect_download() as download:
        page.get_by_text("download the catalog").click()
    download.value.save_as(tmp_path / "catalog.ndc")
    assert sorted(entry.id for entry in Catalog.load(tmp_path / "catalog.ndc")) == ["f1", "f3", "f4"]


def test_a_name_is_read_as_in_a_list_or_refused_in_plain_words(page, serve, heats):
    heats.write_text("title,year\nDune,1984\nDune,2021\n")
    client = serve(heats, kind="film")
    visit(page, client)
    for written, read in (("Matrix, The", "The Matrix"), ("Alien (1979)", "Alien (1979)")):
        add(page, written)
        expect(page.locator("#changed")).to_have_text(f"Added {read}")
    expect(listed(page).first).to_have_text("Alien 1979")
    for name, aliases, reason in [
        ("!!!", "", "“!!!” has no letter or digit, so it would never be found: add an alias that spells it out"),
        ("  ", "", "The name is blank: type one"),
        (
            "Dune",
            "Duna",
            "'Dune' fits 2 entries, Dune (film, 1984), Dune (film, 2021): give the year, type or id of one",
        ),
    ]:
        add(page, name, aliases)
        expect(page.locator("#fault")).to_have_text(reason)
    client.delete("/catalog?name=Alien")
    click_in_list(page, "Remove Alien")
    expect(page.locator("#changed")).to_have_text("Alien (1979) is no longer in the catalog.")
    expect(listed(page)).to_have_count(3)


def test_search_edit_and_reload(page, serve, heats):
    heats.write_text(heats.read_text() + "".join(f"Saga {number},\n" for number in range(70)))
    visit(page, serve(heats, kind="film"))
    page.fill("#posts", "my own post")
    page.fill("#search", "saga")
    expect(page.locator("#listed")).to_have_text("50 of 70 names")
    page.click("#more")
    expect(page.locator("#listed")).to_have_text("70 of 70 names")
    for query, name in (("lord rings", "The Lord of the Rings 2001"), ("Heat 1995", "Heat 1995")):
        page.fill("#search", query)
        expect(listed(page)).to_contain_text([name])
    click_in_list(page, "Edit Heat (1995)")
    add(page, "Heat Wave")
    expect(page.locator("#changed")).to_have_text("Updated Heat Wave (1995)")

    page.reload()
    expect(page.locator("#results .post")).to_have_text(["my own post"])
    page.fill("#search", "heat")
    expect(listed(page)).to_have_text(["Heat", "Heat Wave 1995"])


def test_a_phone_shows_all_of_the_page(phone, serve, films):
    visit(phone, serve(films, kind="film"))
    phone.get_by_label("Remove Frozen").tap()
    expect(listed(phone)).to_have_count(3)
    assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_the_page_asks_for_the_token_until_it_has_it(page, serve):
    visit(page, serve(token="secret"))
    for token, shown in (("guess", "That token is wrong"), ("secret", "It has no names yet")):
        field = page.get_by_label("Token")
        for _ in range(2):  # a browser lets the second one close any dialog
            field.press("Escape")
        field.fill(token)
        field.press("Enter")
        expect(page.get_by_text(shown)).to_be_visible()


def test_the_api_docs_need_no_other_site(page, serve):
    client = serve()
    asked = visit(page, client, "docs")
    page.get_by_text("Every entity in a post", exact=True).click()
    expect(page.locator(".opblock-body textarea")).to_have_value(re.compile("Madrid"))  # the example comes late
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"entities"')
    assert all(url.startswith((str(client.base_url), "data:")) for url in asked)
