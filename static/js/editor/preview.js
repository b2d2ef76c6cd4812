// The preview and the advice, rendered by the server as saving would render them.

import { write } from "./formatting.js";
import { request } from "./server.js";

const PAUSE_MS = 250;

export function showPreview(page, slot) {
  const panes = {
    preview: document.querySelector("#preview"),
    advice: document.querySelector("#advice"),
  };
  const shown = {};
  let timer;
  let isAsking = false;
  let isOutdated = false;

  // One request at a time, so that a slow page does not pile them up.
  async function refresh() {
    isOutdated = isAsking;
    if (isAsking) return;
    isAsking = true;
    const body = new URLSearchParams({ ...page.values(), draft: slot.id });
    try {
      show((await request(page.form.dataset.previewUrl, { body, accept: "text/html" })).html);
    } catch (error) {
      shown.advice = null;
      panes.advice.textContent = `The preview is out of date. ${error.message}`;
    }
    isAsking = false;
    if (isOutdated) refresh();
  }

  function show(html) {
    const template = Object.assign(document.createElement("template"), { innerHTML: html });
    for (const part of [...template.content.children]) {
      const name = part.dataset.part;
      if (!panes[name] || shown[name] === part.innerHTML) continue;
      shown[name] = part.innerHTML;
      for (const link of part.querySelectorAll("a[href]:not([href^='#'])")) link.target = "_blank";
      panes[name].replaceChildren(...part.childNodes);
    }
    document.dispatchEvent(new Event("preview-shown"));
  }

  page.onChange(() => {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  });
  panes.advice.addEventListener("click", (event) => {
    const suggestion = event.target.closest("[data-link]");
    if (suggestion) link(page.view, suggestion.dataset);
  });
  followScrolling(panes.preview);
  switchPanes(page.form);
  panes.preview.parentElement.hidden = false;
  refresh();
}

/** Does nothing if the words have moved since they were suggested. */
function link(view, { link: insert, phrase, line, column }) {
  const { doc } = view.state;
  const from = doc.line(Math.min(Number(line) + 1, doc.lines)).from + Number(column);
  const to = from + phrase.length;
  if (doc.sliceString(from, to) === phrase) {
    write(view, { changes: { from, to, insert }, scrollIntoView: false });
  }
}

function followScrolling(preview) {
  addEventListener("scroll", () => {
    const share = scrollY / Math.max(1, document.documentElement.scrollHeight - innerHeight);
    preview.scrollTop = share * (preview.scrollHeight - preview.clientHeight);
  });
}

/** A narrow screen has room for one at a time. */
function switchPanes(form) {
  const tabs = document.querySelector(".pane-tabs");
  const choose = (pane) => {
    form.closest("main").dataset.pane = pane;
    for (const tab of tabs.children) tab.ariaPressed = tab.dataset.pane === pane;
  };
  for (const tab of tabs.children) tab.onclick = () => choose(tab.dataset.pane);
  // A browser cannot point at a hidden field that needs filling in.
  form.addEventListener("invalid", () => choose("write"), true);
  choose("write");
  tabs.hidden = false;
}
