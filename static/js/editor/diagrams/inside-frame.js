// A classic script, run beside Mermaid in the sandboxed frame.

// An image cannot load the site's font, so text is measured in the one that it will be shown in.
const FONT = "system-ui, sans-serif";
const COLOURS = {
  light: {
    primaryColor: "#e6f2f2",
    primaryBorderColor: "#0c6b72",
    lineColor: "#566069",
    edgeLabelBackground: "#ffffff",
  },
  dark: {
    mainBkg: "#1d3336",
    nodeBorder: "#65cacf",
    lineColor: "#a3acb4",
    edgeLabelBackground: "#16191c",
  },
};

addEventListener("message", async ({ source, data, ports }) => {
  if (source !== parent) return;
  try {
    ports[0].postMessage(await render(data));
  } catch (error) {
    ports[0].postMessage({ error: String(error?.message ?? error).slice(0, 1000) });
  }
});

async function render({ source, isDark }) {
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    htmlLabels: false,
    fontFamily: FONT,
    themeCSS: ".edgeLabel rect { opacity: 1; }",
    theme: isDark ? "dark" : "base",
    themeVariables: { ...COLOURS[isDark ? "dark" : "light"], fontFamily: FONT, fontSize: "14px" },
  });
  const { svg } = await mermaid.render("diagram", source);
  return asImage(svg);
}

/** Mermaid writes HTML that fills its container. An image needs XML and a size. */
function asImage(markup) {
  const svg = new DOMParser().parseFromString(markup, "text/html").querySelector("svg");
  const { width, height } = svg.viewBox.baseVal;
  if (width && height) {
    svg.setAttribute("width", Math.ceil(width));
    svg.setAttribute("height", Math.ceil(height));
    svg.style.removeProperty("max-width");
  }
  const labels = [...svg.querySelectorAll(":scope > :is(title, desc)")];
  const title = labels.map((label) => label.textContent).join(". ");
  return { svg: new XMLSerializer().serializeToString(svg).toWellFormed(), title };
}
