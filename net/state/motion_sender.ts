import type { Id, Vec3 } from "../../common/mod.ts";
import type { Sample } from "../seam.ts";
import { TICK_RATE } from "../time.ts";
import type { BitWriter } from "../wire/bits.ts";
import { MAX_PAUSE, type Reference, type Update, writeMotion } from "./motion.ts";
import type { Replica } from "./replica.ts";
import type { Viewer } from "./viewer.ts";
import type { StreamStore } from "./stream.ts";
import { MAX_BASELINE_AGE, type StoredSample, Track } from "./track.ts";
import type { Traffic } from "./traffic.ts";

/** A thing in range stays so until it is this much farther, so that it does not flicker at the edge. */
const RANGE_HYSTERESIS = 1.1;

/** At this distance in metres, a thing is half as urgent as one at the viewpoint. */
const HALF_URGENCY_DISTANCE = 15;

/** In metres. A sprinting player can be touching what is this near by the time that it is shown. */
const TOUCHING_DISTANCE = 4;

/**
 * How many times as urgent all that prediction depends on is: what the player may touch, and
 * streams without distances. It is finite, so that the rest get a turn.
 */
const PRECEDENCE = 30;

/**
 * The same for a row that is past its stream's deadline. Rows share their stream's weight, so up to
 * eight of them each match another stream's turn, and any more cannot take the whole packet.
 */
const OVERDUE = 8 * PRECEDENCE;

/** In bits. A packet has no room for more, after its header. */
const LARGEST_SAMPLE = 1050 * 8;

/** In ticks. A client that holds back acknowledgements cannot make the world staler than this. */
const MAX_SHOWN_AGE = 12;

/** So many things of one stream are no burst. */
const FEW = 4;

/** What one client knows of one track. */
interface Knowledge {
  readonly id: Id;
  readonly track: Track;
  sent: Sample<unknown> | undefined;
  /** The candidate that it went as. */
  sending: Candidate | undefined;
  sentAt: number;
  /** The last sample that was news, and when it was sent. Those since have only repeated it. */
  newsTick: number;
  newsSentAt: number;
  /** Whether the last two samples sent were equal, which tells the client that the thing is still. */
  settled: boolean;
  /** The newest sample that it has acknowledged, and the one that it acknowledged before. */
  acknowledged: Candidate | undefined;
  earlier: Sample<unknown> | undefined;
  /** Whether the player is in its audience and, if it has a distance, in range. */
  isRelevant: boolean;
  /** For a stream that is blended, the samples that it has acknowledged. */
  shown: Track | undefined;
}

interface Candidate extends Update {
  readonly knowledge: Knowledge;
  readonly sample: StoredSample<unknown>;
  urgency: number;
  /** Whether sending it is its stream's turn. */
  isHead: boolean;
  /** Once it is in a packet: the ticks of its row's samples that were sent before and after it. */
  previous: number | undefined;
  next: number | undefined;
}

/** What shapes one packet's motion. */
export interface MotionBudget {
  readonly viewer: Viewer;
  readonly viewpoint: Vec3 | undefined;
  /** Metres within which things are relevant, unless their stream says otherwise. */
  readonly relevance: number;
  /** The client could not yet show what appeared on this tick or later. It is 0 during a snapshot. */
  readonly horizon: number;
  /** Ticks after which an unacknowledged sample counts as lost. */
  readonly resendAfter: number;
  /** The bits that a packet has on average. */
  readonly share: number;
  /** The packet should end by this bit. */
  readonly softLimit: number;
  /** It must end by this one. Only the most urgent sample may use the difference. */
  readonly hardLimit: number;
}

/** On the host: chooses the samples for one client's packets, and remembers what it has. */
export class MotionSender {
  readonly #replica: Replica;
  readonly #traffic: Traffic;
  readonly #knowledge = new WeakMap<Track, Knowledge>();
  readonly #movers = new Map<StreamStore, { ids: readonly Id[]; knowledge: Knowledge[] }>();
  /** The tick of each stream's last turn. */
  readonly #turns = new Map<StreamStore, number>();
  /** What each unacknowledged packet held, by its tick. */
  readonly #inFlight = new Map<number, { chosen: readonly Candidate[]; held: Reference }>();
  /** The newest packet that has been acknowledged, while it is recent enough to refer to. */
  #reference: Reference | undefined;

  constructor(replica: Replica, traffic: Traffic) {
    this.#replica = replica;
    this.#traffic = traffic;
  }

  write(writer: BitWriter, budget: MotionBudget): void {
    const replica = this.#replica, start = writer.length;
    const oldest = replica.tick - MAX_BASELINE_AGE;
    if (this.#reference && this.#reference.tick < oldest) this.#reference = undefined;

    let chosen = budget.hardLimit > start ? this.#candidates(budget) : [];
    let held = writeMotion(writer, replica, chosen, this.#reference);

    // Sizes shift a little with each sample's neighbours, so a choice may need another round.
    const { share, softLimit, hardLimit } = budget;
    for (
      let limit = softLimit, margin = 0;
      chosen.length > 0 && writer.length > limit;
      margin += 64
    ) {
      const taken = start + margin;
      chosen = this.#mostUrgent(chosen, share, softLimit - taken, hardLimit - taken);
      writer.truncate(start);
      held = writeMotion(writer, replica, chosen, this.#reference);
      limit = hardLimit;
    }

    for (const candidate of chosen) {
      const { knowledge, sample, stream, bits } = candidate, last = knowledge.sent;
      if (hasNews(stream, knowledge)) {
        knowledge.newsTick = sample.tick;
        knowledge.newsSentAt = replica.tick;
      }
      knowledge.settled = last !== undefined && isSame(stream, sample, last);
      if (last) {
        knowledge.sending!.next = sample.tick;
        candidate.previous = last.tick;
      }
      knowledge.sent = sample;
      knowledge.sending = candidate;
      knowledge.sentAt = replica.tick;
      if (candidate.isHead) this.#turns.set(stream, replica.tick);
      this.#traffic.add(stream.name, bits);
    }
    this.#inFlight.set(replica.tick, { chosen, held });
    for (const tick of this.#inFlight.keys()) {
      if (tick >= oldest) break;
      this.#inFlight.delete(tick);
    }
  }

  /** The client has the packet for this tick. */
  acknowledge(tick: number): void {
    const packet = this.#inFlight.get(tick);
    if (!packet) return;
    if (tick > (this.#reference?.tick ?? -1)) this.#reference = packet.held;

    for (const candidate of packet.chosen) {
      const { knowledge, sample, stream } = candidate, last = knowledge.acknowledged?.sample;
      if (sample.tick > (last?.tick ?? -1)) {
        knowledge.acknowledged = candidate;
        knowledge.earlier = last;
      }
      if (stream.options.blend) (knowledge.shown ??= new Track()).insert(sample, tick);
    }
    this.#inFlight.delete(tick);
  }

  /** The client's own copy of a track, if it blended two recent samples to show `tick`. */
  shownAt(track: Track, tick: number): Track | undefined {
    const shown = this.#knowledge.get(track)?.shown;
    if (!shown || shown.newest!.tick < tick || tick < track.keyedAt) return undefined;

    // It has the keyframe too, from a transaction, and a thing that sets off is blended from that.
    const keyframe = track.notAfter(track.keyedAt);
    if (keyframe) shown.insert(keyframe, tick);

    const from = shown.notAfter(tick), stalest = tick - MAX_SHOWN_AGE;
    return from && (from.tick >= stalest || from === track.notAfter(stalest)) ? shown : undefined;
  }

  #candidates(budget: MotionBudget): Candidate[] {
    const candidates: Candidate[] = [];
    for (const stream of this.#replica.streams) {
      if (stream.moving.length === 0) continue;
      const first = candidates.length;
      try {
        for (const knowledge of withinHorizon(this.#moversOf(stream), budget.horizon)) {
          const candidate = this.#consider(stream, knowledge, budget);
          if (candidate) candidates.push(candidate);
        }
      } catch (error) {
        this.#replica.log.report(`The relevance of ${stream.name}`, error);
      }
      this.#shareOut(candidates, first);
    }
    return candidates;
  }

  /**
   * Weighs one stream's candidates, from `first` on, against the other streams'. They share one
   * weight, so that a thousand crates cannot crowd out a pawn. So that the player's own state cannot
   * either, streams take turns with precedence, and a turn goes to the row that has waited longest.
   * The wait that counts is the stream's: a row's is as long as a round of them all.
   */
  #shareOut(candidates: readonly Candidate[], first: number): void {
    let head: Candidate | undefined;
    for (let index = first; index < candidates.length; index++) {
      const candidate = candidates[index], { isRelevant, sentAt } = candidate.knowledge;
      candidate.urgency /= candidates.length - first;
      if (isRelevant && sentAt < (head?.knowledge.sentAt ?? Infinity)) head = candidate;
    }
    if (!head) return;

    const since = Math.max(head.knowledge.sentAt, this.#turns.get(head.stream) ?? -Infinity);
    head.urgency = Math.max(head.urgency, (this.#replica.tick - since) * PRECEDENCE);
    head.isHead = true;
  }

  #consider(
    stream: StreamStore,
    knowledge: Knowledge,
    budget: MotionBudget,
  ): Candidate | undefined {
    const { id, track } = knowledge;
    const isInAudience = stream.isFor(budget.viewer.player, id);
    const asStandby = this.#standbyUrgency(knowledge, budget);
    knowledge.isRelevant &&= isInAudience;
    if (!(isInAudience || asStandby > 0) || !this.#isDue(stream, knowledge, budget)) return;

    const urgency = isInAudience && this.#urgency(stream, knowledge, budget) || asStandby;
    if (urgency === 0 || !stream.options.of.has(id)) return;

    const candidate: Candidate = {
      stream,
      id,
      track,
      sample: track.newest!,
      baseline: undefined,
      earlier: undefined,
      isImplied: false,
      bits: 0,
      knowledge,
      urgency,
      isHead: false,
      previous: undefined,
      next: undefined,
    };
    this.#lean(candidate, knowledge);
    return candidate;
  }

  /** Gives a candidate the acknowledged samples that the client still has. */
  #lean(candidate: Candidate, { acknowledged, earlier }: Knowledge): void {
    const { tick } = this.#replica, oldest = tick - MAX_BASELINE_AGE, reference = this.#reference;
    if (!reference || !acknowledged) return;

    const { sample: baseline, previous, next = tick } = acknowledged;
    if (baseline === candidate.sample || next < oldest || baseline.tick < tick - MAX_PAUSE) return;

    candidate.baseline = baseline;
    if (earlier && earlier.tick >= oldest && earlier.generation === baseline.generation) {
      candidate.earlier = earlier;
    }
    // What was not acknowledged may have arrived all the same, and so may an older row of this id.
    candidate.isImplied = next > reference.tick && previous !== undefined &&
      (previous < oldest || previous === candidate.earlier?.tick);
  }

  /** What the client knows of each row that moves. They are looked up only when the rows change. */
  #moversOf(stream: StreamStore): readonly Knowledge[] {
    const ids = stream.moving;
    let movers = this.#movers.get(stream);
    if (movers?.ids !== ids) {
      movers = { ids, knowledge: ids.map((id) => this.#knowledgeOf(id, stream.tracks.get(id)!)) };
      this.#movers.set(stream, movers);
    }
    return movers.knowledge;
  }

  #knowledgeOf(id: Id, track: Track): Knowledge {
    let knowledge = this.#knowledge.get(track);
    if (!knowledge) {
      knowledge = {
        id,
        track,
        sent: undefined,
        sending: undefined,
        sentAt: this.#replica.tick - TICK_RATE,
        newsTick: 0,
        newsSentAt: 0,
        settled: false,
        acknowledged: undefined,
        earlier: undefined,
        isRelevant: false,
        shown: undefined,
      };
      this.#knowledge.set(track, knowledge);
    }
    return knowledge;
  }

  #isDue(stream: StreamStore, knowledge: Knowledge, budget: MotionBudget): boolean {
    if (hasNews(stream, knowledge)) return true;

    // What has been lost once goes in every packet, so that a second loss costs no second wait.
    const { acknowledged, newsTick, newsSentAt } = knowledge;
    const isOverdue = this.#replica.tick - newsSentAt > budget.resendAfter;
    return isOverdue && (acknowledged === undefined || acknowledged.sample.tick < newsTick);
  }

  /** Grows with the wait, so that nothing starves. It is 0 for what is out of range. */
  #urgency(stream: StreamStore, knowledge: Knowledge, budget: MotionBudget): number {
    const { id } = knowledge, { viewpoint } = budget;
    const { distance, range, deadline = Infinity } = stream.options;
    const wait = this.#replica.tick - knowledge.sentAt, isOverdue = wait >= deadline * TICK_RATE;
    if (!distance) {
      knowledge.isRelevant = true;
      return wait * (isOverdue ? OVERDUE : PRECEDENCE);
    }

    const metres = viewpoint ? distance(id, viewpoint) : 0;
    const reach = range?.(id) ?? budget.relevance;
    knowledge.isRelevant = metres <= reach * (knowledge.isRelevant ? RANGE_HYSTERESIS : 1);
    if (!knowledge.isRelevant) return 0;

    const isAtHand = viewpoint !== undefined && metres <= TOUCHING_DISTANCE;
    const weight = isOverdue ? OVERDUE : isAtHand ? PRECEDENCE : 1;
    return wait * weight / (1 + metres / HALF_URGENCY_DISTANCE);
  }

  /** A standby gets all the rest too, once a second. */
  #standbyUrgency({ sentAt }: Knowledge, { viewer }: MotionBudget): number {
    const wait = this.#replica.tick - sentAt;
    return viewer.standby && wait >= TICK_RATE ? wait / 10 : 0;
  }

  /** The most urgent that fit in `room` bits, in their first order. One may run on to `most`. */
  #mostUrgent(
    candidates: readonly Candidate[],
    share: number,
    room: number,
    most: number,
  ): Candidate[] {
    // A sample that takes the room of several packets waits as many times as long.
    const rank = ({ urgency, bits }: Candidate) => urgency / Math.max(1, bits / share);
    const kept = new Set<Candidate>();
    let used = this.#replica.streams.length, hasOverrun = false;

    for (const candidate of candidates.toSorted((a, b) => rank(b) - rank(a))) {
      if (used + candidate.bits <= (hasOverrun ? room : most)) {
        kept.add(candidate);
        used += candidate.bits;
      } else if (candidate.bits > LARGEST_SAMPLE) {
        const { name } = candidate.stream;
        this.#replica.log.warn(
          `oversize ${name}`,
          `A value of ${name} does not fit in a packet, and is not sent.`,
        );
        continue;
      }
      // Samples with no distance go first; the licence to overrun is for the first after them.
      hasOverrun ||= candidate.stream.options.distance !== undefined || used > room;
    }
    return candidates.filter((candidate) => kept.has(candidate));
  }
}

/**
 * The movers that are worth sending. A few beyond the horizon cost little, and their rows may yet come
 * at any moment, if the link recovers. Without their motion they would then appear where they began.
 */
function withinHorizon(movers: readonly Knowledge[], horizon: number): readonly Knowledge[] {
  if (horizon === Infinity) return movers;
  const within = movers.filter(({ track }) => track.startedAt < horizon);
  return horizon > 0 && movers.length - within.length <= FEW ? movers : within;
}

/** Whether the newest sample says anything that those already sent do not. */
function hasNews(stream: StreamStore, { track, sent, settled }: Knowledge): boolean {
  const newest = track.newest!;
  if (!sent || sent.tick <= track.keyedAt) return true;
  return newest !== sent && !(settled && isSame(stream, newest, sent));
}

function isSame(stream: StreamStore, a: Sample<unknown>, b: Sample<unknown>): boolean {
  return a.generation === b.generation && stream.field.equal(a.value, b.value);
}
