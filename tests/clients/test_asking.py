"""An analyst's day at the desk."""

import os
import re
import zipfile
from datetime import datetime, timedelta

import pytest
from conftest import press, reaches, saved
from playwright.sync_api import expect

TABLE = (
    "county,year,gdp,debt\nAsh,2022,80,8\nAsh,2023,100,9\nElm,2022,50,4\nElm,2023,70,5\nOak,2022,30,1\nOak,2023,33,2\n"
)
QUESTION = "What do you want to know?"


def ask(page, question, table=None):
    if table:
        page.get_by_label("Tables (").set_input_files(table)
    page.get_by_label(QUESTION).fill(question)
    press(page, "Run")


def finding(page):
    return page.locator("#standing .finding")


def other_input(page, label):
    page.locator("#more-inputs > summary").click()
    return page.get_by_label(label, exact=True)


def completions(field):
    return field.evaluate("field => [...field.list.options].map(option => option.value)")


def bulletin(desk, month, revenue):
    rows = "".join(f"{name},{revenue + at}\n" for at, name in enumerate(["甲县", "乙县", "丙县"]))
    return desk.write("月报.csv", f"2024年1—{month}月各县主要指标\n县,一般公共预算收入(万元)\n{rows}")


def test_tables_are_kept_by_name_and_take_next_months_bulletin(desk, page):
    page.goto(desk.serve())
    page.get_by_label("Name them to keep them").fill("Bulletins")
    ask(page, "甲县的一般公共预算收入是多少？", bulletin(desk, 9, 900))
    expect(finding(page)).to_contain_text("900 万元")

    desk.servers[0].kill()
    page.goto(desk.serve())
    expect(page.get_by_label("Bulletins")).to_be_checked()
    page.get_by_role("link", name="Add or change").click()
    page.get_by_label("Add files").set_input_files(bulletin(desk, 10, 1020))
    expect(page.locator("#preview")).to_contain_text("Two files are called 月报.csv, and both are read")
    press(page, "Save")
    expect(page.locator("#preview")).to_contain_text("2 periods")
    ask(page, "甲县2024年10月当月的一般公共预算收入是多少？")
    expect(finding(page)).to_contain_text("120 万元")

    page.get_by_role("link", name="Tables", exact=True).click()
    page.get_by_role("link", name="Bulletins").click()
    assert "1—9月" in saved(page, page.get_by_role("link", name="Download").first).path().read_text("utf-8")
    page.get_by_text("Delete this set").click()
    press(page, "Delete it for good")
    expect(page.get_by_role("heading", name="Keep a new set")).to_be_visible()
    assert os.listdir(desk.folder / ".lockgate/kept-tables") == ["lock"]


def test_a_runs_tables_can_be_kept_afterwards_and_a_draft_checked_against_them(desk, page):
    page.goto(desk.serve())
    ask(page, "What was Ash's GDP in 2023?", desk.write("t.csv", TABLE))
    page.get_by_text("Keep these tables").click()
    page.get_by_label("Call them").fill("Yearbook")
    press(page, "Keep them")
    expect(page.get_by_label("Yearbook")).to_be_checked()
    page.get_by_role("link", name="Check", exact=True).click()
    page.get_by_label("The draft").set_input_files(desk.write("d.md", "In 2023 Ash's GDP was 101.\n"))
    press(page, "Check")
    expect(page.frame_locator("#report > iframe").locator("a.contradicted")).to_have_text("101")


def keep(page, url, name, table):
    page.goto(url + "/tables")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Files").set_input_files(table)
    press(page, "Keep them")
    expect(page.get_by_label(name)).to_be_checked()


def test_a_set_that_is_saved_from_an_older_tab_loses_no_file(desk, page):
    keep(page, desk.serve(), "Bulletins", bulletin(desk, 9, 900))
    page.get_by_role("link", name="Add or change").click()
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_label("Add files").set_input_files(bulletin(desk, 10, 1020))
    press(other, "Save")
    expect(other.get_by_label("Bulletins")).to_be_checked()
    page.get_by_label("Name", exact=True).fill("Monthly")
    press(page, "Save")
    page.get_by_role("link", name="Reload the page").click()
    expect(page.locator(".present :checked")).to_have_count(2)
    expect(page.get_by_label("Name", exact=True)).to_have_value("Monthly")


def test_a_typed_question_stays_with_the_tables_that_it_was_typed_for(desk, page):
    url, other = desk.serve(), page.context.new_page()
    keep(page, url, "Real", desk.write("t.csv", TABLE))
    page.goto(url)
    page.get_by_label(QUESTION).fill("What was Ash's GDP in 2023?")
    keep(other, url, "Trial", desk.write("t.csv", TABLE.replace("100", "999")))
    page.reload()
    expect(page.get_by_label("Real")).to_be_checked()
    press(page, "Run")
    expect(finding(page)).to_contain_text("GDP was 100")

    other.goto(url + "/tables")
    other.get_by_role("link", name="Real").click()
    other.get_by_text("Delete this set").click()
    press(other, "Delete it for good")
    expect(other.get_by_role("heading", name="Keep a new set")).to_be_visible()
    page.go_back()
    page.reload()
    expect(page.locator("[name=tables]:checked")).to_have_count(0)


def test_the_route_that_is_shown_is_the_one_that_the_run_takes(desk, page):
    page.goto(desk.serve())
    for question, workflow in [
        ("What is the GDP of Qinglan?", "data_question"),
        ("How did Qinglan do?", "general_monitoring"),
    ]:
        page.get_by_label(QUESTION).fill(question)
        expect(page.locator("#route")).to_have_attribute("data-workflow", workflow)
        assert desk.json("run", question)["workflow_id"] == workflow
    press(page, "What is the GDP of Qinglan County?")
    reaches(page, "succeeded")
    page.go_back()
    expect(page.get_by_label(QUESTION)).to_have_value("How did Qinglan do?")


def test_years_ahead_and_a_year_in_the_question_are_not_both_taken(desk, page):
    page.goto(desk.serve())
    page.get_by_label(QUESTION).fill("Forecast GDP of Qinglan to 2030")
    other_input(page, "Years ahead").fill("2")
    press(page, "Run")
    press(page, "Go by the fields")
    reaches(page, "needs_human_review")
    assert "in 2025" in desk.shown(page)["outputs"]["finding"]


def test_suggestions_come_from_the_data_and_each_is_answered(desk, page):
    url = desk.serve()
    page.goto(url)
    expect(page.locator("#suggested")).to_contain_text("Qinglan")
    page.get_by_label("Tables (").set_input_files(desk.write("t.csv", TABLE))
    expect(page.locator("#suggested")).to_contain_text("Ash")
    expect(page.locator("#suggested")).not_to_contain_text("Qinglan")
    suggested = page.locator("#suggested button").all_inner_texts()
    press(page, "Rank the counties by GDP in 2023")
    expect(finding(page)).to_contain_text("Ash at 100; Elm at 70; Oak at 33")
    expect(page.locator("#standing img")).to_be_in_viewport()
    assert page.locator("#standing img").evaluate("picture => picture.naturalWidth") > 100
    expect(page.get_by_label("Ask more about the same data")).to_be_in_viewport()
    assert len(suggested) == 6
    for question in suggested[1:]:
        press(page, question)
        expect(page.get_by_role("heading", name=question)).to_be_visible()
        reaches(page, "succeeded")


def test_what_is_short_is_added_and_a_runs_uploads_can_be_downloaded(desk, page):
    lines = desk.counties(12, "all.csv").read_text("utf-8").splitlines(keepends=True)
    first, more = desk.counties(3, "few.csv"), desk.write("more.csv", "".join(lines[:1] + lines[1 + 15 * 3 :]))
    page.goto(desk.serve())
    ask(page, "Give policy advice for Qinglan County", first)
    reaches(page, "needs_data")
    page.get_by_label("Add tables").set_input_files(more)
    expect(page.locator("#preview")).to_contain_text("12 counties")
    press(page, "Go on")
    reaches(page, "needs_human_review")
    expect(page.frame_locator("#report > iframe").locator("main")).to_contain_text(re.compile(r"of 12\b"))
    for file in first, more:
        download = saved(page, page.locator("#given-files").get_by_role("link", name=file.name))
        assert (download.suggested_filename, download.path().read_bytes()) == (file.name, file.read_bytes())


def test_a_file_that_changed_after_it_was_chosen_is_said_to_have_changed(desk, page):
    table = desk.write("t.csv", TABLE.replace("100", "1OO"))
    page.goto(desk.serve())
    page.get_by_label("Tables (").set_input_files(table)
    expect(page.locator("#preview .refusal")).to_contain_text("t.csv!C3")
    desk.write("t.csv", TABLE)
    os.utime(table, (0, table.stat().st_mtime + 60))
    ask(page, "What was Ash's GDP in 2023?")
    expect(page.get_by_text("t.csv has changed since you chose it")).to_be_visible()
    expect(page.get_by_text("cannot be reached")).to_have_count(0)
    # Run must not go on with the sample in its place.
    assert not page.locator("#ask").evaluate("form => form.checkValidity()")
    ask(page, "What was Ash's GDP in 2023?", table)
    expect(finding(page)).to_contain_text("GDP was 100")


def test_a_server_that_is_down_is_said_to_be(desk, page):
    page.goto(desk.serve())
    desk.servers[0].kill()
    desk.servers[0].wait()
    ask(page, "GDP?")
    expect(page.locator(".told")).to_contain_text("The server cannot be reached")


def test_an_unknown_county_offers_the_files_own_or_can_be_set_to_nothing(desk, page):
    url = desk.serve()
    for choose, title in [("Elm", "Elm"), (None, "covers all 3")]:
        page.goto(url)
        ask(page, "How did the economy of Zed County do in 2023?", desk.write("t.csv", TABLE))
        reaches(page, "needs_data")
        expect(page.locator(".reasons")).to_contain_text("it has Ash, Elm, Oak")
        expect(page.locator(".reasons")).to_contain_text("set “The county in focus” to nothing")
        county = page.get_by_role("combobox", name="The county in focus")
        expect(county.locator("option")).to_have_text(["", "Ash", "Elm", "Oak"])
        county.select_option(choose) if choose else page.get_by_label("Set it to nothing").first.check()
        press(page, "Go on")
        reaches(page, "succeeded")
        assert title in desk.shown(page)["outputs"]["finding"]


def test_an_input_that_was_given_can_be_taken_back(desk, page):
    run = desk.json("run", "Give policy advice for Qinglan County in 2023", "--input", "period=2021")
    page.goto(f"{desk.serve()}/runs/{run['run_id']}")
    expect(page.locator("#given")).to_contain_text("The year = 2021")
    page.get_by_text("Change its data or inputs").click()
    page.locator("#more-inputs > summary").click()
    page.get_by_label("Take it back").check()
    press(page, "Go on")
    expect(page.frame_locator("#report > iframe").locator("h1")).to_contain_text("2023")
    expect(page.locator("#given")).to_have_count(0)


def test_back_from_a_run_keeps_the_question_the_inputs_and_the_table(desk, page):
    page.goto(desk.serve())
    page.get_by_label("Tables (").set_input_files(desk.write("t.csv", TABLE))
    page.get_by_label(QUESTION).fill("How did the economy of Ash do?")
    other_input(page, "The year").fill("2022")
    press(page, "Run")
    reaches(page, "succeeded")
    page.go_back()
    expect(page.get_by_label("The year", exact=True)).to_have_value("2022")
    expect(page.get_by_label("The year", exact=True)).to_be_visible()
    expect(page.locator("#preview")).to_contain_text("3 counties")
    ask(page, "How did the economy of Elm do?")
    expect(page.frame_locator("#report > iframe").locator("h1")).to_have_text(re.compile("Elm.*2022"))
    page.get_by_role("link", name="Ask", exact=True).click()
    expect(page.get_by_label(QUESTION)).to_have_value("")


@pytest.mark.parametrize("choice, year", [("Go by the question", "2023"), ("Go by the fields", "2021")])
def test_a_leftover_input_never_overrides_a_new_question_in_silence(desk, page, choice, year):
    page.goto(desk.serve())
    page.get_by_label(QUESTION).fill("How did the economy of Qinglan do?")
    other_input(page, "The year").fill("2021")
    page.locator("#more-inputs > summary").click()
    ask(page, "How did the economy of Qinglan do in 2023?")
    expect(page.locator(".told")).to_contain_text("The question says “2023”, and the field “The year” says “2021”")
    assert desk.json("runs") == []
    press(page, choice)
    expect(page.frame_locator("#report > iframe").locator("h1")).to_contain_text(year)


def test_the_other_language_keeps_all_that_was_entered(desk, page):
    page.goto(desk.serve())
    page.get_by_label("Tables (").set_input_files(desk.write("t.csv", TABLE))
    page.get_by_label(QUESTION).fill("How did the economy of Ash do?")
    other_input(page, "The year").fill("2022")
    page.get_by_role("link", name="中文").click()
    expect(page.get_by_label("你想知道什么")).to_have_value("How did the economy of Ash do?")
    expect(page.get_by_label("年份", exact=True)).to_have_value("2022")
    expect(page.locator("#preview")).to_contain_text("3 个县")
    press(page, "运行")
    expect(page.frame_locator("#report > iframe").locator("h1")).to_have_text(re.compile("Ash.*2022"))


def test_fields_offer_the_files_metrics_in_words_and_the_methods_of_the_family(desk, page):
    page.goto(desk.serve())
    page.get_by_label("Tables (").set_input_files(desk.write("t.csv", "county,year,gdp,kites\nAsh,2023,1,2\n"))
    expect(page.locator("#preview")).to_contain_text("1 county")
    page.get_by_label(QUESTION).fill("Run a regression")
    assert completions(page.get_by_label("The metric to explain")) == ["GDP", "kites"]
    page.locator("#more-inputs > summary").click()
    family, method = (page.get_by_role("combobox", name=name, exact=True) for name in ("Kind of model", "Method"))
    assert not re.search(r"[a-z]_[a-z]", page.locator("#question").inner_text())
    method.select_option("random_effects")
    expect(page.locator(".route")).to_contain_text("Random-effects regression")
    family.select_option("forecasting")
    expect(method.locator("[value=arima]")).to_have_count(1)
    expect(method.locator("[value=random_effects]")).to_have_count(0)
    method.select_option("arima")
    expect(page.locator(".route")).to_contain_text("ARIMA")
    page.get_by_label(QUESTION).fill("Cluster the counties")
    expect(method.locator("[value=kmeans]")).to_have_count(1)
    expect(family).to_have_value("")


def test_a_stopped_run_offers_the_methods_of_the_family_that_is_chosen(desk, page):
    page.goto(f"{desk.serve()}/runs/{desk.json('run', 'Run a regression')['run_id']}")
    reaches(page, "needs_data")
    assert not re.search(r"[a-z]_[a-z]|\(the metric", page.locator("#standing").inner_text())
    page.locator("#more-inputs > summary").click()
    page.get_by_role("combobox", name="Kind of model").select_option("forecasting")
    method = page.get_by_role("combobox", name="Method", exact=True)
    expect(method.locator("[value=arima]")).to_have_count(1)
    expect(method.locator("[value=random_effects]")).to_have_count(0)


def test_a_table_with_both_year_and_period_asks_which_counts(desk, page):
    page.goto(desk.serve())
    page.get_by_label("Tables (").set_input_files(
        desk.write("t.csv", "county,year,period,gdp\nAsh,2022,1,80\nAsh,2023,2,9\n")
    )
    expect(page.locator("#preview .refusal")).to_contain_text("Say which does with “Column of the period”")
    page.get_by_label("Column of the period").fill("year")
    ask(page, "What was Ash's GDP in 2022?")
    expect(finding(page)).to_contain_text("GDP was 80")


@pytest.mark.parametrize("width", [1280, 390])
def test_a_figures_evidence_opens_on_the_screen(desk, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(f"{desk.serve()}/runs/{desk.json('run', 'How did the economy of Qinglan do?')['run_id']}")
    report = page.frame_locator("#report > iframe")
    report.locator("a.figure").first.click()
    expect(report.locator(".fact:visible")).to_be_in_viewport(ratio=0.99)


def test_on_a_phone_the_downloads_come_first_in_chinese_and_names_keep_to_one_line(desk, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{desk.serve()}/runs/{desk.json('run', '青岚县对标分析')['run_id']}?lang=zh")
    word = page.get_by_role("link", name="Word")
    expect(word).to_be_in_viewport()
    assert saved(page, word).suggested_filename == "青岚县-对标分析报告.docx"
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    lines = "cell => { const all = new Range(); all.selectNodeContents(cell); return all.getClientRects().length }"
    names = (
        page.frame_locator("#report > iframe").get_by_role("cell", name=re.compile("^(..县|一般公共预算收入)$")).all()
    )
    assert len(names) > 5 and {cell.evaluate(lines) for cell in names} == {1}


def test_times_are_in_the_readers_zone(desk, browser):
    desk.env["TZ"] = "UTC"
    run, url = desk.json("run", "What was Qinglan's GDP?"), desk.serve()
    local = (datetime.fromisoformat(run["started_at"][:19]) + timedelta(hours=8)).strftime("%Y-%m-%d %H:%M")
    page = browser.new_page(timezone_id="Asia/Shanghai")
    for address in "/runs", f"/runs/{run['run_id']}":
        page.goto(url + address)
        expect(page.locator("time").first).to_have_text(local)


def test_markdown_is_downloaded_with_its_charts(desk, page):
    page.goto(f"{desk.serve()}/runs/{desk.json('run', 'How did the economy of Qinglan do?')['run_id']}")
    archive = zipfile.ZipFile(saved(page, page.get_by_role("link", name="Markdown")).path())
    report, *pictures = archive.namelist()
    assert pictures and re.findall(r"!\[.*\]\((.*)\)", archive.read(report).decode()) == pictures
    assert all(b"<svg" in archive.read(picture) for picture in pictures)


def test_a_bad_edit_of_the_catalogue_shows_on_the_ask_page(desk, page):
    desk.write("lockgate.yaml", "")
    desk.write("workflows/w.yaml", "workflow_id: w\nsteps: [{id: a, node: set, with: {value: 1}}]")
    url = desk.serve()
    desk.write("workflows/w.yaml", "workflow_id: w\nsteps: [{id: a, node: sett, with: {value: 1}}]")
    while page.request.get(url + "/health").json()["catalog_is_current"]:
        page.wait_for_timeout(50)
    page.goto(url)
    expect(page.locator("#diagnostics")).to_contain_text("Did you mean `set`?")
    ask(page, "go")
    reaches(page, "succeeded")


def test_a_stopped_run_names_a_field_where_the_terminal_names_a_flag(desk, page):
    page.goto(desk.serve())
    ask(page, "Industry diagnosis of Ash", desk.write("t.csv", TABLE))
    reaches(page, "needs_data")
    expect(page.locator("#standing")).to_contain_text("name the sectors' columns with “")
    expect(page.locator("#standing")).not_to_contain_text("--input")
