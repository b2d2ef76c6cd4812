"""No body or attachment runs script. Each payload would announce itself on the console."""

import base64
import json
import random
from contextlib import closing, suppress
from urllib.parse import urlsplit

from playwright.sync_api import Error, expect

from tests.browser.conftest import PATIENCE_MS
from tests.browser.people import add_members, sign_in

RUN = "console.log(`payload`+`ran`)"
SVG = f'<svg xmlns="http://www.w3.org/2000/svg" onload="{RUN}"><script>{RUN}</script></svg>'
HTML = f'<html xmlns="http://www.w3.org/1999/xhtml"><script>{RUN}</script></html>'
PAYLOADS = [
    f"<script>{RUN}</script>",
    f'<img src="/absent" onerror="{RUN}">',
    f'<details open ontoggle="{RUN}">x</details>',
    f'<p onmouseover="{RUN}">x</p>',
    f'<input autofocus onfocus="{RUN}">',
    f'<iframe srcdoc="<script>{RUN}</script>"></iframe>',
    f'<a href="javascript:{RUN}">x</a>',
    f'<a href=" jav&#x09;ascript:{RUN}">x</a>',
    f'<button hx-on:click="{RUN}" onclick="{RUN}">x</button>',
    f'<noscript><p title="</noscript><img src=/absent onerror={RUN}>">',
    f"<math><mtext><table><mglyph><style><img src=/absent onerror={RUN}>",
    f"[x](javascript:{RUN})",
    f"<javascript:{RUN}>",
    f'![x" onerror="{RUN}](/absent)',
    f'[[x" onclick="{RUN}|<img src=/absent onerror={RUN}>]]',
    f"![x](data:image/svg+xml;base64,{base64.b64encode(SVG.encode()).decode()})",
    SVG,
]
SETTINGS = [
    *("{}", "# {}", "> [!note] {}", "- [ ] {}", "**{}**", "[{}](/absent)", "<div>{}</div>"),
    *("| a |\n|---|\n| {} |", "x[^a]\n\n[^a]: {}", 'x[^b]\n\n[^b]: [[x]] "{}"'),
    *("```{0}\n{0}\n```", "<!-- --!>{} -->", '<a title="{}'),
]
DIAGRAMS = [
    f"flowchart LR\n  A[\"<img src=x onerror='{RUN}'>\"] --> B",
    '%%{init: {"securityLevel": "loose", "htmlLabels": true}}%%\n'
    f'flowchart LR\n  A["<script>{RUN}</script>"]\n  click A "javascript:{RUN}"',
    f"<img src=x onerror={RUN}>",
]
SUFFIXES = ["svg", "SVG", "html", "xhtml", "xml", "png", "svg.txt", "html.svg"]
# Links and the site's own forms, such as a candidate's Accept, would only leave the page.
PROVOKE = """root => {
  for (const each of root.querySelectorAll("*")) {
    if (each.closest("a[href]")?.protocol?.startsWith("http")) continue;
    if (each.closest("form:has([name=csrfmiddlewaretoken])")) continue;
    for (const type of ["mouseover", "focus", "click"]) each.dispatchEvent(new MouseEvent(type));
  }
}"""
STORE = """
import json
from kb.actions.accounts import operator
from kb.actions.artifacts import create_artifact
from kb.actions.uploads import upload_file
from kb.content import Content
from kb.models import Space
given = dict(actor=operator(), space=Space.objects.get())
files = [upload_file(**given, name=name, content=text.encode())[0] for name, text in {files!r}]
files = [file.get_absolute_url() for file in files]
shown = "".join(f"![x]({{url}}) " for url in files)
contents = [Content(title=title, body=f"{{shown}}\\n\\n{{body}}") for title, body in {pages!r}]
pages = [create_artifact(**given, content=content).get_absolute_url() for content in contents]
print(json.dumps([pages, files]))
"""


def hostile_body(chance):
    pieces = [chance.choice(SETTINGS).format(chance.choice(PAYLOADS)) for _ in range(60)]
    pieces = [piece[: chance.randint(1, 4 * len(piece))] for piece in pieces]
    return "".join(piece + chance.choice(["\n\n", "\n\n", "\n", " "]) for piece in pieces)


def is_payload(message):
    return message.text == "payloadran"


def watched_tab(context, runs):
    context.set_default_timeout(PATIENCE_MS)
    context.on("console", lambda message: is_payload(message) and runs.append(message))
    return context.new_page()


def test_no_body_or_attachment_runs_script(site, chromium):
    chance, runs = random.Random(3), []
    pages = [(chance.choice(PAYLOADS), hostile_body(chance)) for _ in range(4)]
    pages.append(("Diagrams", "".join(f"```mermaid\n{each}\n```\n" for each in DIAGRAMS)))
    files = [(f"a.{suffix}", text) for suffix in SUFFIXES for text in (SVG, HTML)]
    add_members(site, "team", writer="editor")
    paths, file_paths = json.loads(site.python(STORE.format(pages=pages, files=files)))

    # Bodies are read with the Content-Security-Policy off, so that it cannot hide a flaw.
    with site.serving() as server, closing(chromium.new_context(bypass_csp=True)) as unguarded:
        tab = sign_in(watched_tab(unguarded, runs), server, "writer")
        for path in paths:
            for screen, part in (("", "main article"), ("/edit", "#preview article")):
                tab.goto(server.url + path + screen)
                if path == paths[-1]:
                    expect(tab.locator(".diagram > :is(img, figcaption)")).to_have_count(3)
                tab.locator(part).first.evaluate(PROVOKE)
                tab.wait_for_timeout(100)
                assert urlsplit(tab.url).path == path + screen

        with closing(chromium.new_context(storage_state=unguarded.storage_state())) as guarded:
            direct = watched_tab(guarded, runs)
            for path in file_paths:
                assert direct.request.get(server.url + path).status == 200
                # Playwright counts a download as a failure to navigate.
                with suppress(Error):
                    direct.goto(server.url + path)
            assert runs == []

        expect_control_to_run(tab, server.url + file_paths[0], [body for _, body in pages])


def expect_control_to_run(tab, file_url, bodies):
    """The same file and bodies are noticed once they are served as they were written."""
    tab.route(file_url, lambda route: route.fulfill(body=SVG, content_type="image/svg+xml"))
    with tab.expect_console_message(is_payload):
        for body in bodies:
            tab.set_content(body)
    tab.goto("about:blank")
    with tab.expect_console_message(is_payload):
        tab.goto(file_url)
