// A classic script, because a sandboxed frame has no origin from which to load modules.
import mermaid from "mermaid";

globalThis.mermaid = mermaid;
