// Offers the space's members after an @. Arrows choose, Enter or Tab inserts, Escape dismisses.

import { element } from "./element.js";

// Chinese and Japanese put no space before a name.
const TYPED_NAME = /(?<![@/]|(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}]|\w[.+=%_-])@((?:[^@\s][^@\n]{0,60})?)$/u;
let pickers = 0;

export class MentionPicker {
  constructor(text, url) {
    Object.assign(this, { text, url, members: [], chosen: 0, asked: 0 });
    const id = `mention-list-${++pickers}`;
    this.list = element("ul", { id, class: "mention-list", role: "listbox", "aria-label": "Members", hidden: "" });
    text.after(this.list);
    text.setAttribute("aria-autocomplete", "list");
    text.setAttribute("aria-controls", id);
    text.addEventListener("input", () => this.search());
    text.addEventListener("keydown", (event) => this.press(event));
    for (const leaving of ["blur", "click"]) text.addEventListener(leaving, () => this.close());
    this.list.addEventListener("mousedown", (event) => {
      event.preventDefault();
      const option = event.target.closest("li");
      if (option) this.insert([...this.list.children].indexOf(option));
    });
  }

  // What stands between an @ and the caret, or null.
  typed() {
    const before = this.text.value.slice(0, this.text.selectionStart);
    const match = TYPED_NAME.exec(before.slice(-80));
    return match && !isInCode(before) ? match[1] : null;
  }

  search() {
    const typed = this.typed();
    if (typed === null || this.isInserting) return this.close();
    this.answer = this.fetchMembers(typed, ++this.asked);
  }

  async fetchMembers(typed, question) {
    const members = await fetch(`${this.url}?${new URLSearchParams({ q: typed.toWellFormed() })}`, { redirect: "error" })
      .then(async (response) => (await response.json()).members)
      .catch(() => []);
    if (question === this.asked) this.show(members);
  }

  show(members) {
    this.members = members;
    const options = members.map(({ name, detail }, index) =>
      element("li", { role: "option", id: `${this.list.id}-${index}` }, name, " ", element("small", {}, detail)),
    );
    this.list.replaceChildren(...options);
    this.list.hidden = !members.length;
    this.text.removeAttribute("aria-activedescendant");
    if (!members.length) return;
    this.choose(0);
    this.list.scrollIntoView({ block: "nearest" });
  }

  close() {
    this.asked++;
    this.show([]);
  }

  choose(index) {
    this.chosen = (index + this.members.length) % this.members.length;
    [...this.list.children].forEach((option, n) => option.setAttribute("aria-selected", n === this.chosen));
    this.text.setAttribute("aria-activedescendant", this.list.children[this.chosen].id);
  }

  press(event) {
    if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) return this.close();
    if (this.list.hidden || event.isComposing || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const action = {
      ArrowDown: () => this.choose(this.chosen + 1),
      ArrowUp: () => this.choose(this.chosen - 1),
      Enter: () => this.insertChosen(),
      Tab: () => this.insertChosen(),
      Escape: () => this.close(),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  // A quick typist is ahead of the list, whose first name may not match what is typed by now.
  async insertChosen() {
    await this.answer;
    this.insert(this.chosen);
  }

  insert(index) {
    const [member, typed, end] = [this.members[index], this.typed(), this.text.selectionStart];
    if (!member || typed === null) return this.close();
    this.text.setSelectionRange(end - typed.length - 1, end);
    this.isInserting = true;
    // Unlike setRangeText, this keeps the browser's undo history.
    document.execCommand("insertText", false, `${member.markdown} `);
    this.isInserting = false;
    this.close();
  }
}

function isInCode(before) {
  const fences = before.match(/^ {0,3}(```|~~~)/gm) ?? [];
  const backticks = before.slice(before.lastIndexOf("\n") + 1).match(/`+/g) ?? [];
  return fences.length % 2 === 1 || backticks.length % 2 === 1;
}
