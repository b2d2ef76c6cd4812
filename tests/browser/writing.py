"""Steps in the editor that several tests share."""

from playwright.sync_api import expect


def add_page(site, space, title, body):
    """Its address, without the server's."""
    return "/p/" + site.python(f"""
from kb.actions.accounts import operator
from kb.actions.artifacts import create_artifact
from kb.content import Content
from kb.models import Space
space = Space.objects.get(slug={space!r})
content = Content(title={title!r}, body={body!r})
print(create_artifact(actor=operator(), space=space, content=content).pk)
""")


def open_editor(tab, url):
    tab.goto(url)
    expect(tab.get_by_role("toolbar", name="Formatting")).to_be_visible()


def text_box(tab):
    return tab.get_by_role("textbox", name="Text", exact=True)


def text_in(tab):
    return "\n".join(tab.locator(".cm-line").all_text_contents())


def write_text(tab, text):
    """Playwright's `fill` selects behind CodeMirror's back, and now and then appends instead."""
    text_box(tab).press("Control+a")
    tab.keyboard.insert_text(text)


def rewrite(tab, old, new):
    assert old in text_in(tab)
    write_text(tab, text_in(tab).replace(old, new))


def save(tab, answer="Saved."):
    tab.get_by_role("button", name="Save", exact=True).click()
    expect(tab.locator(".notice", has_text=answer)).to_be_visible()
