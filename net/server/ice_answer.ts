// What hosted TURN providers answer, read into the one form that players are sent.

import { invalid, RopekitError, rule } from "../../common/mod.ts";
import type { IceServer } from "../transport/linker.ts";
import { iceAddress } from "./ice_address.ts";

/** A player takes 8 entries of 16 addresses, and the options `stun` and `turn` fill one each. */
const MAX_CREDENTIALS = 6;
const MAX_ADDRESSES = 16;

/** Browsers refuse a longer user name. */
const MAX_CREDENTIAL_LENGTH = 509;

const KEY = "server.iceServers()";

/** A provider's servers, and the seconds for which they work if it said. */
export interface IceAnswer {
  servers: IceServer[];
  ttl: number | undefined;
}

/**
 * Takes a list of entries (Metered), or one under `iceServers` (Cloudflare) or `ice_servers`
 * (Twilio). Keys that it does not know are dropped, and no error repeats a credential.
 */
export function readIceAnswer(answer: unknown): IceAnswer {
  const { iceServers, ice_servers, ttl } = Object(answer);
  const listed: unknown = Array.isArray(answer) ? answer : iceServers ?? ice_servers;
  if (typeof listed !== "object" || listed === null) {
    const expected = "a list of servers, or an object with iceServers or ice_servers";
    throw invalid(KEY, expected, typeof answer === "string" ? "…" : answer);
  }

  // Providers give each address an entry of its own, with the same credential.
  const entries = rule.list(readEntry, { min: 1, max: 64 })([listed].flat(), KEY);
  const groups = Map.groupBy(
    entries,
    (entry) => JSON.stringify([entry.username, entry.credential]),
  );
  const servers = Array.from(groups.values(), (group) => (
    { ...group[0], urls: [...new Set(group.flatMap(({ urls }) => urls))] }
  ));

  if (
    servers.length > MAX_CREDENTIALS || servers.flatMap(({ urls }) => urls).length > MAX_ADDRESSES
  ) {
    const most = `${MAX_ADDRESSES} addresses, with ${MAX_CREDENTIALS} different credentials`;
    throw new RopekitError("invalid-value", `${KEY} must give at most ${most}.`);
  }
  return { servers, ttl: Number(ttl) > 0 ? Number(ttl) : undefined };
}

function readEntry(entry: unknown, key: string): IceServer & { urls: string[] } {
  const { url, urls: listed, username, credential } = Object(entry), given: unknown = listed ?? url;
  const urls = rule.list(readAddress, { min: 1, max: MAX_ADDRESSES })(
    [given].flat(),
    `${key}.urls`,
  );
  if (!urls.some((address) => address.startsWith("turn"))) return { urls };

  return {
    urls,
    username: readCredential(username, `${key}.username`),
    credential: readCredential(credential, `${key}.credential`),
  };
}

/** Twilio has put `?transport=udp` on its STUN address, where it says nothing and is refused. */
function readAddress(value: unknown, key: string): string {
  const plain = typeof value === "string"
    ? value.replace(/^(stun:.*)\?transport=udp$/, "$1")
    : value;
  return iceAddress("turn", "stun")(plain, key);
}

function readCredential(value: unknown, key: string): string {
  const length = typeof value === "string" ? new TextEncoder().encode(value).length : 0;
  if (length > 0 && length <= MAX_CREDENTIAL_LENGTH) return String(value);

  const expected = `text of 1 to ${MAX_CREDENTIAL_LENGTH} bytes, for a TURN server`;
  throw new RopekitError("invalid-value", `${key} must be ${expected}.`);
}
