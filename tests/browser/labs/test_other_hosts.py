"""JupyterLab, made to act as the source of Colab and of VS Code says that they do."""

import pytest
from playwright.sync_api import expect

from tests.browser.jupyter import KERNEL, find_lab
from tests.browser.notebook import press, says

# Neither has JupyterLab's classes. Colab's outputs are in frames, which may forbid full screen.
DISGUISE = """() => {
  const observer = new MutationObserver(() => {
    for (const output of document.querySelectorAll(".jp-OutputArea-child")) {
      output.classList.replace("jp-OutputArea-child", "foreign");
    }
  });
  observer.observe(document.body, { subtree: true, childList: true });
  Object.defineProperty(document, "fullscreenEnabled", { value: false, configurable: true });
  window.endDisguise = () => {
    observer.disconnect();
    delete document.fullscreenEnabled;
  };
}"""
# For each update of an output: whether the message that caused it was sent after the cell ended.
NOTE_UPDATES = f"""() => {{
  const sentAfterwards = new Set();
  let hasEnded = false;
  window.updates = [];
  {KERNEL}.anyMessage.connect((_, {{ msg: {{ header, parent_header }}, direction }}) => {{
    if (direction === "send" && hasEnded) sentAfterwards.add(header.msg_id);
    if (header.msg_type === "execute_reply") hasEnded = true;
    if (header.msg_type === "update_display_data") {{
      updates.push(sentAfterwards.has(parent_header.msg_id));
    }}
  }});
}}"""
NOTE_LINKS = """() => {
  window.links = [];
  document.body.addEventListener("click", ({ target }) => links.push(target.download));
}"""


@pytest.fixture(scope="module", autouse=True)
def disguise(shared_notebook):
    shared_notebook.page.evaluate(DISGUISE)
    yield
    shared_notebook.page.evaluate("endDisguise()")


def test_a_lab_appears_once_and_makes_no_claim_about_the_kernel(notebook):
    page = notebook.page
    lab = notebook.lab("counter()")
    lab.get_by_role("slider").press("End")
    says(lab, "n = 1000")
    expect(page.locator(".foreign")).to_have_count(3)
    expect(page.locator(".foreign img, .still-words")).to_have_count(0)
    expect(lab.locator(".lab-notice")).to_be_empty()


def test_the_still_picture_is_erased_by_a_message_sent_after_its_cell_has_ended(notebook):
    """VS Code ignores the answers to any earlier one."""
    page = notebook.page
    page.evaluate(NOTE_UPDATES)
    notebook.type("display(counter())\nwait_for('shown')")
    page.evaluate("() => void jupyterapp.commands.execute('notebook:run-cell')")
    expect(find_lab(page, "counter")).to_be_visible()
    expect(page.locator(".still-words")).to_be_visible()
    notebook.release("shown")
    expect(page.locator(".still-words")).to_have_count(0)
    assert page.evaluate("updates") == [True, True]


def test_the_page_sees_the_click_that_starts_a_download(notebook):
    """That is how VS Code learns of one."""
    lab = notebook.lab("counter()")
    notebook.page.evaluate(NOTE_LINKS)
    with notebook.page.expect_download():
        press(lab, "Save picture")
    assert "counter.png" in notebook.page.evaluate("links")


def test_full_screen_is_not_offered_where_it_is_forbidden(notebook):
    lab = notebook.lab("counter()")
    expect(lab.locator(".lab-tool")).to_have_text(["Reset", "Save picture"])
