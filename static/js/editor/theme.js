// The site's colour tokens reach into the shadow root, so this follows light and dark.

import * as cm from "../../vendor/codemirror/codemirror.js";

const { tags } = cm;
const tint = (colour) => `color-mix(in srgb, var(${colour}) 11%, transparent)`;

const layout = cm.EditorView.theme({
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "13.5px/1.65 var(--mono)" },
  "&.cm-editor .cm-content": {
    minHeight: "var(--text-height, 48vh)",
    padding: "10px 0",
    caretColor: "var(--text)",
  },
  ".cm-line": { padding: "0 14px" },
  ".cm-placeholder": { color: "var(--muted)" },
  "&.cm-editor .cm-tooltip": {
    overflow: "hidden",
    border: "1px solid var(--border)",
    borderRadius: "var(--radius)",
    background: "var(--surface)",
    boxShadow: "0 8px 28px #0002",
  },
  "&.cm-editor .cm-tooltip-autocomplete > ul": {
    maxWidth: "min(520px, 90vw)",
    maxHeight: "18em",
    font: "14px/1.5 Inter, system-ui, sans-serif",
  },
  "&.cm-editor .cm-tooltip-autocomplete > ul > li": { padding: "6px 12px" },
  "&.cm-editor .cm-tooltip-autocomplete > ul > li[aria-selected]": {
    background: "var(--hover)",
    color: "var(--text)",
  },
  ".cm-completionDetail": { color: "var(--muted)", fontSize: "12.5px", fontStyle: "normal" },
  ".uploading": { padding: "1px 6px", borderRadius: "4px", background: "var(--hover)" },
  ".ours": { background: tint("--accent") },
  ".theirs": { background: tint("--warn") },
  ".choices": { display: "flex", flexWrap: "wrap", gap: "6px", padding: "6px 14px" },
  ".choices button": {
    padding: "3px 10px",
    border: "1px solid var(--border-strong)",
    borderRadius: "6px",
    background: "var(--surface)",
    color: "var(--text)",
    font: "500 13px/20px Inter, system-ui, sans-serif",
    cursor: "pointer",
  },
});

const colours = cm.HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: "700" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
  { tag: [tags.link, tags.url], color: "var(--accent)" },
  { tag: tags.monospace, color: "var(--good)" },
  { tag: [tags.processingInstruction, tags.labelName, tags.comment], color: "var(--muted)" },
]);

export const theme = [layout, cm.syntaxHighlighting(colours)];
