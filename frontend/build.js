// Rebuilds static/vendor from the packages that package-lock.json pins.
import { cpSync, rmSync } from "node:fs";

const vendor = "../static/vendor";
rmSync(vendor, { recursive: true, force: true });

const inter = "node_modules/@fontsource-variable/inter";
for (const face of ["latin-wght-normal", "latin-wght-italic", "latin-ext-wght-normal"]) {
  cpSync(`${inter}/files/inter-${face}.woff2`, `${vendor}/inter/${face}.woff2`);
}
cpSync(`${inter}/LICENSE`, `${vendor}/inter/LICENSE`);
