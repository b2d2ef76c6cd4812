// The form and its text editor, read and written as one set of values.

import { createTextEditor } from "./text-editor.js";

export class PageForm {
  uploads = 0;
  #fieldsTyped = {};
  #listeners = [];

  constructor(form, extensionsFor) {
    this.form = form;
    this.conflict = document.querySelector("#conflict");
    this.kind = this.#control("kind").value;
    this.view = createTextEditor(this.#control("body"), extensionsFor(this), () => this.#changed());
    // A form that the server sent back with a problem holds unsaved work from the start.
    this.saved = "unsaved" in form.dataset ? null : this.#fingerprint();
    form.addEventListener("input", (event) => {
      if (event.target.name === "kind") this.#chooseKind(event.target.value);
      this.#changed();
    });
    this.conflict.addEventListener("change", ({ target }) => {
      this.setValues({ [target.dataset.sets]: target.value });
    });
  }

  onChange(listener) {
    this.#listeners.push(listener);
  }

  values() {
    const values = { ...Object.fromEntries(new FormData(this.form)), body: this.text() };
    for (const box of this.form.querySelectorAll("[type=checkbox]")) values[box.name] ??= "";
    delete values.csrfmiddlewaretoken;
    return values;
  }

  text() {
    return this.view.state.doc.toString();
  }

  setValues({ body, ...values }) {
    if (values.kind) this.#showKind(values.kind);
    for (const [name, value] of Object.entries(values)) {
      const control = this.#control(name);
      if (control?.type === "checkbox") control.checked = Boolean(value);
      else if (control) control.value = value;
    }
    if (body !== undefined && body !== this.text()) {
      this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: body } });
    }
    this.#changed();
  }

  state() {
    return { values: this.values(), conflict: this.conflict.innerHTML };
  }

  /** `conflict` is the server's own HTML. */
  setState({ values, conflict }) {
    this.conflict.innerHTML = conflict;
    this.setValues(values);
    for (const choice of this.conflict.querySelectorAll("[data-sets]")) {
      choice.checked = values[choice.dataset.sets] === choice.value;
    }
  }

  isUnsaved() {
    return this.#fingerprint() !== this.saved;
  }

  #fingerprint() {
    return JSON.stringify(this.values());
  }

  #control(name) {
    return this.form.elements.namedItem(name);
  }

  #changed() {
    for (const listener of this.#listeners) listener();
  }

  #chooseKind(kind) {
    const isUntouched = this.text().trim() === kindTemplate(this.kind).dataset.body.trim();
    const body = isUntouched ? kindTemplate(kind).dataset.body : undefined;
    const typed = Object.entries(this.values()).filter(([name]) => name.startsWith("field-"));
    Object.assign(this.#fieldsTyped, Object.fromEntries(typed));
    this.setValues({ ...this.#fieldsTyped, kind, body });
  }

  #showKind(kind) {
    const template = kindTemplate(kind);
    if (kind === this.kind || !template) return;
    this.kind = kind;
    document.querySelector("#guidance").textContent = template.dataset.guidance;
    document.querySelector("#kind-fields").replaceChildren(template.content.cloneNode(true));
  }
}

function kindTemplate(kind) {
  return document.querySelector(`template[data-kind="${CSS.escape(kind)}"]`);
}
