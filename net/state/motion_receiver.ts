import type { Id } from "../../common/mod.ts";
import { readChange } from "../schema/composites.ts";
import type { Sample } from "../seam.ts";
import type { BitReader } from "../wire/bits.ts";
import { Malformed } from "../wire/malformed.ts";
import { MAX_ID, type Replica } from "./replica.ts";
import { GENERATION_BITS, MAX_BASELINE_AGE } from "./track.ts";
import type { Traffic } from "./traffic.ts";

/**
 * On a client: reads the motion in each packet. It keeps its own record of what has come, because
 * streams forget a row on the delayed clock, when the host may already lean on a newer sample.
 */
export class MotionReceiver {
  readonly #replica: Replica;
  readonly #traffic: Traffic;
  /** By the sample's tick, then by its stream's place, then by its row. */
  readonly #received = new Map<number, Map<Id, Sample<unknown>>[]>();

  constructor(replica: Replica, traffic: Traffic) {
    this.#replica = replica;
    this.#traffic = traffic;
  }

  /** Reads the motion in the packet for `tick`. Nothing is stored until the result is called. */
  read(reader: BitReader, tick: number): () => void {
    const samples: [number, Id, Sample<unknown>][] = [];
    let age = 0, span = 0;

    for (let place = -1; reader.flag();) {
      const start = reader.position - 1,
        stream = this.#replica.streams.at(place += 1 + reader.count());
      if (!stream) throw new Malformed("a stream is unknown");
      let lastId = -1, step = 1;

      do {
        if (reader.flag()) step = 1 + reader.count();
        const id = (lastId += step) as Id;
        if (id > MAX_ID) throw new Malformed("an id is too large");
        if (stream.tracks.size > 2 * stream.limit && !stream.tracks.has(id)) {
          throw new Malformed("a stream is over its limit");
        }

        let generation: number | undefined;
        if (reader.flag()) {
          age = reader.count(tick);
          span = reader.count(MAX_BASELINE_AGE);
          if (reader.flag()) generation = reader.bits(GENERATION_BITS);
        }

        const at = tick - age;
        const baseline = span > 0 ? this.#recall(place, id, at - span) : undefined;
        const base = baseline ? baseline.value : stream.field.initial;
        const value = readChange(reader, stream.field, base);
        generation ??= baseline?.generation ?? 0;
        samples.push([place, id, { tick: at, value, generation, resting: false }]);
      } while (reader.flag());
      this.#traffic.add(stream.name, reader.position - start);
    }

    return () => {
      for (const [place, id, sample] of samples) this.#keep(place, id, sample);
      for (const at of this.#received.keys()) {
        if (at < tick - MAX_BASELINE_AGE) this.#received.delete(at);
      }
    };
  }

  #recall(place: number, id: Id, tick: number): Sample<unknown> {
    const sample = this.#received.get(tick)?.[place]?.get(id);
    if (!sample) throw new Malformed("a baseline is unknown");
    return sample;
  }

  #keep(place: number, id: Id, sample: Sample<unknown>): void {
    const streams = this.#received.get(sample.tick) ?? [];
    this.#received.set(sample.tick, streams);
    (streams[place] ??= new Map()).set(id, sample);
    this.#replica.streams[place].store(id, sample);
  }
}
