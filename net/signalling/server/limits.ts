import { rule, type Rules } from "../../../common/mod.ts";
import { MAX_TEXT_LENGTH } from "../protocol/messages.ts";
import { MAX_RELAY_FRAME_BYTES } from "../protocol/relay_frame.ts";

/** What a signalling server allows. Every default is above what a room of 32 players needs. */
export interface ServerLimits {
  /** Rooms at once, over all instances. Default 10,000; 1 to 10,000,000. */
  rooms: number;
  /** Sockets in one room, admitted or not. Default 64; 1 to 256. */
  peersPerRoom: number;
  /** Sockets on one instance. Default 10,000; 1 to 1,000,000. */
  connections: number;
  /** Sockets from one address, on one instance. Default 128; 1 to 1,000,000. */
  connectionsPerAddress: number;
  /** Tries to host, join or resume from one address, a minute. Default 300; 1 to 1,000,000. */
  joinsPerMinute: number;
  /** Pages of the room list for one address, a minute. Default 600; 1 to 1,000,000. */
  listsPerMinute: number;
  /** The largest message, in bytes. Default 32,768; 16,405 to 65,536. */
  messageBytes: number;
  /** Text messages from one socket, a second. Default 500; 10 to 100,000. */
  messagesPerSecond: number;
  /** Bytes a second that a client sends through the server. Default 131,072; 1,024 to 2^30. */
  clientBytesPerSecond: number;
  /** Bytes a second that a host sends through the server. Default 2,097,152; 1,024 to 2^30. */
  hostBytesPerSecond: number;
  /** Bytes waiting for one socket that does not read. Default 8,388,608; 65,536 to 2^30. */
  backlogBytes: number;
}

function whole(fallback: number, min: number, max: number, unit?: string) {
  return rule.number({ default: fallback, min, max, unit, integer: true });
}

/** The default and range of each limit. */
export const LIMIT_RULES: Rules<ServerLimits> = {
  rooms: whole(10_000, 1, 10_000_000),
  peersPerRoom: whole(64, 1, 256),
  connections: whole(10_000, 1, 1_000_000),
  connectionsPerAddress: whole(128, 1, 1_000_000),
  joinsPerMinute: whole(300, 1, 1_000_000),
  listsPerMinute: whole(600, 1, 1_000_000),
  messageBytes: whole(32_768, MAX_RELAY_FRAME_BYTES, MAX_TEXT_LENGTH, "bytes"),
  messagesPerSecond: whole(500, 10, 100_000),
  clientBytesPerSecond: whole(131_072, 1024, 2 ** 30, "bytes a second"),
  hostBytesPerSecond: whole(2_097_152, 1024, 2 ** 30, "bytes a second"),
  backlogBytes: whole(8_388_608, 65_536, 2 ** 30, "bytes"),
};
