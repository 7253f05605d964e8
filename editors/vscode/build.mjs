// Fills out/ with what the .vsix carries: the bundled extension, its libraries' licences and the server's wheel.
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const repository = "../..";

rmSync("out", { recursive: true, force: true });
copyFileSync(join(repository, "LICENSE"), "LICENSE");

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "out/extension.js",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});

const libraries = new Set(Object.keys(metafile.inputs).flatMap((file) => file.match(/.*node_modules\/[^/]+/) ?? []));
const notices = [...libraries].flatMap((library) =>
  readdirSync(library)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${library.split("/").at(-1)}\n\n${readFileSync(join(library, name), "utf8")}`),
);
writeFileSync("out/third-party-notices.txt", notices.join("\n\n"));

const python = process.env.PYTHON ?? (process.platform === "win32" ? "py" : "python3");
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "out", repository], {
  stdio: "inherit",
});
