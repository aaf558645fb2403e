import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def opened(browser):
    """Opens a page, and checks afterwards that it raised nothing and fetched nothing."""
    page, surprises = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: surprises.append(error))
    page.on("console", lambda message: surprises.append(message.text))
    page.on("request", lambda r: r.url.endswith("report.html") or surprises.append(r.url))

    def open_page(path):
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert not surprises


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def rows(page, table="#topics"):
    return [
        [" ".join(cell.split()) for cell in row.locator("th, td").all_inner_texts()]
        for row in page.locator(f"{table} tbody tr").all()
    ]


def test_ranking_filters_and_click_through(opened, report, record):
    records = [
        record("Slow service.", ("service", "Slow", "negative"), shop="B"),
        record("Hello. The 😋 Pizzas were Great. Bye.", ("Pizzas", "Great", "positive"), shop="A"),
        {"error": "a bad row"},
        record("A great pizza.", ("pizza", "great", "positive"), shop="B"),
        record("The pizza was cold.", ("pizza", "cold", "negative"), shop="B"),
        record("Overpriced.", (None, "Overpriced", "negative")),
        record("We came at noon.", shop="A"),
    ]
    page = opened(report(records, "--group-by", "shop"))
    assert texts(page, "#summary") == ["Opinions were found in 5 of 6 texts."]
    assert rows(page) == [
        ["pizza", "3", "+ 2 − 1", "great (2), cold"],
        ["service", "1", "− 1", "slow"],
        ["(no target named)", "1", "− 1", "overpriced"],
    ]
    assert [row[:2] for row in rows(page, "#groups")] == [["B", "3"], ["A", "1"], ["(empty)", "1"]]

    page.click("#topics tbody button")
    assert texts(page, ".t") == ["Pizzas", "pizza", "pizza"]
    assert texts(page, ".l") == [" were ", " ", " was "]
    assert texts(page, ".o") == ["Great", "great", "cold"]
    assert texts(page, ".passage")[0] == "The 😋 Pizzas were Great."
    page.click("summary")
    page.get_by_text(records[1]["text"]).wait_for()

    page.click("#groups tbody button")
    assert [row[:2] for row in rows(page)] == [["pizza", "2"], ["service", "1"]]
    page.select_option("#sentiment", label="− negative")
    assert texts(page, ".passage") == ["The pizza was cold."]
    page.click("#back")
    page.fill("#search", "SLOW")
    assert texts(page, ".passage") == ["Slow service."]
    page.fill("#search", "noon")
    assert texts(page, "#topics") == ["No mentions fit these filters."]


def test_categories_come_first_and_a_sentence_is_evidence(opened, report, record):
    labels = (None, None, "negative"), ("waiter", None, "negative"), ("soup", "Good", "positive")
    review = record("We waited. The waiter left. Good soup.", *labels)
    review["triplets"][0]["sentence"] = {"start": 0, "end": 10}
    for item, category in zip(review["triplets"], ("service", "service", "food"), strict=True):
        item["category"] = category
    page = opened(report([review]))
    assert rows(page) == [
        ["service", "2", "− 2", "(no target named), waiter"],
        ["food", "1", "+ 1", "soup"],
    ]
    page.click("#topics tbody button")
    assert texts(page, ".s") == ["We waited.", "The ", " left."]
    assert rows(page, "#targets")[1] == ["waiter", "1", "− 1", "(implied)"]
    page.click("#targets tbody button")
    assert texts(page, "#heading") == ["service › (no target named): 1 mention"]
    assert texts(page, ".passage") == ["We waited."]


def test_users_text_stays_text(opened, report, record):
    odd = "</script><!--<script><img src=x>&amp;$style"
    text = f"\ud83d\u2028\x00\\ {odd} __proto__"
    page = opened(
        report(
            [record(text, (odd, "__proto__", odd), **{odd: odd})],
            *("--sentiments", f"constructor,{odd}", "--group-by", odd),
        )
    )
    assert rows(page) == [[odd, "1", f"{odd} 1", "__proto__"]]
    assert texts(page, ".t") == texts(page, ".label") == texts(page, "summary") == [odd]
    assert page.locator("img, script").count() == 2


def test_long_lists_are_drawn_in_parts(opened, report, record):
    page = opened(report([record("good tea", ("tea", "good", "positive"))] * 35))
    assert page.locator(".finding").count() == 30
    page.get_by_text("Show more (5 left)").click()
    assert page.locator(".finding").count() == 35


def test_errors_by_kind(opened, report, record):
    text = "The green tea was hot, and the cake dry."
    right = ("cake", "dry", "negative")
    gold = [record(text, ("green tea", "hot", "positive"), right)]
    page = opened(report([record(text, ("tea", "hot", "positive"), right)], gold=gold))
    assert "1 of 2 gold triplets" in page.text_content("#summary")
    assert "F1 0.500" in page.text_content("#summary")
    assert rows(page) == [["boundary", "1", "+ 1", "green tea"]]
    assert texts(page, ".label b") == ["Gold", "Predicted"]
    assert texts(page, ".t") == ["green tea", "tea"]
