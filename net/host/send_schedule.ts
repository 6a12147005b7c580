import { SEND_INTERVAL, TICK_SECONDS } from "../time.ts";
import { type Link, MAX_MESSAGE_BYTES } from "../transport/transport.ts";
import { SMALLEST_CHUNK } from "../wire/bulk.ts";
import { CongestionControl } from "./congestion.ts";
import { SendQueue } from "./send_queue.ts";
import type { Budget } from "./uplink.ts";

/** Seconds between a client's turns. */
const TURN = SEND_INTERVAL * TICK_SECONDS;

/** The share of a link's rate that stays with packets while bulk data waits. */
const PACKET_SHARE = 0.5;

/** The share of a packet that transactions may take. The rest is kept for motion. */
const TRANSACTION_SHARE = 2 / 3;

/** What packets are given on the fullest link, in bytes a second. */
const LEAST_FOR_PACKETS = 1500;

/** Seconds' worth of the rate that a new link may be sent at once, if its window allows. */
const FIRST_BURST = 0.25;

/** With this many bytes of packets waiting in the link, it has stopped taking them. */
const BLOCKED_BYTES = 16 * MAX_MESSAGE_BYTES.unreliable;

/** Seconds of waiting in the link at which packets are cut to the least. */
const BACKED_UP = 0.15;

/** Ticks of its own speed that keep a link busy until the next, besides the chunk that is leaving. */
const HELD_TICKS = 1.25;

/** Ticks of its rate that a link may save up, or hold unsent, before bulk data waits. */
const SAVED_TICKS = 2;

/**
 * The most bytes in flight to a player on the relay. Nothing can overtake them beyond the server, so
 * should that link fall to 10 kB/s, they are what its motion waits behind.
 */
const RELAY_WINDOW = 6000;

/** What one packet may hold, in bytes. */
export interface PacketRoom {
  /** For transactions. */
  readonly transactions: number;
  /** What each turn adds to the room. */
  readonly share: number;
  /** The packet should end here. */
  readonly soft: number;
  /** It must end here. */
  readonly hard: number;
}

/**
 * On the host: divides what one client's link carries. In each turn the packet goes first, with the
 * acknowledgements and the motion, and bulk data gets what it leaves.
 */
export class SendSchedule {
  readonly congestion = new CongestionControl();

  readonly #link: Link;
  readonly #queue = new SendQueue();
  #route: Link["route"];
  /** Bytes that the next packet may use. */
  #packetCredit = 0;
  /** Bytes that both channels together may use. */
  #linkCredit = 0;
  /** Bytes of bulk data that may yet go in this tick, whatever credit has been saved. */
  #tickRoom = Infinity;
  /** Bulk data that the link still held as this frame began, and when that was. */
  readonly #unsent = { bytes: 0, at: -1 };

  constructor(link: Link) {
    this.#link = link;
    this.#route = link.route;
  }

  /** Call it once, before the snapshot is sent. */
  open({ assumed }: Budget, tick: number): void {
    this.congestion.assume(assumed, tick, true);
    this.#linkCredit = this.congestion.rate * FIRST_BURST;
  }

  /** Call it on each later tick, before sending. Ticks of one frame have the same `time`. */
  beginTick({ assumed }: Budget, tick: number, time: number, hasBulk: boolean): void {
    // Nothing leaves during a frame, so what its own ticks have sent says nothing of the link.
    if (this.#unsent.at !== time) {
      this.#unsent.bytes = this.#link.buffered("reliable");
      this.#queue.beginFrame(this.#buffered, time);
    }
    this.#unsent.at = time;

    if (this.#route !== this.#link.route) this.congestion.reroute(tick);
    this.#route = this.#link.route;

    this.congestion.assume(assumed, tick, hasBulk);
    const earned = this.congestion.rate * TICK_SECONDS;
    this.#linkCredit = Math.min(this.#linkCredit + earned, SAVED_TICKS * earned + SMALLEST_CHUNK);

    // If the link suddenly slows, motion waits behind all that it holds, so it holds little.
    const wanted = this.#queue.speed * HELD_TICKS * TICK_SECONDS - this.#unsent.bytes;
    this.#tickRoom = Math.min(earned, wanted) + MAX_MESSAGE_BYTES.unreliable;
  }

  /** Call it on each tick, once every link has been sent to: some share a socket. */
  endTick(time: number): void {
    this.#queue.endTick(this.#buffered, time);
  }

  /** A relay link gives one figure for both channels. */
  get #buffered(): number {
    const link = this.#link, reliable = link.buffered("reliable");
    return link.route === "relay" ? reliable : reliable + link.buffered("unreliable");
  }

  /** Starts a turn. There is no packet in it if the link has stopped taking them. */
  beginTurn(budget: Budget, hasBulk: boolean): PacketRoom | undefined {
    if (this.#link.buffered("unreliable") > BLOCKED_BYTES) return undefined;

    const { rate, isStalled } = this.congestion;
    const isFull = isStalled || this.#queue.delay > BACKED_UP;
    const offered = isFull ? 0 : rate * (hasBulk ? PACKET_SHARE : 1);
    const share = Math.min(budget.packets, Math.max(LEAST_FOR_PACKETS, offered)) * TURN;
    const credit = this.#packetCredit = Math.min(this.#packetCredit + share, 2 * share);

    const { unreliable: largest } = MAX_MESSAGE_BYTES;
    return {
      transactions: Math.min(largest / 2, share * TRANSACTION_SHARE),
      share,
      soft: Math.min(largest, credit),
      hard: credit <= 0 ? 0 : largest,
    };
  }

  /** Bytes of bulk data that may go now, if the link is lent a window of `loan` bytes. */
  bulkRoom(loan: number, isPlaying: boolean): number {
    const most = isPlaying && this.#route === "relay" ? RELAY_WINDOW : Infinity;
    const credit = Math.min(this.#linkCredit - this.#unsent.bytes, this.#tickRoom);
    // The smallest chunk always fits an empty link, however slow.
    return Math.min(credit, this.congestion.window(loan, most) + SMALLEST_CHUNK);
  }

  notePacket(tick: number, bytes: number): void {
    this.#packetCredit = Math.max(this.#packetCredit - bytes, -MAX_MESSAGE_BYTES.unreliable);
    this.#linkCredit = Math.max(this.#linkCredit - bytes, -MAX_MESSAGE_BYTES.unreliable);
    this.congestion.notePacket(tick, bytes);
  }

  noteChunks(bytes: number): void {
    this.#linkCredit -= bytes;
    this.#tickRoom -= bytes;
    this.congestion.noteChunks(bytes);
  }
}
