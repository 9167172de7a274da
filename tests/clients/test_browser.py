"""The desk's main paths, from end to end."""

import csv
import json
import re
import urllib.request
import zipfile

from conftest import press, reaches, saved
from openapi_spec_validator import validate
from playwright.sync_api import expect


def test_a_follow_up_needs_no_second_upload(desk, page):
    page.goto(desk.serve())
    page.get_by_label("Tables (").set_input_files(desk.write("t.csv", "county,year,gdp\nAsh,2022,80\nAsh,2023,100\n"))
    page.get_by_label("What do you want to know?").fill("What was Ash's GDP in 2023?")
    press(page, "Run")
    expect(page.locator(".finding")).to_contain_text("GDP was 100")
    page.get_by_label("Ask more about the same data").fill("and 2022?")
    press(page, "Ask")
    expect(page.locator(".finding")).to_contain_text("in 2022, GDP was 80")


def test_upload_ask_be_blocked_add_data_follow_a_figure_approve_and_download(desk, page):
    page.goto(desk.serve())
    page.get_by_label("Tables (").set_input_files(desk.counties(3, "few.csv"))
    expect(page.locator("#preview")).to_contain_text("3 counties, 15 periods")
    page.get_by_label("What do you want to know?").press_sequentially("Give policy advice for Qinglan County")
    expect(page.locator("#route a")).to_have_attribute("href", "/catalog/workflows/policy_decision")
    press(page, "Run")
    reaches(page, "needs_data")
    expect(page.locator("#standing")).to_contain_text("(have 3)")
    expect(page.locator(".node[data-outcome=blocked]").first).to_be_visible()

    table = desk.counties(40, "more.csv")
    page.get_by_label("few.csv").uncheck()
    page.get_by_label("Add tables").set_input_files(table)
    expect(page.locator("#preview")).to_contain_text("40 counties")
    press(page, "Go on")
    reaches(page, "needs_human_review")

    report = page.frame_locator("#report > iframe")
    fact = report.locator(".fact").filter(has_text="Qinglan County · 2023 · Fiscal self-sufficiency =").first
    figure = report.locator(f"a[href='#{fact.get_attribute('id')}']").first
    expect(fact).to_be_hidden()
    figure.click()
    expect(fact).to_be_visible()
    rows, cells = list(csv.reader(table.open(encoding="utf-8"))), re.findall(r"csv!([A-Z])(\d+)", fact.inner_text())
    revenue, expenditure = (float(rows[int(row) - 1][ord(column) - ord("A")]) for column, row in cells)
    assert f"= {100 * revenue / expenditure:.2f}%" in fact.inner_text()

    page.get_by_label("Your name").first.fill("Reviewer")
    press(page, "Approve")
    reaches(page, "succeeded")
    expect(page.locator("#history")).to_contain_text("Reviewer approved")
    word = saved(page, page.get_by_role("link", name="Word").first)
    assert not word.suggested_filename.startswith("draft")
    assert "Qinglan" in zipfile.ZipFile(word.path()).read("word/document.xml").decode()

    page.goto("file://" + desk.json("trace", page.url.rsplit("/", 1)[1], "--html")["file"])
    figure.click()
    expect(fact).to_be_visible()


WORKFLOW = """
workflow_id: memo
required_inputs: [count]
roles: [writer]
tools: [wait]
forbid_self_approval: true
outputs: [memo_path]
steps:
  - {id: first, node: set, with: {value: [{entity: A, period: 2023, metric: gdp, value: 120}]}}
  - {id: slow, node: tool, with: {tool: wait}}
  - {id: words, node: role, with: {role: writer, evidence: "{{ first }}"}}
  - {id: memo, node: render, with: {artifact: memo_path}}
"""


def test_sign_in_watch_a_run_see_an_unsupported_figure_and_reword_it(desk, page):
    desk.write("lockgate.yaml", "inputs: {count: {type: integer, label: 数量}}")
    desk.write(".env", "LLM_BASE_URL=script:script.yaml")
    desk.write("workflows/memo.yaml", WORKFLOW)
    desk.write("script.yaml", "rules: [{reply: 'A 2023 gdp 为 999。<img src=x onerror=alert(1)>'}]")
    desk.write("roles/writer.md", "---\nrole_id: writer\nconfidence_policy: evidence_required\n---\nBe brief.")
    desk.write("artifacts/memo_path.md", "---\nartifact_id: memo_path\nformal: false\n---\n{{ words }}")
    desk.write("tools/wait.yaml", "{tool_id: wait, command: [sh, -c, 'until [ -e go ]; do sleep 0.05; done']}")
    tokens = [desk.token(name) for name in ("甲", "乙")]

    def sign_in(token):
        page.get_by_label("你的令牌").fill(token)
        press(page, "登录")

    page.goto(desk.serve())
    page.get_by_role("link", name="中文").click()
    sign_in("wrong")
    expect(page.get_by_role("alert")).to_be_visible()
    sign_in(tokens[0])
    page.get_by_label("你想知道什么").fill("写一份备忘")
    page.get_by_label("数量").fill("many")
    press(page, "运行")
    expect(page.get_by_role("alert")).to_contain_text("必须是整数")
    page.get_by_label("数量").fill("")
    press(page, "运行")
    reaches(page, "needs_data")
    expect(page.get_by_role("heading", name="写一份备忘")).to_be_visible()
    page.get_by_label("数量").fill("3")
    press(page, "继续运行")

    expect(page.locator("[data-step=first]")).to_have_attribute("data-outcome", "ok")
    reaches(page, "running")
    desk.write("go", "")
    reaches(page, "needs_human_review")
    expect(page.frame_locator("iframe").locator("mark").first).to_have_text("999〔⚠ 无依据〕")
    expect(page.get_by_role("button", name="批准")).to_be_disabled()
    page.locator("[data-step=words]").click()
    expect(page.locator(".call").get_by_text("Be brief.").first).to_be_visible()

    address = page.url
    press(page, "退出")
    page.goto(address)
    sign_in(tokens[1])
    page.locator("#parts > summary").click()
    page.locator(".part summary").click()
    page.get_by_label("直接改写").fill("A 2023 gdp 为 120。")
    page.get_by_role("button", name="退回").click()
    expect(page.locator("#changes ins").first).to_have_text("+ A 2023 gdp 为 120。")
    page.get_by_label("意见").fill("不再需要")
    press(page, "驳回")
    reaches(page, "rejected")
    assert [review["by"] for review in desk.json("show", page.url.rsplit("/", 1)[1])["reviews"]] == ["乙", "乙"]


LEDGER = """
workflow_id: total
outputs: [memo_path]
steps:
  - {id: ledger, node: load_table, with: {table: ledger, columns: {who: text, amount: number}}}
  - {id: rows, node: query, with: {from: "{{ ledger }}"}}
  - {id: memo, node: render, with: {artifact: memo_path}}
human_review_policy: required_before_policy_circulation
"""


def test_a_replacement_table_is_read_as_it_is_previewed_and_the_settings_show(desk, page):
    desk.write("lockgate.yaml", "")
    desk.write("workflows/total.yaml", LEDGER)
    memo = "---\nartifact_id: memo_path\nformal: false\n---\nThe amount is {{ rows.rows[0].amount }} in all."
    desk.write("artifacts/memo_path.md", memo)
    desk.write("old.csv", "who;amount\nA;2,5\n")
    run = desk.json("run", "--data", "old.csv", "--decimal", "comma")
    page.goto(f"{desk.serve()}/runs/{run['run_id']}")
    report, amount = page.frame_locator("#report > iframe").locator("body"), page.locator("#preview td").last
    expect(report).to_contain_text("read with these settings: decimal “comma”")

    page.get_by_text("Change its data or inputs").click()
    expect(page.get_by_label("Decimal mark")).to_be_visible()
    expect(page.get_by_label("Decimal mark")).to_have_value("comma")
    page.get_by_label("old.csv").uncheck()
    page.get_by_label("Add tables").set_input_files(desk.write("new.csv", "who,amount\nA,1.234\n"))
    expect(amount).to_have_text("1234")
    page.get_by_label("Decimal mark").select_option("")
    expect(amount).to_have_text("1.234")
    press(page, "Go on")
    expect(report).to_contain_text("The amount is 1.234 in all.")
    expect(report).not_to_contain_text("read with these settings")


def test_the_forms_work_without_javascript(desk, browser):
    page = browser.new_page(java_script_enabled=False)
    page.goto(desk.serve() + "/?lang=en")
    page.get_by_label("What do you want to know?").fill("How did Qinglan County do in 2023?")
    press(page, "Run")
    expect(page.get_by_role("heading", name="How did Qinglan County do in 2023?")).to_be_visible()


def test_the_openapi_document_is_valid(desk):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    document = json.load(opener.open(desk.serve() + "/openapi.json"))
    validate(document)
    assert "429" in document["paths"]["/api/runs"]["post"]["responses"]


def test_a_draft_is_checked_and_each_claim_opens_its_cells(desk, page):
    page.goto(desk.serve())
    page.get_by_role("link", name="Check", exact=True).click()
    draft = "# Ash in 2023\n\nGDP was 100 yuan. Revenue rose 20%. It has 43 schools.\n"
    table = "county,year,gdp (yuan),revenue (yuan)\nAsh,2022,80,8\nAsh,2023,100,10\n"
    page.get_by_label("The draft").set_input_files(desk.write("d.md", draft))
    page.get_by_label("The tables that it rests on").set_input_files(desk.write("t.csv", table))
    press(page, "Check")
    reaches(page, "needs_human_review")
    marked = page.frame_locator("#report > iframe")
    expect(marked.locator("a.supported")).to_have_text("100 yuan")
    expect(marked.locator("a.unchecked")).to_have_text("43")
    marked.locator("a.contradicted").click()
    expect(marked.locator(".fact:visible")).to_contain_text("by the data it is up 25%")
    expect(marked.locator(".fact:visible")).to_contain_text("t.csv!D3")
