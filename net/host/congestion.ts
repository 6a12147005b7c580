// Congestion control for one link, by delay. Packets and chunks wait in the same queues on the way,
// so an acknowledged packet tells two things: how long the queue is, from its round trip, and how
// fast the link delivers, from the bytes that were sent before it.
//
//   no queue:  rate = gain × delivered, if that is more than it was
//   a queue:   rate = less than delivered, so that the queue drains
//
// A queue of the host's own making must shrink then. If the round trip stays level instead, the
// route has become longer, and that round trip is the new baseline.
//
// Links that share the host's uplink all see its queue, and so back off together.

import { clamp, lerp } from "../../common/mod.ts";
import { TICK_SECONDS } from "../time.ts";

/** The bounds of the rate, in bytes a second. */
const SLOWEST = 2000, FASTEST = 4_000_000;

/** Acknowledgements that are judged together, so that one late packet is no queue. */
const SAMPLES = 4;

/** Seconds without an acknowledgement after which the link has paused. */
const PAUSE = 0.2;

/** Seconds above the baseline, and above its jitter, that count as a queue. */
const QUEUE_DELAY = 0.04;

/** Seconds in which a queue should drain. */
const DRAIN_TIME = 0.5;

/** The most and the least of what is delivered that is sent while a queue drains. */
const GENTLEST_DRAIN = 0.75, HARDEST_DRAIN = 0.4;

/** The gain where the link's limit is unknown, and where it was met lately. */
const SEARCH_GAIN = 2, PROBE_GAIN = 1.15;

/** Added on top of the gain, in bytes a second. It evens out links that share a queue. */
const PROBE_STEP = 500;

/** Seconds without a queue after which the link's limit is unknown again. */
const MEMORY = 3;

/** Seconds for which a round trip must not fall to be a baseline, unless two of it are longer. */
const LEVEL_TIME = 0.4;

/** Seconds of queue at which bulk data stops, and at which packets are cut to the least. */
const BULK_QUEUE = 0.15, STALLED_QUEUE = 0.4;

/** Flight times that the window holds besides that queue, so that a long link too can speed up. */
const WINDOW_GAIN = 1.5;

/** Packets remembered while none is acknowledged: half a minute of them. */
const MAX_UNACKNOWLEDGED = 600;

/** A packet, and the bytes sent on either channel up to its end. Times are in seconds. */
interface Departure {
  readonly tick: number;
  readonly bytes: number;
}

interface Delivery extends Departure {
  readonly acknowledgedAt: number;
  readonly roundTrip: number;
}

/** A spell of sending less, because the round trip has risen. */
interface Drain {
  /** In seconds. */
  readonly since: number;
  readonly rateBefore: number;
  /** What the link delivered of the full rate. Later deliveries show only the lowered one. */
  capacity: number;
  /** The round trip has not fallen far below this since that time. */
  level: number;
  levelSince: number;
}

/** On the host: how fast one client's link may be sent to. */
export class CongestionControl {
  #rate = 0;
  #sent = 0;
  readonly #departures: Departure[] = [];
  /** The latest, oldest first. */
  readonly #deliveries: Delivery[] = [];
  /** The round trip with no queue, in seconds. */
  #baseline: number | undefined;
  /** The first tick on a new route, until a packet of that route is acknowledged. */
  #reroutedAt = Infinity;
  /** The mean difference between one round trip and the next, in seconds. It starts as a guess. */
  #jitter = QUEUE_DELAY / 2;
  /** In bytes a second, over the latest deliveries. */
  #delivered: number | undefined;
  /** The last round trip before a pause. What follows comes in a clump, the longest first. */
  #beforePause = { roundTrip: Infinity, until: 0 };
  #drain: Drain | undefined;
  /** When the link's limit was last met, in seconds. */
  #queuedAt = -Infinity;
  #hadBulk = false;

  /** In bytes a second, over both channels. */
  get rate(): number {
    return this.#rate;
  }

  /** Bytes that have been sent since the newest packet that is acknowledged. */
  get #inFlight(): number {
    return this.#sent - (this.#deliveries.at(-1)?.bytes ?? 0);
  }

  /** Seconds for which bytes are in flight when they meet no queue. Until measured, a guess. */
  get #flightTime(): number {
    return (this.#baseline ?? BULK_QUEUE) + 2 * this.#jitter;
  }

  /** Whether acknowledgements are so far behind that even packets must be cut to the least. */
  get isStalled(): boolean {
    const speed = Math.max(this.#rate, this.#delivered ?? 0);
    return this.#inFlight > speed * (this.#flightTime + STALLED_QUEUE);
  }

  /** Bytes in flight beyond the window that the link has earned. */
  get borrowed(): number {
    return Math.max(0, this.#inFlight - this.#earned);
  }

  /** It goes by what the link has just delivered, so the queue stays short whatever the rate. */
  get #earned(): number {
    return (this.#delivered ?? 0) * (WINDOW_GAIN * this.#flightTime + BULK_QUEUE);
  }

  /**
   * How many more bytes of bulk data may be in flight. With no queue, the window is at least `loan`.
   * It is never over `most`.
   */
  window(loan: number, most: number): number {
    return Math.min(most, Math.max(this.#earned, this.#drain ? 0 : loan)) - this.#inFlight;
  }

  /** Call it before sending. What is known of a link goes stale unless the link is being filled. */
  assume(rate: number, tick: number, hasBulk: boolean): void {
    if (hasBulk && !this.#hadBulk && !this.#drain) this.#queuedAt = -Infinity;
    this.#hadBulk = hasBulk;

    const isUnknown = tick * TICK_SECONDS - this.#queuedAt > MEMORY;
    if (isUnknown) this.#rate = Math.max(this.#rate, rate);
    if (!hasBulk) this.#rate = Math.min(this.#rate, rate);
    this.#rate = clamp(this.#rate, SLOWEST, FASTEST);
  }

  /** Packets go another way from this tick on. If that is longer, it is no queue. */
  reroute(tick: number): void {
    this.#reroutedAt = tick;
  }

  noteChunks(bytes: number): void {
    this.#sent += bytes;
  }

  notePacket(tick: number, bytes: number): void {
    this.#departures.push({ tick, bytes: this.#sent += bytes });
    if (this.#departures.length > MAX_UNACKNOWLEDGED) this.#departures.shift();
  }

  /**
   * The packet for tick `sent` is acknowledged on tick `now`, after the client held it for `held`.
   * Returns its round trip in seconds, unless that is no news.
   */
  acknowledge(sent: number, now: number, held: number): number | undefined {
    const index = this.#departures.findIndex(({ tick }) => tick === sent);
    if (index < 0) return undefined;

    const departure = this.#departures.splice(0, index + 1)[index], deliveries = this.#deliveries;
    const roundTrip = Math.max(1, now - sent - held) * TICK_SECONDS;
    const change = Math.abs(roundTrip - (deliveries.at(-1)?.roundTrip ?? roundTrip));
    // One stall is not jitter, so a sample counts for only so much.
    this.#jitter = lerp(this.#jitter, Math.min(change, this.#jitter + QUEUE_DELAY), 0.05);
    if (this.#reroutedAt < Infinity) this.#baseline = undefined;
    if (sent >= this.#reroutedAt) this.#reroutedAt = Infinity;
    this.#baseline = Math.min(this.#baseline ?? Infinity, roundTrip);

    const acknowledgedAt = (now - held) * TICK_SECONDS, previous = deliveries.at(-1);
    if (previous && acknowledgedAt - previous.acknowledgedAt > PAUSE) {
      this.#beforePause = { roundTrip: previous.roundTrip, until: acknowledgedAt + PAUSE };
    }
    deliveries.push({ ...departure, roundTrip, acknowledgedAt });
    if (deliveries.length > SAMPLES) deliveries.shift();
    if (deliveries.length > 1) this.#adjust(now * TICK_SECONDS, this.#baseline);
    return roundTrip;
  }

  #adjust(now: number, baseline: number): void {
    const first = this.#deliveries[0], last = this.#deliveries.at(-1)!;
    const roundTrip = Math.min(
      now < this.#beforePause.until ? this.#beforePause.roundTrip : Infinity,
      ...this.#deliveries.map((delivery) => delivery.roundTrip),
    );
    const queue = roundTrip - baseline, tolerance = QUEUE_DELAY + 2 * this.#jitter;

    const bytes = last.bytes - first.bytes;
    // Acknowledgements may come in a clump, but no link delivers faster than it is sent to.
    const sending = (last.tick - first.tick) * TICK_SECONDS;
    const delivered = bytes / Math.max(sending, last.acknowledgedAt - first.acknowledgedAt);
    if (this.#deliveries.length === SAMPLES) this.#delivered = delivered;

    if (!this.#drain && queue <= tolerance) {
      const gain = now - this.#queuedAt > MEMORY ? SEARCH_GAIN : PROBE_GAIN;
      this.#rate = Math.max(this.#rate, gain * delivered + PROBE_STEP);
      return;
    }

    const drain = this.#drain ??= {
      since: now,
      rateBefore: this.#rate,
      capacity: 0,
      level: roundTrip,
      levelSince: now,
    };
    this.#queuedAt = now;
    // What was sent at the full rate may still lengthen the queue. After that it can only shrink.
    const hasFullRateSample = first.tick * TICK_SECONDS < drain.since;
    if (hasFullRateSample || roundTrip < drain.level - tolerance / 2) {
      drain.level = roundTrip;
      drain.levelSince = now;
    }

    const capacity = Math.min(drain.rateBefore, delivered);
    if (last.tick * TICK_SECONDS < drain.since) drain.capacity = capacity;

    if (queue <= tolerance / 2) {
      this.#rate = Math.max(capacity, drain.capacity);
      this.#drain = undefined;
    } else if (now - drain.levelSince > Math.max(LEVEL_TIME, 2 * roundTrip)) {
      this.#baseline = roundTrip;
      this.#rate = drain.rateBefore;
      this.#queuedAt = -Infinity;
      this.#drain = undefined;
    } else {
      this.#rate = capacity * clamp(1 - queue / DRAIN_TIME, HARDEST_DRAIN, GENTLEST_DRAIN);
    }
  }
}
