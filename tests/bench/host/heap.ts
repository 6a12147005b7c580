import { writeHeapSnapshot } from "node:v8";

/** The lists in which V8 notes what its compiled code depends on. */
const CODE_BOOKKEEPING = /^system \/ (Weak|Protected|Trusted)/;

/**
 * The kilobytes that are reachable on the JS heap, with array buffers. V8 goes on compiling for many
 * minutes, and keeps the results in the same heap. Only a snapshot tells all of that `code` from the
 * program's own `data`.
 */
export function heapKilobytes() {
  const path = Deno.makeTempFileSync({ suffix: ".heapsnapshot" });
  writeHeapSnapshot(path);
  const { snapshot: { meta }, nodes, strings } = JSON.parse(Deno.readTextFileSync(path));
  Deno.removeSync(path);

  const fields = meta.node_fields, total = { data: 0, code: 0 };
  const [type, name, size] = ["type", "name", "self_size"].map((key) => fields.indexOf(key));
  for (let at = 0; at < nodes.length; at += fields.length) {
    const isCode = meta.node_types[type][nodes[at + type]] === "code" ||
      CODE_BOOKKEEPING.test(strings[nodes[at + name]]);
    total[isCode ? "code" : "data"] += nodes[at + size] / 1000;
  }
  return total;
}
