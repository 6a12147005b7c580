import { Log } from "../../common/mod.ts";
import { Allowance } from "../signalling/server/allowance.ts";
import type { ServerContext } from "../signalling/server/context.ts";

/** Lines a second for each kind of event, so that a flood of requests is not a flood of log. */
const LINES_PER_SECOND = 100;
const BURST_SECONDS = 10;

const MAX_DETAIL_LENGTH = 200;

/** Turns events into lines of JSON. No text from outside can break a line or steer a terminal. */
export function journal(write: (line: string) => void): ServerContext["log"] {
  const kinds = new Map<string, { allowance: Allowance; skipped: number }>();
  const faults = new Log();

  return (event, details) => {
    const kind = kinds.get(event) ??
      { allowance: new Allowance(LINES_PER_SECOND, BURST_SECONDS), skipped: 0 };
    kinds.set(event, kind);
    if (!kind.allowance.spend(1, Date.now())) return void kind.skipped++;

    const entry = { time: new Date(), event, ...details, skipped: kind.skipped || undefined };
    kind.skipped = 0;
    const line = JSON.stringify(entry, shortened).replace(/[^ -~]|[<>&]/g, escaped);
    faults.guard("The server's log function", () => write(line));
  };
}

function shortened(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.slice(0, MAX_DETAIL_LENGTH) : value;
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
