"""The report, as headless Chromium shows it."""

import os
import shutil
from pathlib import Path

import pytest
from support import SAMPLE, build_conllx, format_rows, parse_rows, run_successfully

from unsrl_cli.core.roles import normalize_role


@pytest.fixture(scope="module")
def browser():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("chromium and chromedriver are not on PATH")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    quiet = "headless disable-gpu disable-quic disable-background-networking disable-component-update disable-sync"
    for flag in quiet.split() + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        driver.implicitly_wait(5)
        yield driver


def open_report(browser, text, *options):
    run_successfully("report", "-o", "report.html", *options, stdin=text)
    browser.get(Path("report.html").resolve().as_uri())
    return lambda selector: browser.find_element("css selector", selector)


def test_search_leads_to_a_verbs_roles(browser, labelled_sample):
    find_element = open_report(browser, labelled_sample)
    find_element("#search").send_keys("buy\n")
    assert find_element("#verb-list [aria-current]").text.startswith("buy")
    assert all(text in find_element("#verb").text for text in ("buy", "A0", "agent", "Fillers", "subject", "bought"))
    assert not find_element("#scores-link").is_displayed()
    find_element("a[href='#legend']").click()
    assert "AM-TMP" in find_element("#legend-view:not([hidden])").text
    assert browser.get_log("browser") == []


def test_gold_adds_scores(browser, labelled_sample):
    find_element = open_report(browser, labelled_sample, "--gold", SAMPLE)
    find_element("#scores-link").click()
    assert all(
        text in find_element("#scores-view:not([hidden])").text for text in ("SyntF", "Confusion matrix", "Worst verbs")
    )


def test_report_escapes_html_in_tokens(browser):
    word = "</script><!--<img src=x onerror=document.title=1>"
    sentence = parse_rows(build_conllx("a/NN/2/nsubj b/VBD/0/root"))[0]
    for row in sentence:
        row[1] = row[2] = word
    find_element = open_report(browser, run_successfully("silver", stdin=format_rows([sentence])))
    assert word in find_element("#verb h2").text
    assert browser.execute_script("return [document.images.length, document.title]") == [0, "Semantic roles"]


def test_size_stays_bounded(monkeypatch):
    monkeypatch.setattr("unsrl_cli.report.summary.MAX_VERBS", 20)
    texts = (
        "".join(build_conllx(f"n{n}/NN/2/nsubj v{n // 2}/VBD/0/root") for n in range(count)) for count in (100, 3000)
    )
    small, large = (len(run_successfully("report", stdin=run_successfully("silver", stdin=text))) for text in texts)
    assert large < 1.05 * small


def build_purchases(count):
    """Return labelled sentences with one verb and `count` distinct buyers, whose role is A0."""
    sentences = (build_conllx(f"buyer{n}/NN/2/nsubj paid/VBD/0/root/pay ././2/punct") for n in range(count))
    comments = "# newdoc id = <a>.txt\n# sent_id = s{0}\n# text = buyer{0} paid.\n# role pay.01 A0 = payer\n"
    blocks = run_successfully("silver", stdin="".join(sentences)).replace("ARG", "A0").split("\n\n")[:-1]
    return "".join(f"{comments.format(number)}{block}\n\n" for number, block in enumerate(blocks))


def test_all_fillers_and_more_examples_can_be_listed(browser):
    find_element = open_report(browser, build_purchases(500))
    assert "buyer499" not in find_element("#verb").text
    assert "pay.01: payer" in find_element("#verb").text
    for button in browser.find_elements("css selector", "#verb button"):
        button.click()
    assert "buyer499" in find_element("#verb").text
    assert "did not fit" not in find_element("#verb").text
    assert "buyer49 paid.\n<a>.txt, sentence s49" in find_element("#verb").text


def test_fillers_and_examples_stay_within_budgets(browser, monkeypatch):
    monkeypatch.setattr("unsrl_cli.report.summary.MAX_EXTRA_FILLERS", 4)
    monkeypatch.setattr("unsrl_cli.report.summary.MAX_EXTRA_EXAMPLES", 1)
    monkeypatch.setattr("unsrl_cli.report.summary._TRIM_INTERVAL", 20)
    find_element = open_report(browser, build_purchases(100))
    for button in browser.find_elements("css selector", "#verb button"):
        button.click()
    assert "Rarer fillers, with 90 uses, did not fit." in find_element("#verb").text
    assert len(browser.find_elements("css selector", "cite")) == 3


def test_count_stays_beside_its_bar_at_phone_width(browser, labelled_sample):
    open_report(browser, labelled_sample)
    metrics = {"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    meters, counts = (browser.find_elements("css selector", selector) for selector in ("meter", "meter + *"))
    gaps = [(c.rect["x"] - m.rect["x"], abs(c.rect["y"] - m.rect["y"])) for m, c in zip(meters, counts, strict=True)]
    page_width = browser.execute_script("return document.documentElement.scrollWidth")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert gaps and all(0 < x < 100 and y < 10 for x, y in gaps)
    assert page_width == 320


def test_only_propbank_spellings_are_shortened(browser):
    open_report(browser, build_purchases(1))
    roles = ["ARG0", "R-ARGM-TMP", "ARG", "TARGET", "ARGUER"]
    assert browser.execute_script("return arguments[0].map(normalizeRole)", roles) == list(map(normalize_role, roles))


def test_undefined_scores_are_dashes(browser):
    Path("gold.conll").write_text(build_conllx("Hello/UH/0/root"))
    find_element = open_report(browser, build_conllx("Hello/UH/0/root"), "--gold", "gold.conll")
    find_element("#scores-link").click()
    assert "identification - - -" in find_element("#scores-view:not([hidden])").text
    assert browser.get_log("browser") == []
