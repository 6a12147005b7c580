import type { Id } from "../../common/mod.ts";
import type { Sample } from "../seam.ts";
import type { BitReader } from "../wire/bits.ts";
import { readIds } from "../wire/ids.ts";
import { Malformed } from "../wire/malformed.ts";
import { IMPLIED, MAX_PAUSE, readValue, type Reference } from "./motion.ts";
import { MAX_ID, type Replica } from "./replica.ts";
import { GENERATION_BITS, MAX_BASELINE_AGE, type StoredSample, Track } from "./track.ts";
import type { Traffic } from "./traffic.ts";

/**
 * On a client: reads the motion in each packet. It keeps its own record of what has come, because
 * streams forget a row on the delayed clock, when the host may already lean on a newer sample.
 */
export class MotionReceiver {
  readonly #replica: Replica;
  readonly #traffic: Traffic;
  /** By the stream's place, then by the row. */
  readonly #received: Map<Id, Track>[];
  /** The ids in each recent packet, by its tick. */
  readonly #packets = new Map<number, Reference["ids"]>();

  constructor(replica: Replica, traffic: Traffic) {
    this.#replica = replica;
    this.#traffic = traffic;
    this.#received = replica.streams.map(() => new Map());
  }

  /** Reads the motion in the packet for `tick`. Nothing is stored until the result is called. */
  read(reader: BitReader, tick: number): () => void {
    const samples: [number, Id, StoredSample<unknown>][] = [], held: number[][] = [];
    let lag = 0, age = 0, span = IMPLIED, lead = 0;

    for (let place = -1; reader.flag();) {
      if (place < 0) lag = reader.count(MAX_BASELINE_AGE);
      const known = lag > 0 ? this.#packets.get(tick - lag) : [];
      if (!known) throw new Malformed("a reference is unknown");

      const start = reader.position, stream = this.#replica.streams.at(place += 1 + reader.count());
      if (!stream) throw new Malformed("a stream is unknown");
      held[place] = readIds(reader, known[place] ?? [], MAX_ID);
      const isRoutine = reader.flag();
      if (isRoutine) [age, span, lead] = [0, IMPLIED, 0];

      for (const id of held[place] as Id[]) {
        if (stream.tracks.size > 2 * stream.limit && !stream.tracks.has(id)) {
          throw new Malformed("a stream is over its limit");
        }

        let generation: number | undefined;
        if (!isRoutine && reader.flag()) {
          age = reader.count(tick);
          if (reader.flag()) {
            span = reader.count(MAX_PAUSE - IMPLIED) + IMPLIED;
            lead = span > 0 ? reader.count(MAX_BASELINE_AGE) : 0;
            if (reader.flag()) generation = reader.bits(GENERATION_BITS);
          }
        }

        const at = tick - age, track = this.#received[place].get(id);
        let baseline, earlier;
        if (span === IMPLIED) {
          baseline = recall(track, tick - lag);
          earlier = track!.notAfter(baseline.tick - 1);
          if (earlier && earlier.tick < tick - MAX_BASELINE_AGE) earlier = undefined;
        } else if (span > 0) {
          baseline = recall(track, at - span, true);
          if (lead > 0) earlier = recall(track, baseline.tick - lead, true);
        }

        const value = readValue(reader, stream.field, at, baseline, earlier);
        generation ??= baseline?.generation ?? 0;
        samples.push([place, id, { tick: at, value, exact: value, generation, resting: false }]);
      }
      this.#traffic.add(stream.name, reader.position - start);
    }

    return () => {
      this.#packets.set(tick, held);
      for (const [place, id, sample] of samples) {
        const tracks = this.#received[place];
        if (!tracks.has(id)) tracks.set(id, new Track());
        tracks.get(id)!.insert(sample, tick);
        this.#replica.streams[place].store(id, sample);
      }
      this.#forget(tick - MAX_PAUSE);
    };
  }

  /** Drops the packets from before `oldest`, and the rows that no later one has named. */
  #forget(oldest: number): void {
    for (const [tick, held] of this.#packets) {
      if (tick >= oldest) break;
      this.#packets.delete(tick);
      held.forEach((ids, place) => {
        const tracks = this.#received[place];
        for (const id of ids as Id[]) {
          if ((tracks.get(id)?.newest?.tick ?? 0) < oldest) tracks.delete(id);
        }
      });
    }
  }
}

/** The newest sample that is no later than `tick`, or with `isExact`, the one for that very tick. */
function recall(track: Track | undefined, tick: number, isExact = false): Sample<unknown> {
  const sample = track?.notAfter(tick);
  if (!sample || isExact && sample.tick !== tick) throw new Malformed("a baseline is unknown");
  return sample;
}
