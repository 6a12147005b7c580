import { createHmac } from "node:crypto";
import type { IceServer } from "../transport/linker.ts";
import type { PeerId } from "../transport/transport.ts";
import type { Settings } from "./options.ts";

/**
 * The STUN and TURN servers for one peer. The TURN credential is in coturn's shared-secret form:
 * the user name is `expiry:peer`, and the password is its HMAC-SHA1 in base64.
 */
export function iceServersFor(peer: PeerId, { stun, turn }: Settings, now: number): IceServer[] {
  const servers: IceServer[] = stun.length > 0 ? [{ urls: stun }] : [];
  if (!turn) return servers;

  const username = `${Math.floor(now / 1000 + turn.lifetime)}:${peer}`;
  const credential = createHmac("sha1", turn.secret).update(username).digest("base64");
  return [...servers, { urls: [...turn.urls], username, credential }];
}
