"""A reviewer's day at the desk."""

import re

import pytest
from conftest import press, reaches, saved
from playwright.sync_api import expect

MEMO = """
workflow_id: memo
roles: [writer]
outputs: [memo_path]
human_review_policy: always
steps:
  - {id: facts, node: set, with: {value: [{entity: A, period: 2023, metric: gdp, value: 120}]}}
  - {id: body, node: role, with: {role: writer, evidence: "{{ facts }}", fallback: Sales rose in the north.}}
  - {id: summary, node: role, with: {role: writer, evidence: "{{ facts }}", prompt: "Sum up: {{ body }}", fallback: A good year.}}
  - {id: memo, node: render, with: {artifact: memo_path}}
"""

LETTERS = """
workflow_id: memo
roles: [writer]
outputs: [memo_path]
human_review_policy: always
steps:
  - id: letters
    for_each:
      in: range(35) | list
      as: number
      steps: [{id: letter, node: role, with: {role: writer, fallback: "Dear reader {{ number }}."}}]
  - {id: memo, node: render, with: {artifact: memo_path}}
"""


def catalogue(desk, workflow=MEMO, body="{{ summary }}\n\n## Detail\n\n{{ body }}", reply=None):
    desk.write("lockgate.yaml", "")
    desk.write("workflows/memo.yaml", workflow)
    policy = "confidence_policy: evidence_required\n" if reply else ""
    desk.write("roles/writer.md", f"---\nrole_id: writer\n{policy}---\nBe brief.")
    desk.write("artifacts/memo_path.md", f"---\nartifact_id: memo_path\nformal: false\n---\n# Memo\n\n{body}")
    if reply:
        desk.env["LLM_BASE_URL"] = "script:script.yaml"
        desk.write("script.yaml", f"rules: [{{reply: '{reply}'}}]")


def opened(desk, page, **memo):
    catalogue(desk, **memo)
    run = desk.json("run", "Write a memo")["run_id"]
    page.goto(f"{desk.serve()}/runs/{run}")
    page.locator("#review").get_by_label("Your name").fill("Reviewer")
    return run


def report(page):
    return page.frame_locator("#report > iframe")


def reword(page, old, new):
    """In the report, where the words stand."""
    editor = (
        report(page)
        .locator(".edit")
        .filter(has=report(page).locator(f"xpath=self::*[following-sibling::*[1][.='{old}']]"))
    )
    editor.locator("summary").click()
    editor.get_by_label("Change the wording yourself").fill(new)


def signs_in(page, token):
    page.get_by_label("Your token").fill(token)
    press(page, "Sign in")


def test_approving_over_a_correction_asks_first_and_can_send_it_back(desk, page):
    opened(desk, page)
    reword(page, "A good year.", "A fair year.")
    press(page, "Approve")
    expect(page.locator(".told")).to_contain_text("You have not sent back your changes")
    assert desk.shown(page)["reviews"] == []
    press(page, "Send my changes back")
    expect(report(page).locator("p", has_text="A fair year.")).to_be_visible()
    press(page, "Approve")
    reaches(page, "succeeded")
    assert "A fair year." in saved(page, page.get_by_role("link", name="Markdown")).path().read_text()
    expect(page.locator("#unsent-text")).to_have_count(0)


def test_a_correction_is_dropped_only_when_the_reviewer_says_so_also_without_a_script(desk, browser):
    page = browser.new_page(java_script_enabled=False, locale="en-GB")
    opened(desk, page)
    page.locator("#parts > summary").click()
    page.locator(".part summary").first.click()
    page.get_by_label("Change the wording yourself").first.fill("Sales fell.")
    press(page, "Approve")
    assert desk.json("runs")[0]["status"] == "needs_human_review"
    press(page, "Approve all the same")
    reaches(page, "succeeded")
    expect(report(page).locator("main")).to_contain_text("Sales rose in the north.")


def test_several_parts_go_back_as_one_revision_though_one_reads_the_other(desk, page):
    run = opened(desk, page)
    reword(page, "A good year.", "A poor year.")
    reword(page, "Sales rose in the north.", "Sales fell in the north.")
    page.reload()
    expect(report(page).get_by_label("Change the wording yourself").first).to_have_value("A poor year.")
    page.locator("#review").get_by_label("Your name").fill("Reviewer")
    press(page, "Send back")
    expect(page.locator("#changes h2")).to_have_text("Changed in revision 2")
    reaches(page, "needs_human_review")
    expect(report(page).locator("main > p").filter(has_text=re.compile("year|north"))).to_have_text(
        ["A poor year.", "Sales fell in the north."]
    )
    assert [(review["step"], review["void"]) for review in desk.json("show", run)["reviews"]] == [
        ("body", False),
        ("summary", False),
    ]


def test_every_part_has_its_own_name_and_is_edited_where_it_stands(desk, page):
    opened(desk, page, workflow=LETTERS, body="{% for letter in letters %}\n{{ letter }}\n\n{% endfor %}")
    expect(report(page).locator(".edit")).to_have_count(35)
    assert len(set(page.locator(".part").evaluate_all("parts => parts.map(part => part.dataset.name)"))) == 35
    reword(page, "Dear reader 33.", "Dear friend.")
    press(page, "Send back")
    expect(page.locator("#changes ins").first).to_have_text("+ Dear friend.")
    assert [review["step"] for review in desk.shown(page)["reviews"]] == ["letters[33]/letter"]


def test_the_parts_of_a_plan_are_named_after_their_reports(desk, page):
    page.goto(f"{desk.serve()}/runs/{desk.json('run', '青岚县十五五规划')['run_id']}?lang=zh")
    names = page.locator(".part").evaluate_all("parts => parts.map(part => part.dataset.name)")
    assert len(names) == len(set(names)) > 10 and "风险预警报告 · 撰写结论" in names
    page.locator("#other-reports summary", has_text="风险预警报告").click()
    expect(
        page.frame_locator("iframe[title=风险预警报告]").get_by_label("修改 风险预警报告 · 撰写结论")
    ).to_be_visible()


def test_approving_over_an_unsupported_figure_asks_first_and_no_page_says_red_of_what_is_black(desk, page):
    opened(desk, page, reply="In 2023 the gdp of A was 999.")
    expect(page.locator(".legend")).to_contain_text("red")
    expect(report(page).locator("mark").first).to_have_css("color", "rgb(176, 0, 32)")
    press(page, "Approve")
    expect(page.locator(".told")).to_contain_text("“999” is unsupported")
    assert desk.shown(page)["status"] == "needs_human_review"
    press(page, "Approve all the same")
    reaches(page, "succeeded")
    expect(report(page).locator("hr ~ p").filter(has_text="“999” is unsupported").first).to_be_visible()
    expect(page.locator(".legend")).to_contain_text("lists them at its foot")
    expect(page.locator(".legend")).not_to_contain_text("red")


def test_a_rejection_needs_a_reason_which_leads_the_page(desk, page):
    opened(desk, page)
    press(page, "Reject")
    expect(page.locator(".told")).to_contain_text("why you reject it")
    page.get_by_label("Comment").fill("The wrong year")
    press(page, "Reject")
    expect(page.locator(".stage > header")).to_contain_text("Reviewer rejected it: The wrong year")
    expect(report(page).locator("blockquote").first).to_have_text("REJECTED. Do not circulate.")
    expect(report(page).locator("body")).not_to_contain_text("approved")
    assert saved(page, page.get_by_role("link", name="Word")).suggested_filename.startswith("rejected-")


def test_an_open_page_follows_the_run_and_loses_nothing_that_was_typed(desk, page):
    run = opened(desk, page)
    reword(page, "A good year.", "A fair year.")
    page.get_by_label("Comment").fill("Checked the north")
    desk.write("new.txt", "A fine year.")
    desk.json("review", run, "revise", "--step", "summary", "--text", "new.txt", "--by", "Other")
    expect(report(page).locator("p", has_text="A fine year.")).to_be_visible()
    # The edit was of words that are gone, and must not replace what its writer has not read.
    expect(page.locator("#unsent-text pre")).to_have_text("A fair year.")
    expect(page.get_by_label("Comment")).to_have_value("Checked the north")
    press(page, "Approve")
    expect(page.locator(".told")).to_contain_text("The run has changed since you opened this page")
    desk.json("review", run, "approve", "--revision", "2", "--by", "Other")
    reaches(page, "succeeded")
    page.reload()
    expect(page.locator("#unsent-text pre")).to_have_text(["A fair year.", "Checked the north"])
    press(page, "Discard it")
    page.reload()
    expect(page.locator("#unsent-text")).to_have_count(0)


@pytest.mark.parametrize(
    "language, approve, reload", [("en", "Approve", "Reload the page"), ("zh", "批准", "刷新页面")]
)
def test_a_verdict_that_comes_too_late_is_told_to_reload(desk, page, language, approve, reload):
    page.route("**/records", lambda route: route.abort())
    run = opened(desk, page)
    page.goto(f"{page.url}?lang={language}")
    page.locator("#review [name=by]").fill("Reviewer")
    desk.write("new.txt", "A fine year.")
    desk.json("review", run, "revise", "--step", "summary", "--text", "new.txt", "--by", "Other")
    press(page, approve)
    expect(page.locator(".told")).to_contain_text("Other")
    expect(page.locator(".told")).not_to_contain_text("lockgate")
    page.get_by_role("link", name=reload).click()
    expect(report(page).locator("p", has_text="A fine year.")).to_be_visible()


def test_somebody_who_was_signed_out_signs_in_again_and_their_comment_is_still_there(desk, page):
    catalogue(desk)
    run, token = desk.json("run", "Write a memo")["run_id"], desk.token("Reviewer")
    url = desk.serve()
    page.goto(f"{url}/sign-in?then=/runs/{run}&utm_source=mail")
    signs_in(page, token)
    page.get_by_label("Comment").fill("Looks right")
    page.context.clear_cookies()
    press(page, "Approve")
    with page.expect_popup() as other:
        page.get_by_role("link", name="Sign in in a new tab").click()
    signs_in(other.value, token)
    reaches(other.value, "needs_human_review")
    press(page, "Approve")
    expect(page.locator("#history")).to_contain_text("Reviewer approved Looks right")


def test_what_one_person_typed_is_neither_shown_to_the_next_nor_sent_in_their_name(desk, page):
    catalogue(desk)
    run, tokens = desk.json("run", "Write a memo")["run_id"], [desk.token(name) for name in ("甲", "乙")]
    page.goto(f"{desk.serve()}/runs/{run}")
    signs_in(page, tokens[0])
    page.get_by_label("Comment").fill("Only mine")
    other = page.context.new_page()
    other.goto(page.url)
    press(other, "Sign out")
    signs_in(other, tokens[1])
    expect(other.locator(".top")).to_contain_text("乙")
    press(page, "Approve")
    expect(page.locator(".told")).to_contain_text("乙 is signed in now")
    page.reload()
    expect(page.get_by_label("Comment")).to_have_value("")
    assert desk.shown(page)["reviews"] == []


def test_an_edit_that_cannot_be_carried_out_as_meant_is_refused_by_its_name(desk, page):
    opened(desk, page, reply="It went well.")
    page.locator("#parts > summary").click()
    part = page.locator(".part").first
    part.locator("summary").click()
    for words, note, said in [("", "", "(1)” cannot be empty"), ("Mine.", "Shorter", "only one can count")]:
        part.get_by_label("Change the wording yourself").fill(words)
        part.get_by_label("Or tell the role").fill(note)
        press(page, "Send back")
        expect(page.locator(".told")).to_contain_text(said)


PAPERS = """
workflow_id: memo
inputs: {papers: {type: files}}
roles: [writer]
steps:
  - id: each
    for_each:
      in: input.papers
      as: file
      steps:
        - {id: paper, node: read_document, with: {document: "{{ file }}"}}
        - {id: words, node: role, with: {role: writer, fallback: "About {{ paper.name }}"}}
        - {id: sign, node: human_review, with: {message: "Sign {{ paper.name }}?"}}
"""


def test_steps_that_wait_side_by_side_go_by_their_files_and_none_passes_over_an_edit(desk, page):
    catalogue(desk, PAPERS)
    desk.write("a.md", "One"), desk.write("b.md", "Two")
    page.goto(f"{desk.serve()}/runs/{desk.json('run', '--input', 'papers=a.md,b.md', '--lang', 'en')['run_id']}")
    assert not re.search(r"each\[|\.lockgate|ticket", page.locator(".stage").inner_text())
    first = page.locator(".verdict").first
    first.get_by_label("Your name").fill("Reviewer")
    first.get_by_role("button", name="Approve").click()
    expect(page.locator("#history")).to_contain_text("Reviewer approved “Sign a.md?”")
    page.locator("#parts > summary").click()
    part = page.locator(".part", has_text="b.md · ")
    part.locator("summary").click()
    part.get_by_label("Change the wording yourself").fill("Otherwise")
    press(page, "Approve")
    expect(page.locator(".told")).to_contain_text("b.md · ")


def test_a_parameter_that_a_page_does_not_know_is_no_error(desk, page):
    run, url = desk.json("run", "What was Qinglan's GDP?")["run_id"], desk.serve()
    for address in "/", "/runs", f"/runs/{run}", "/check", "/tables", "/catalog", "/sign-in":
        assert page.goto(f"{url}{address}?utm_source=mail").status == 200


@pytest.mark.parametrize("reply, offered", [(None, 0), ("It went well.", 2)])
def test_only_a_role_with_a_language_model_can_be_told_what_to_change(desk, page, reply, offered):
    opened(desk, page, reply=reply)
    expect(page.get_by_label("Change the wording yourself")).to_have_count(2)
    expect(page.get_by_label("Or tell the role what to change")).to_have_count(offered)


def test_the_inbox_shows_and_finds_the_asker_and_has_what_waits_for_me(desk, page):
    catalogue(desk)
    step = "{id: sign, node: human_review, with: {message: Pay it, approvers: [finance]}}"
    desk.write("workflows/pay.yaml", f"workflow_id: pay\nrequired_inputs: [sum]\nsteps: [{step}]")
    desk.write("lockgate.yaml", "default_workflow: memo")
    desk.json("run", "Memo on northern sales", "--by", "Clerk")
    desk.json("run", "Memo on southern sales", "--by", "Reviewer")
    desk.json("run", "Pay the printer", "--workflow", "pay", "--input", "sum=5", "--by", "Clerk")
    desk.json("run", "Pay somebody", "--workflow", "pay", "--by", "Reviewer")
    desk.json("run", "Pay nobody", "--workflow", "pay", "--by", "Clerk")
    token = desk.token("Reviewer")
    page.goto(desk.serve() + "/runs")
    signs_in(page, token)
    listed = page.locator(".runs li > a")
    expect(page.locator(".runs li", has_text="northern")).to_contain_text("Clerk")
    for words, found in [
        ("sales clerk", ["Memo on northern sales"]),
        ("sales  MEMO south", ["Memo on southern sales"]),
    ]:
        page.get_by_label("Question, asker or id").fill(words)
        press(page, "Filter")
        expect(listed).to_have_text(found)
    page.get_by_role("link", name="Waiting for me").click()
    expect(listed).to_have_text(["Pay somebody", "Memo on northern sales"])


def test_one_comment_on_several_parts_is_shown_once(desk, page):
    opened(desk, page, reply="It went well.")
    page.locator("#parts > summary").click()
    for part in page.locator(".part").all():
        part.locator("summary").click()
        part.get_by_label("Or tell the role").fill("Name the year")
    press(page, "Send back")
    expect(page.locator("#history q")).to_have_text(["Name the year"])
    expect(page.locator("#history [title]:not(time)")).to_have_count(2)


def test_on_a_phone_a_review_opens_with_the_report_and_its_downloads_follow_the_verdict(desk, page):
    page.set_viewport_size({"width": 390, "height": 800})
    opened(desk, page)
    tops = [page.locator(part).bounding_box()["y"] for part in ("#report", "#review", "#downloads", "#timeline")]
    assert tops == sorted(tops)
