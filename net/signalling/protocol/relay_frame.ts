// A relayed message: channel (1 byte), link number (4, big-endian), peer id (16, ASCII), payload.

import { type Channel, MAX_MESSAGE_BYTES, type PeerId } from "../../transport/transport.ts";
import { PEER_PATTERN } from "./messages.ts";

const LINK_OFFSET = 1;
const PEER_OFFSET = 5;
const HEADER_BYTES = 21;

const CHANNELS: readonly Channel[] = ["unreliable", "reliable"];

/** The largest relay frame, in bytes. */
export const MAX_RELAY_FRAME_BYTES: number = HEADER_BYTES + MAX_MESSAGE_BYTES.reliable;

/** With more bytes than this waiting in a socket, unreliable messages are dropped, not queued. */
export const BACKED_UP_BYTES: number = 32 * 1024;

/** One message of a relay link. `peer` is the receiver going up, and the sender coming down. */
export interface RelayFrame {
  channel: Channel;
  link: number;
  peer: PeerId;
  payload: Uint8Array;
}

/** The bytes of a frame. */
export function writeRelayFrame({ channel, link, peer, payload }: RelayFrame): Uint8Array {
  const bytes = new Uint8Array(HEADER_BYTES + payload.length);
  bytes[0] = CHANNELS.indexOf(channel);
  new DataView(bytes.buffer).setUint32(LINK_OFFSET, link);
  for (let at = 0; at < peer.length; at++) bytes[PEER_OFFSET + at] = peer.charCodeAt(at);
  bytes.set(payload, HEADER_BYTES);
  return bytes;
}

/** The frame in `bytes`, or `undefined` if it is not one. The payload is a view, not a copy. */
export function readRelayFrame(bytes: Uint8Array): RelayFrame | undefined {
  const channel = CHANNELS.at(bytes[0]);
  if (!channel || bytes.length < HEADER_BYTES) return undefined;
  if (bytes.length - HEADER_BYTES > MAX_MESSAGE_BYTES[channel]) return undefined;

  const peer = String.fromCharCode(...bytes.subarray(PEER_OFFSET, HEADER_BYTES));
  if (!PEER_PATTERN.test(peer)) return undefined;

  const link = new DataView(bytes.buffer, bytes.byteOffset).getUint32(LINK_OFFSET);
  return { channel, link, peer, payload: bytes.subarray(HEADER_BYTES) };
}

/** Whether a well-formed frame is on the unreliable channel. */
export function isUnreliable(bytes: Uint8Array): boolean {
  return CHANNELS[bytes[0]] === "unreliable";
}
