// Mermaid runs in a sandboxed frame with a policy of its own, and sends back SVG as text.

import { element } from "../elements.js";

const PATIENCE_MS = 60_000;

let frame = null;
let queue = Promise.resolve();

/** Resolves to `svg` and `title`, or `error`; or to neither if `figure` has left the page. */
export function draw(source, isDark, figure) {
  queue = queue.then(() => (figure.isConnected ? drawInTime({ source, isDark }) : {}));
  return queue;
}

function drawInTime(diagram) {
  return new Promise((resolve) => {
    frame ??= openFrame();
    const timer = setTimeout(() => {
      frame.iframe.remove();
      frame = null;
      resolve({ error: "Drawing it took too long." });
    }, PATIENCE_MS);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => {
      clearTimeout(timer);
      resolve(data);
    };
    // The frame has no origin that could be named here.
    const { iframe, loaded } = frame;
    loaded.then(() => iframe.contentWindow?.postMessage(diagram, "*", [port2]));
  });
}

function openFrame() {
  const iframe = element("iframe", {
    sandbox: "allow-scripts",
    src: "/diagram-frame",
    className: "diagram-frame",
    title: "Drawing diagrams",
    inert: true,
  });
  const loaded = new Promise((resolve) => (iframe.onload = resolve));
  document.body.append(iframe);
  return { iframe, loaded };
}
