import { readFileSync, readdirSync } from "node:fs";

const COPYLEFT = /GPL|EPL|EUPL|SSPL/;

/** The licence of every package that went into an esbuild output, as one text. */
export function licencesOf(output) {
  const folders = Object.entries(output.inputs)
    .filter(([, input]) => input.bytesInOutput > 0)
    .map(([path]) => path.match(/^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/]+/)?.[0])
    .filter(Boolean);
  return [...new Set(folders)].sort().map(licenceIn).join(`\n${"-".repeat(80)}\n\n`);
}

function licenceIn(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  if (COPYLEFT.test(license)) throw new Error(`${name} is licensed as ${license}.`);
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  const texts = files.sort().map((file) => readFileSync(`${folder}/${file}`, "utf8").trim());
  return `${name} ${version}\n\n${texts.join("\n\n") || licenceInReadme(folder)}\n`;
}

function licenceInReadme(folder) {
  const section = readFileSync(`${folder}/README.md`, "utf8").split(/^#+ Licen[cs]e\s*$/im)[1];
  if (!section) throw new Error(`${folder} holds no licence.`);
  return section.trim();
}
