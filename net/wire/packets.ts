// The two packets of the unreliable channel. Counters travel as their low 16 bits, and are restored
// from what the reader already knows.

import { type Frame, type FrameSchema, readFrame, writeFrame } from "../input/frame.ts";
import { MAX_MESSAGE_BYTES } from "../transport/transport.ts";
import { BitReader, BitWriter } from "./bits.ts";
import { Malformed } from "./malformed.ts";

const PACKET_BITS = MAX_MESSAGE_BYTES.unreliable * 8;

/** How many ticks before the newest a client also acknowledges. */
export const ACK_HISTORY = 12;

/** The most frames in one packet. */
export const MAX_FRAMES = 127;

/** The highest frame number, which a year of play does not reach. It fits `field.integer()`. */
const LAST_FRAME = 2 ** 31 - 1;

/** How far a counter may run ahead of what its reader knows. */
export const MAX_COUNTER_LEAD = 0x4000;

const MAX_HELD = 3;

/** A host's packet starts with its epoch and tick, in this many bytes. */
const RECEIPT_BYTES = 3;

function writeCounter(writer: BitWriter, value: number): void {
  writer.bits(value % 0x10000, 16);
}

/** The number nearest to `near` that has these low bits. It must lie from `min` to `max`. */
function readCounter(reader: BitReader, near: number, min: number, max: number): number {
  const value = near + ((reader.bits(16) - near % 0x10000) << 16 >> 16);
  if (value < min || value > max) throw new Malformed("a counter is out of range");
  return value;
}

function readEpoch(reader: BitReader, epoch: number): void {
  if (reader.bits(8) !== epoch % 0x100) throw new Malformed("it is from another epoch");
}

/** One tick's lasting changes, encoded for one client. */
export interface Transaction {
  readonly tick: number;
  readonly bytes: Uint8Array;
}

/** The start of a packet from the host. Motion follows it. */
export interface DownHeader {
  readonly tick: number;
  /** The newest input frame that has arrived. */
  readonly frame: number;
  /** Ticks since it arrived, so that the client can tell its round trip. */
  readonly held: number;
  /** The number of the newest transaction so far. */
  readonly lastTransaction: number;
  /** The unacknowledged ones, ending with that. There are none while bulk data waits. */
  readonly transactions: readonly Transaction[];
}

/** `acknowledged` is the number up to which the client has said that it has all transactions. */
export function writeDownHeader(
  writer: BitWriter,
  epoch: number,
  header: DownHeader,
  acknowledged: number,
): void {
  writer.bits(epoch % 0x100, 8);
  writeCounter(writer, header.tick);
  writeCounter(writer, header.frame);
  writer.bits(Math.min(header.held, MAX_HELD), 2);
  if (!writer.flag(header.lastTransaction > acknowledged)) return;

  writeCounter(writer, header.lastTransaction);
  writer.count(header.transactions.length);
  for (const { tick, bytes } of header.transactions) {
    writer.count(header.tick - tick);
    writer.bytes(bytes);
  }
}

/** `known` is the newest of each counter that the client has. */
export function readDownHeader(
  reader: BitReader,
  epoch: number,
  known: { tick: number; frame: number; transaction: number },
): DownHeader {
  readEpoch(reader, epoch);
  const tick = readCounter(reader, known.tick, 0, known.tick + MAX_COUNTER_LEAD);
  const frame = readCounter(reader, known.frame, 0, known.frame);
  const held = reader.bits(2);
  if (!reader.flag()) {
    return { tick, frame, held, lastTransaction: known.transaction, transactions: [] };
  }

  const lastTransaction = readCounter(
    reader,
    known.transaction,
    0,
    known.transaction + MAX_COUNTER_LEAD,
  );

  const transactions = Array.from({ length: reader.count(Math.min(lastTransaction, 512)) }, () => {
    return { tick: tick - reader.count(tick), bytes: reader.bytes() };
  });
  return { tick, frame, held, lastTransaction, transactions };
}

/** A client's answer to a packet that it cannot read, because its snapshot is still arriving. */
export function receiptFor(packet: Uint8Array): Uint8Array {
  return packet.slice(0, RECEIPT_BYTES);
}

/** The tick of the packet that a receipt is for, or `undefined` if this is no receipt. */
export function readReceipt(bytes: Uint8Array, epoch: number, tick: number): number | undefined {
  if (bytes.length !== RECEIPT_BYTES) return undefined;
  const reader = new BitReader(bytes);
  readEpoch(reader, epoch);
  return readCounter(reader, tick, 0, tick);
}

/** A packet from a client. */
export interface UpPacket {
  /** The tick of the newest packet that has arrived. */
  readonly tick: number;
  /** Bit `n` is set if the packet `n + 1` ticks before that one has arrived too. */
  readonly history: number;
  /** Ticks since it arrived. */
  readonly held: number;
  /** All transactions up to this number have arrived. */
  readonly transaction: number;
  /** Its unacknowledged frames, with no gaps. */
  readonly frames: readonly Frame[];
}

/** What a packet's first frame is a change from. */
function frameBefore(number: number, tick: number, schema: FrameSchema): Frame {
  return { number: number - 1, viewTick: tick, input: schema.input.initial, requests: [] };
}

/** Frames that do not fit are left for a later packet. */
export function encodeUpPacket(epoch: number, schema: FrameSchema, packet: UpPacket): Uint8Array {
  const writer = new BitWriter();
  writer.bits(epoch % 0x100, 8);
  writeCounter(writer, packet.tick);
  writer.bits(packet.history, ACK_HISTORY);
  writer.bits(Math.min(packet.held, MAX_HELD), 2);
  writeCounter(writer, packet.transaction);

  const first = packet.frames[0]?.number ?? 0;
  writeCounter(writer, first);

  let previous = frameBefore(first, packet.tick, schema);
  for (const frame of packet.frames.slice(0, MAX_FRAMES)) {
    const start = writer.length;
    writer.flag(true);
    writeFrame(writer, schema, frame, previous);
    if (writer.length >= PACKET_BITS) {
      writer.truncate(start);
      break;
    }
    previous = frame;
  }
  writer.flag(false);
  return writer.finish();
}

/** `known` is the newest of each counter that the host has. */
export function decodeUpPacket(
  bytes: Uint8Array,
  epoch: number,
  schema: FrameSchema,
  known: { tick: number; frame: number; transaction: number },
): UpPacket {
  if (bytes.length > MAX_MESSAGE_BYTES.unreliable) throw new Malformed("it is too large");
  const reader = new BitReader(bytes);
  readEpoch(reader, epoch);
  const tick = readCounter(reader, known.tick, 0, known.tick);
  const history = reader.bits(ACK_HISTORY), held = reader.bits(2);
  const transaction = readCounter(reader, known.transaction, 0, known.transaction);

  const frames: Frame[] = [];
  let previous = frameBefore(readCounter(reader, known.frame, -Infinity, Infinity), tick, schema);
  while (reader.flag()) {
    if (frames.length === MAX_FRAMES) throw new Malformed("it holds too many frames");
    previous = readFrame(reader, schema, previous);
    if (previous.number > Math.min(known.frame + MAX_COUNTER_LEAD, LAST_FRAME)) {
      throw new Malformed("a frame is too far ahead");
    }
    frames.push(previous);
  }
  reader.finish();
  return { tick, history, held, transaction, frames };
}
