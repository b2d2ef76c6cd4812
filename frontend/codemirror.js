// The parts of CodeMirror that the editor uses.
export { autocompletion, acceptCompletion } from "@codemirror/autocomplete";
export { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
export { markdownKeymap, markdownLanguage, pasteURLAsLink } from "@codemirror/lang-markdown";
export { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
export { EditorSelection, EditorState, Prec, StateEffect, StateField } from "@codemirror/state";
export { Decoration, EditorView, WidgetType, keymap, placeholder } from "@codemirror/view";
export { tags } from "@lezer/highlight";
