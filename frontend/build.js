// Rebuilds static/vendor and tests/browser/vendor from the packages that package-lock.json pins.
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { licencesOf } from "./licences.js";

const vendor = "../static/vendor";
const testVendor = "../tests/browser/vendor";
for (const folder of [vendor, testVendor]) rmSync(folder, { recursive: true, force: true });

const inter = "node_modules/@fontsource-variable/inter";
for (const face of ["latin-wght-normal", "latin-wght-italic", "latin-ext-wght-normal"]) {
  cpSync(`${inter}/files/inter-${face}.woff2`, `${vendor}/inter/${face}.woff2`);
}
cpSync(`${inter}/LICENSE`, `${vendor}/inter/LICENSE`);

for (const file of ["axe.min.js", "LICENSE", "LICENSE-3RD-PARTY.txt"]) {
  cpSync(`node_modules/axe-core/${file}`, `${testVendor}/${file}`);
}

// Colours for HTML inside Markdown would bring parsers for HTML, CSS and JavaScript.
await bundle("codemirror", { format: "esm", without: /^@codemirror\/lang-html$/ });
// Formulas need HTML labels, which diagrams do not have here.
await bundle("mermaid", { format: "iife", without: /^katex$/ });

async function bundle(name, { format, without }) {
  const { metafile } = await build({
    entryPoints: [`${name}.js`],
    outfile: `${vendor}/${name}/${name}.js`,
    bundle: true,
    minify: true,
    metafile: true,
    target: "es2022",
    format,
    plugins: [leaveOut(without)],
  });
  writeFileSync(`${vendor}/${name}/LICENSES.txt`, licencesOf(Object.values(metafile.outputs)[0]));
}

function leaveOut(filter) {
  const namespace = "left-out";
  const setup = (plugin) => {
    plugin.onResolve({ filter }, ({ path }) => ({ path, namespace }));
    plugin.onLoad({ filter, namespace }, () => ({ contents: "module.exports = {};" }));
  };
  return { name: namespace, setup };
}
