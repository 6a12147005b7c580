import { Session } from "node:inspector/promises";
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

/** What calls of the function `within` allocate during `run`, by V8's sampling heap profiler. */
export async function bytesAllocatedIn(within, run) {
  const session = new Session();
  session.connect();
  await session.post("HeapProfiler.startSampling", {
    samplingInterval: 256,
    includeObjectsCollectedByMajorGC: true,
    includeObjectsCollectedByMinorGC: true,
  });
  run();
  const { profile } = await session.post("HeapProfiler.stopSampling");
  session.disconnect();

  // The compiler may inline it, so any function of the same name counts: the room's own does.
  function bytesOf({ callFrame, selfSize, children }, isInside) {
    isInside ||= callFrame.functionName === within.name;
    return children.reduce((sum, child) => sum + bytesOf(child, isInside), isInside ? selfSize : 0);
  }
  return bytesOf(profile.head, false);
}
