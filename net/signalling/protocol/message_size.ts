import { RopekitError } from "../../../common/mod.ts";
import { type Channel, MAX_MESSAGE_BYTES } from "../../transport/transport.ts";

/** Throws if `bytes` is too large for one message on `channel`. */
export function checkMessageSize(channel: Channel, bytes: Uint8Array): void {
  if (bytes.length <= MAX_MESSAGE_BYTES[channel]) return;
  throw new RopekitError(
    "limit",
    `A message on the ${channel} channel holds at most ${MAX_MESSAGE_BYTES[channel]} bytes; ` +
      `got ${bytes.length}.`,
  );
}
