"""A real JupyterHub, set up with the one line of docs/teaching.md."""

import json
import re

from jupyter_lab import KERNEL_READY, WINDOW, command, serve_hub, until
from playwright.sync_api import expect

from xgbteach.server import lessons

expect.set_options(timeout=60_000)
LESSON = lessons.notebooks()[0].name


def test_two_students_each_find_their_own_work_after_a_restart(browser, tmp_path):
    # One browser, as at a shared computer, would log the first student out.
    pages = {name: browser.new_context(viewport=WINDOW).new_page() for name in ("first", "second")}

    def slider(page):
        return page.locator(".xt-live").get_by_role("slider", name="data_seed", exact=True).first

    def box(page):
        return page.locator("form.xt-ask input[type=text]").first

    def in_file(name):
        file = tmp_path / name / "xgbteach-lessons" / LESSON.replace(".ipynb", ".answers.json")
        answers = json.loads(file.read_bytes())["xgbteach answers"] if file.exists() else {}
        return [answer["text"] for answer in answers.values() if answer["checked"]]

    with serve_hub(tmp_path) as hub:
        for name, page in pages.items():
            hub.enrol(name)
            page.goto(hub.address)
            page.get_by_label("Username").fill(name)
            page.get_by_label("Password").fill(hub.password)
            page.get_by_label("Password").press("Enter", no_wait_after=True)

        for number, (name, page) in enumerate(pages.items(), 1):
            page.wait_for_url(re.compile(f"/user/{name}/lab.*{LESSON}"), timeout=120_000)
            page.wait_for_function(KERNEL_READY, timeout=90_000)
            command(page, "notebook:run-all-cells")
            expect(box(page)).to_be_visible()
            slider(page).fill(str(10 * number))
            expect(page.locator(".xt-waiting")).to_have_count(0)
            command(page, "docmanager:save")
            box(page).fill(f"{number} + 100")  # after the last save
            box(page).press("Enter")
            until(lambda name=name, number=number: in_file(name) == [f"{number} + 100"])
            page.goto("about:blank")
            hub.stop(name)
            page.goto(f"{hub.address}/hub/spawn", wait_until="commit")

        for number, (name, page) in enumerate(pages.items(), 1):
            page.wait_for_url(re.compile(f"/user/{name}/lab.*{LESSON}"), timeout=120_000)
            expect(box(page)).to_have_value(f"{number} + 100")
            expect(slider(page)).to_have_value(str(10 * number))
            expect(page.locator(".xt-status", has_text="Run All Cells").first).to_be_visible()
            expect(page.locator(".xt-still:visible")).to_have_count(0)
            assert "model not found" not in page.locator(".jp-Notebook").text_content()
            page.context.close()
