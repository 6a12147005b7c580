import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import config from "../../deno.json" with { type: "json" };
import manifest from "../../package.json" with { type: "json" };

const ROOT = new URL("../../", import.meta.url);

/** A folder may import from earlier rows only. */
const LAYERS = [
  ["common"],
  ["net"],
  ["physics"],
  ["bridge"],
  ["request"],
  ["level"],
  ["rope"],
  ["zipline", "carry"],
  ["gear"],
  ["voice", "react", "overlay"],
];

const folderOf = (path) => path.split("/")[0];
const layerOf = (path) => LAYERS.findIndex((row) => row.includes(folderOf(path)));

function filesIn(folder) {
  return readdirSync(new URL(folder, ROOT), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => `${folder}/${name.replaceAll("\\", "/")}`);
}

/** What a file imports: a path from the root, or a package's specifier. */
function importsOf(file) {
  const code = readFileSync(new URL(file, ROOT), "utf8").replaceAll(
    /\/\*[^]*?\*\/|^\s*\/\/.*/gm,
    "",
  );
  return [...code.matchAll(/(?:\bfrom |^import |\bimport\()"([^"]+)"/gm)].map(([, specifier]) =>
    specifier.startsWith(".") ? posix.join(posix.dirname(file), specifier) : specifier
  );
}

const edgesFrom = (files) => files.flatMap((from) => importsOf(from).map((to) => ({ from, to })));
const library = edgesFrom(LAYERS.flat().flatMap(filesIn));
const crossings = library.filter(({ from, to }) =>
  !to.includes(":") && folderOf(from) !== folderOf(to)
);
const packageOf = (specifier) => specifier.match(/^npm:(@?[^@]+)@([\d.]+)/).slice(1);

Deno.test("imports point up the list of folders", () => {
  assert.ok(crossings.length > 100);
  assert.deepEqual(
    crossings.filter(({ from, to }) => layerOf(to) < 0 || layerOf(to) >= layerOf(from)),
    [],
  );
});

Deno.test("a folder is entered through a mod.ts", () => {
  assert.deepEqual(crossings.filter(({ to }) => !to.endsWith("/mod.ts")), []);
});

Deno.test("the solver imports only common/", () => {
  const solver = library.filter(({ from }) => from.startsWith("rope/solver/"));
  assert.deepEqual(solver.filter(({ to }) => !/^(common|rope\/solver)\//.test(to)), []);
});

Deno.test("the main export pulls in no three.js, oak or physics engine", () => {
  const reached = new Set(["mod.ts"]);
  for (const file of reached) {
    if (!file.includes(":")) importsOf(file).forEach((to) => reached.add(to));
  }

  const packages = new Set(
    [...reached].filter((to) => to.includes(":")).map((to) => packageOf(to)[0]),
  );
  // node-datachannel is named for its types alone, and loaded on demand outside a browser.
  assert.deepEqual([...packages].sort(), [
    "@noble/hashes",
    "cbor-x",
    "node-datachannel",
    "simple-peer",
  ]);
});

Deno.test("examples use the public API alone", () => {
  const examples = edgesFrom(filesIn("examples").filter((file) => file !== "examples/serve.ts"));
  const isPublic = ({ to }) =>
    to.includes(":") || to.startsWith("examples/") || to in config.imports ||
    to === "react-dom/client";
  assert.deepEqual(examples.filter((edge) => !isPublic(edge)), []);
});

Deno.test("package.json has the exports, the version and the dependencies that the source has", () => {
  const used = Object.fromEntries(
    library.filter(({ to }) => to.startsWith("npm:")).map(({ to }) => packageOf(to)),
  );
  const { three: _, "@dimforge/rapier3d-compat": rapier, ...rest } = used;
  const { react, "@react-three/fiber": fiber, ...pinned } = rest;
  for (const [name, version] of [["react", react], ["@react-three/fiber", fiber]]) {
    assert.equal(manifest.peerDependencies[name], `^${parseInt(version)}.0.0`);
    assert.equal(config.imports[name], `npm:${name}@${version}`);
  }
  assert.equal(manifest.peerDependencies["@dimforge/rapier3d-compat"], `^${rapier}`);
  assert.deepEqual({ ...manifest.dependencies, ...manifest.optionalDependencies }, pinned);

  assert.equal(manifest.version, config.version);
  for (const [name, path] of Object.entries(config.exports)) {
    assert.equal(manifest.exports[name].default, `./dist/lib/${path.slice(2, -3)}.js`);
  }
});
