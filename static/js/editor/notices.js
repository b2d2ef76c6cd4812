// Messages above the editor. A topic has at most one.

import { element } from "./elements.js";

const area = document.querySelector("#editor-notices");

export function showNotice(topic, { tone = "bad", lead, text, action }) {
  clearNotice(topic);
  const words = element("span", {}, element("b", {}, lead), ` ${text}`);
  const notice = element("div", { className: `notice ${tone}` }, words, action ?? "");
  notice.dataset.topic = topic;
  area.prepend(notice);
  if (tone === "bad") notice.scrollIntoView({ block: "nearest" });
}

export function clearNotice(topic) {
  area.querySelector(`[data-topic="${topic}"]`)?.remove();
}
