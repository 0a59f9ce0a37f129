"""The report, in headless Chromium."""

import json
import runpy
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

from meshdb.errors import InputError
from meshdb.publish.report import page
from tests.dumps import article, load_dump, rows, run_cli
from tests.examples import ABSTRACT_MARK, MARKUP
from tests.shared import SHARED_DATA, needs_shared

pytestmark = pytest.mark.xdist_group("examples")


class Reader:
    def __init__(self, driver):
        self.driver = driver

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector
        )

    def wait_for(self, selector):
        return WebDriverWait(self.driver, 120, 0.05).until(lambda _: self.texts(selector))

    def click(self, selector):
        self.driver.find_element(By.CSS_SELECTOR, selector).click()

    def visit(self, path, width=1200):
        metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.driver.get(path.as_uri())
        self.wait_for("#listing tbody tr")

    def open(self, typed):
        self.driver.find_element(By.ID, "search").send_keys(typed)
        self.click("#listing tbody button")
        self.wait_for("#history-usage svg.marks")

    def assert_quiet(self):
        assert self.driver.get_log("browser") == []
        events = (json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance"))
        urls = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
        assert any(url.startswith("file:") for url in urls)
        assert [url for url in urls if not url.startswith(("file:", "data:", "blob:", "chrome"))] == []


@pytest.fixture(scope="module")
def driver():
    browser, service = shutil.which("chromium"), shutil.which("chromedriver")
    if not (browser and service):
        pytest.skip("chromium and chromedriver are not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for argument in ("--headless=new", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage"):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(service)) as opened:
        yield opened


@pytest.fixture
def reader(driver):
    yield Reader(driver)
    Reader(driver).assert_quiet()


@pytest.fixture(scope="module")
def report(example, tmp_path_factory):
    return example.report(tmp_path_factory.mktemp("report") / "report.html")


def test_it_opens_with_the_planted_drift_and_holds_no_abstract(reader, report):
    reader.visit(report)
    [indexing] = reader.texts(".finding.indexing")
    assert "Base Sequence, 2016 to 2017: its share of articles fell" in indexing
    reader.wait_for("[data-chart=backtest] svg.marks")
    assert len(reader.texts("[data-chart] svg.marks")) == 4
    assert len(reader.texts("#paper table")) == 3
    unpacked = reader.driver.execute_script(
        "return new Response(new Blob([Uint8Array.from(atob(histories.textContent), (c) => c.charCodeAt(0))])"
        ".stream().pipeThrough(new DecompressionStream('gzip'))).text()"
    )
    assert "Ferroptosis" in unpacked
    assert ABSTRACT_MARK not in unpacked + report.read_text("utf-8")


def test_sort_search_and_open_a_descriptor(reader, report, example):
    reader.visit(report)
    reader.click("[data-sort=articles]")
    most_used = "SELECT descriptor FROM descriptor_counts GROUP BY 1 ORDER BY sum(articles) DESC, lower(descriptor)"
    assert reader.texts("#listing tbody button") == [name for (name,) in rows(example, most_used)][:25]
    reader.open("mild COGNITIVE")
    assert reader.texts("#listing tbody button") == reader.texts("#history-name") == ["Cognitive Dysfunction"]
    assert "renamed from Mild Cognitive Impairment" in reader.texts("#history-changes")[0]
    assert "Asthma" in reader.wait_for("#history-neighbors svg.marks text")
    assert reader.wait_for("#history-f1 svg.marks .mark-rule line")
    points = reader.driver.find_elements(By.CSS_SELECTOR, "#history-usage .mark-symbol path")
    usage = rows(example, "SELECT year, articles FROM descriptor_usage WHERE descriptor = 'Cognitive Dysfunction'")
    for point, (year, articles) in zip(points, usage, strict=True):
        assert f"year: {year}" in point.get_attribute("aria-label")
        assert f"articles: {articles}" in point.get_attribute("aria-label")
    assert reader.texts("#history-links a") == ["MeSH browser", "PubMed"]


def test_markup_in_a_descriptor_or_a_title_is_text_and_a_phone_needs_no_sideways_scroll(reader, report):
    reader.visit(report, width=375)
    assert reader.driver.execute_script("return document.documentElement.scrollWidth <= innerWidth")
    reader.open("onerror")
    assert reader.texts("#history-name") == [MARKUP]
    reader.visit(report)
    reader.open("ferroptosis")
    assert all(MARKUP in title for title in reader.wait_for("#history-examples a"))
    assert MARKUP in reader.texts("#paper td")
    assert reader.texts("img, b") == []


def test_empty_sections_name_the_command_that_fills_them(reader, db, tmp_path):
    assert "meshdb load" in run_cli(db, "report", "--output", tmp_path / "report.html").stderr
    load_dump(db, 2015, [article(1, 2013, ["A", "B"]), article(2, 2014, ["A", "B"])])
    db.config(drop_top=0)
    reader.visit(db.report(tmp_path))
    for section, command in {"findings": "drift", "paper": "train", "weak": "weak label"}.items():
        assert f"meshdb {command}" in reader.texts(f"#{section} .missing code")
    reader.open("A")


@needs_shared
def test_the_report_of_real_articles(reader, db, tmp_path):
    samples = runpy.run_path(str(SHARED_DATA / "write_samples.py"))
    recent = [article for article in samples["articles"]() if article["year"] in (2014, 2015)]
    samples["write_dump"](tmp_path / "allMeSH_2016.zip", samples["dump_records"](recent, 2016), 2016)
    db.load(tmp_path / "allMeSH_2016.zip")
    db.drift()
    reader.visit(db.report(tmp_path))
    reader.click("[data-sort=articles]")
    assert reader.texts("#listing tbody button")[0] == "Humans"
    reader.open("base sequence")
    assert "Molecular Sequence Data" in reader.wait_for("#history-neighbors svg.marks text")


def test_neighbors_give_way_when_the_file_would_be_too_large(studied, tmp_path, monkeypatch):
    full = studied.report(tmp_path / "report.html").stat().st_size
    monkeypatch.setattr(page, "_MOST_HISTORY_BYTES", 0)
    assert studied.report(tmp_path / "report.html").stat().st_size < full


def test_it_overwrites_nothing_but_a_report(example, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match="not a meshdb report"):
        example.report(tmp_path)
