"""The page, in real Chromium."""

import re
import shutil
import threading
import zipfile

import pytest
from playwright.sync_api import expect, sync_playwright

from mathkin import Bank, BankUnavailableError, Exercise
from mathkin.web import create_app

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH, so the page is untested")

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
BUSES = """id,question,answer
bus1,A bus takes 40 pupils. How many buses are needed for 130 pupils?,4
bus2,Each minibus seats 12 children. How many minibuses are needed to take 50 children to the zoo?,5
shop1,A different question under an id that is taken: 5 + 5 = ?,10
"""
CLASS = """Name,Q1,Q2
Question,Ben buys 2 books at $7 each and pays with $20. How much change does he get?,Work out 1/2 + 1/4.
Key,$6,3/4
Ann,6 dollars,4-Mar
Bob,$14,0.75
Cy,$14,4-Mar
Di,$7,3/4
"""


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def visit(browser, live, bank):
    """Open the page. A script's error, a breach of the policy or a request elsewhere fails the test."""
    contexts, faults = [], []

    def open_page(place="", *, locale="en-GB", width=1100, **settings):
        url = live(create_app(bank, **settings))
        contexts.append(browser.new_context(locale=locale, viewport={"width": width, "height": 800}))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: url not in sent.url and faults.append(sent.url))
        page.goto(url + place)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def choose_file(page, name, text):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    )


def downloaded(page, button="Download"):
    with page.expect_download() as waiting:
        press(page, button)
    return waiting.value.path()


def test_import_search_swap_download(visit):
    page = visit("#bank")
    choose_file(page, "buses.csv", BUSES)
    expect(page.locator(".report")).to_contain_text("2 added1 skipped")
    expect(page.get_by_role("row", name="line 4")).to_contain_text("Under Options, choose to keep both")

    page.get_by_role("searchbox").fill("pupils")
    press(page, "Search")
    expect(page.get_by_role("article")).to_have_count(1)
    press(page, "Add to basket")
    page.get_by_role("link", name="Basket").click()
    press(page, "Swap")
    expect(page.get_by_role("article")).to_contain_text("Each minibus")

    page.reload()
    page.get_by_label("Title").fill("Trips <b>")
    page.get_by_role("combobox", name="File").select_option("html")
    sheet = downloaded(page).read_text(encoding="utf-8")
    assert "Each minibus" in sheet and "A bus takes" not in sheet and "Trips &lt;b&gt;" in sheet
    page.get_by_role("combobox", name="File").select_option("pdf")
    assert downloaded(page).read_bytes().startswith(b"%PDF")


def test_a_wrong_key_is_pointed_out_with_its_sheet(visit):
    page = visit("#bank")
    press(page.get_by_role("article").filter(has_text="#a/b"), "Add to basket")
    page.get_by_role("link", name="Basket").click()
    page.get_by_role("combobox", name="File").select_option("html")
    downloaded(page)
    expect(page.get_by_text("Check the key of a/b: the solver gets x = 3")).to_be_visible()

    press(page, "Empty the basket")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    page.get_by_role("link", name="Solve").click()
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)


def test_a_dropped_file_shows_progress_and_can_be_cancelled(visit, bank, held):
    page = visit("#bank")
    dragged = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'a.csv')); return data }",
        BUSES,
    )
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": dragged})
    expect(page.locator(".waiting").first).to_contain_text("of 3")
    page.get_by_role("searchbox").fill("cakes")
    press(page, "Search")
    expect(page.get_by_role("article")).to_have_count(1)
    press(page, "Cancel")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was added from a.csv")
    assert held.ended.wait(60) and len(bank) == 7


def test_a_corrected_key_reaches_the_basket_and_its_practice_is_found(visit):
    page = visit("#bank")
    maya = page.get_by_role("article").filter(has_text="Maya")
    press(maya, "Add to basket")
    maya.get_by_text("Key and working").click()
    press(maya, "Correct the key")
    page.get_by_role("dialog").get_by_label("Key").fill("8 dollars")
    press(page, "Save")
    expect(page.get_by_text("The key is saved")).to_be_visible()
    page.get_by_role("link", name="Basket").click()
    expect(page.locator("article .key")).to_have_text(["Key8 dollars"])  # A list waits for the bank to go.
    press(page, "Practice for these mistakes")
    expect(page.get_by_role("dialog").get_by_role("article")).to_have_count(2)


def test_a_proposed_key_marks_the_class_once_accepted(visit):
    page = visit("#mark")
    choose_file(page, "7b.csv", CLASS.replace("Key,$6", "Key,"))
    expect(page.locator(".tiles")).to_have_text("2Right0Wrong0Blank6To review")
    press(page, "Use it as the key")
    expect(page.locator(".tiles")).to_have_text("3Right3Wrong0Blank2To review")
    press(page, "Undo")
    expect(page.locator(".tiles")).to_have_text("2Right0Wrong0Blank6To review")


def test_mark_a_class_settle_overrule_and_download_practice(visit):
    page = visit("#mark")
    choose_file(page, "7b.csv", CLASS)
    tiles = page.locator(".tiles")
    expect(tiles).to_have_text("3Right3Wrong0Blank2To review")
    press(page.get_by_role("listitem").filter(has_text="4-Mar"), "Mark right")
    expect(tiles).to_have_text("5Right3Wrong0Blank0To review")
    press(page.get_by_role("listitem").filter(has_text="$142 students"), "Mark right")
    expect(tiles).to_have_text("7Right1Wrong0Blank0To review")

    page.reload()
    page.get_by_text("Your rulings (2)").click()
    press(page.get_by_role("listitem").filter(has_text="Q1: $14"), "Undo")
    page.get_by_text("Students", exact=True).click()
    expect(page.get_by_role("row", name="Bob")).to_contain_text("1 / 2")
    press(page, "Bob")
    press(page.get_by_role("dialog"), "Mark right")
    expect(page.get_by_role("row", name="Bob")).to_contain_text("2 / 2")
    expect(page.get_by_role("row", name="Cy")).to_contain_text("1 / 2")
    assert zipfile.is_zipfile(downloaded(page, "Marked copy"))

    page.get_by_text("Practice", exact=True).click()
    page.get_by_role("combobox", name="File").select_option("html")
    sheets = downloaded(page).read_text(encoding="utf-8")
    assert set(re.findall(r"\b(?:Ann|Bob|Cy|Di)\b", sheets)) == {"Cy", "Di"} and "How much change" in sheets


def test_solving_goes_on_while_the_database_is_down(visit, monkeypatch):
    def lost(*_, **__):
        raise BankUnavailableError("lost")

    for name in ("__len__", "contents", "similar"):
        monkeypatch.setattr(Bank, name, lost)
    page = visit()
    expect(page.locator("main")).to_contain_text("cannot be reached")
    page.get_by_role("textbox").fill("Work out 3 + 7.")
    page.keyboard.press("Enter")
    expect(page.locator("p.answer")).to_contain_text("10")


def test_a_bank_is_browsed_before_its_filters_have_been_listed(visit, bank, monkeypatch):
    shown, contents = threading.Event(), bank.contents()
    monkeypatch.setattr(bank, "contents", lambda: shown.wait(60) and contents)
    page = visit("#bank")
    expect(page.get_by_role("article").first).to_be_visible()
    expect(page.locator(".filters select")).to_have_count(1)
    shown.set()
    expect(page.locator(".filters select")).to_have_count(2 + len(contents.columns))


def test_solving_by_keyboard_in_chinese_on_a_phone(visit):
    page = visit(locale="zh-CN", width=360)
    page.get_by_role("link", name="试题篮").focus()
    page.keyboard.press("Tab")  # the language
    page.keyboard.press("Tab")
    page.keyboard.type("🍎妈妈买了4千克苹果，每千克6元，付了50元，应找回多少元？\n")
    expect(page.locator("mark")).to_have_text(["4", "6", "50"])
    expect(page.locator(".problem")).to_contain_text("苹果，每千克")
    expect(page.locator("p.answer")).to_contain_text(re.compile("26元.*有把握"))
    expect(page.get_by_role("article")).to_contain_text("妈妈买了3千克苹果")

    page.get_by_role("button", name="换数字").press("Enter")
    page.get_by_role("dialog").get_by_role("button", name="加入试题篮").first.press("Enter")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="换数字")).to_be_focused()
    expect(page.get_by_role("link", name="试题篮")).to_contain_text("1")

    for name in ("题库", "查错", "批改", "平行卷", "试题篮"):
        page.get_by_role("link", name=name).first.press("Enter")
        expect(page).to_have_title(f"{name} · mathkin")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    press(page, "English")
    expect(page.get_by_role("heading", level=1)).to_have_text("Basket")


def test_an_unanswerable_problem_shows_no_answer(visit):
    page = visit()
    page.get_by_label("Problem").fill("Find the area of the shaded part in the figure.")
    press(page, "Solve")
    expect(page.locator(".solution")).to_contain_text("Cannot answer this")
    expect(page.locator("p.answer")).to_have_count(0)


def test_a_parallel_paper_says_where_the_bank_has_nothing(visit):
    page = visit("#parallel")
    paper = (
        "1. Ben buys 2 books at $7 each and pays with $20. How much change does he get?\n2. Name a prime.\n"
    )
    choose_file(page, "quiz.txt", paper)
    expect(page.get_by_text("Left out of the new paper")).to_contain_text("question 2")
    first, second = (page.get_by_role("article").nth(index) for index in (0, 1))
    before = first.locator(".stem").last.inner_text()
    first.get_by_role("button", name="Swap (1 of").click()
    expect(first.locator(".stem").last).not_to_have_text(before)
    expect(first.get_by_role("button", name="Swap (2 of")).to_be_focused()
    press(second, "Keep the original")
    expect(page.get_by_text("Left out of the new paper")).to_have_count(0)
    page.get_by_role("combobox", name="File").select_option("html")
    sheet = downloaded(page).read_text(encoding="utf-8")
    assert "Name a prime" in sheet and "Ben buys" not in sheet and before[:12] not in sheet


def test_a_wrong_key_is_corrected_and_a_duplicate_removed_and_restored(visit, bank):
    page = visit("#check")
    press(page, "Check every key")
    press(page.get_by_role("article").filter(has_text="x = 4").first, "Correct the key")
    press(page, "Save")
    expect(page.get_by_text("Corrected")).to_be_visible()
    assert bank.get("a/b").answer.endswith("3")

    page.get_by_text("Duplicates", exact=True).click()
    expect(page.locator(".side")).to_have_count(2)
    press(page.locator(".side").filter(has_text="#copy"), "Remove from bank")
    expect(page.get_by_text("No exercise is in the bank twice")).to_be_visible()
    assert bank.get("copy") is None
    page.keyboard.press("Control+z")
    expect(page.locator(".side")).to_have_count(2)


def test_filters_similar_exercises_and_markup(visit, bank):
    markup = '<img src="/probe.png" onerror="document.title=1"><script>document.title=1</script>'
    bank.add([Exercise(rf"Halve $\frac{{2}}{{3}}$. {markup}", concepts=[markup], extra={"grade": 9})])
    page = visit("#bank")
    page.get_by_label("grade").select_option("9")
    expect(page.get_by_role("article")).to_have_count(1)
    expect(page.locator("article mfrac")).to_be_visible()
    expect(page.locator("main img, main script")).to_have_count(0)
    page.get_by_label("grade").select_option("3")
    press(page.get_by_role("article").filter(has_text="Maya"), "Similar")
    expect(page.get_by_role("dialog").locator(".reasons").first).to_contain_text("change")


def test_the_sample_warns_and_messages_are_in_chinese(visit):
    page = visit("#bank", locale="zh-CN", is_temporary=True)
    expect(page.get_by_text("当前是示例题库")).to_be_visible()
    choose_file(page, "buses.csv", BUSES + "empty,,3\n")
    expect(page.locator(".report")).to_contain_text("关闭后就会丢失")
    expect(page.locator(".report td")).to_contain_text(["第 4 行", "题库中已有编号", "第 5 行", "没有题干"])
    choose_file(page, "scan.pdf", "%PDF")
    expect(page.get_by_role("alert")).to_contain_text("无法读取 .pdf 文件")


def test_the_token_comes_from_the_link_or_is_asked_for(visit):
    token = "a-token-for-the-tests"
    page = visit(f"#token={token}", token=token)
    expect(page.get_by_role("heading", level=1)).to_have_text("Solve a problem")
    assert token not in page.url
    page = visit(token=token)
    page.get_by_label("Token").fill(token)
    press(page, "Continue")
    expect(page.get_by_role("heading", level=1)).to_have_text("Solve a problem")


def test_the_api_reference_lists_every_route(visit, client):
    page = visit("docs")
    expect(page.locator("h3 code")).to_have_count(len(client.get("/openapi.json").json()["paths"]))
