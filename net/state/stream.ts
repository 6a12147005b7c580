import type { Id } from "../../common/mod.ts";
import { checkField } from "../schema/composites.ts";
import type { Field } from "../schema/field.ts";
import type { Sample, Stream, StreamOptions } from "../seam.ts";
import { SEND_INTERVAL } from "../time.ts";
import type { Replica } from "./replica.ts";
import type { Viewer } from "./viewer.ts";
import type { TableStore } from "./table.ts";
import { GENERATIONS, type StoredSample, Track } from "./track.ts";

/** A sample that travels in a transaction, and so is sure to arrive. */
export interface Keyframe {
  readonly kind: "keyframe";
  readonly stream: StreamStore;
  readonly id: Id;
  /** Whether it is for standbys alone. */
  checkpoint: boolean;
}

/** One stream's samples on this peer. */
export class StreamStore<Key extends Id = Id, T = unknown> implements Stream<Key, T> {
  readonly options: StreamOptions<Key, T>;
  readonly tracks = new Map<Key, Track<T>>();
  /** On the host, this stream's part of the open transaction. */
  readonly keyframes = new Map<Id, Keyframe>();

  /** What a save asks for a row's value, before it takes the newest sample. */
  readPresent: ((id: Id) => T | undefined) | undefined;

  readonly #replica: Replica;
  readonly #watchers: ((id: Id, tick: number) => void)[] = [];
  readonly #table: TableStore;
  readonly #moving = new Set<Key>();
  #movingInOrder: readonly Key[] | undefined;
  #field: Field<T> | undefined;

  /** `name` is `feature.stream`, and `table` is the one that it is of. */
  constructor(
    replica: Replica,
    readonly name: string,
    { of, value, blend, audience, distance, range, deadline }: StreamOptions<Key, T>,
    table: TableStore,
  ) {
    // With the same keys in every stream, each packet reads them much faster.
    this.options = { of, value, blend, audience, distance, range, deadline };
    this.#replica = replica;
    this.#table = table;
  }

  /** The most rows that it can have values for. */
  get limit(): number {
    return this.#table.declaration.limit;
  }

  /** Whether some players do not get all of it. */
  get isPrivate(): boolean {
    return this.options.audience !== undefined || this.#table.declaration.audience !== undefined;
  }

  /** Whether saves leave it out. */
  get isTransient(): boolean {
    return this.#table.declaration.isTransient;
  }

  get field(): Field<T> {
    const { value } = this.options;
    return this.#field ??= checkField(
      typeof value === "function" ? value() : value,
      `The value of the stream ${this.name}`,
    );
  }

  /**
   * On the host, the rows whose newest sample is not a keyframe, by rising id. Only these are looked
   * at to send. It stays the same array for as long as they and their tracks stay the same.
   */
  get moving(): readonly Key[] {
    return this.#movingInOrder ??= [...this.#moving].sort((a, b) => a - b);
  }

  set(id: Key, value: T): void {
    const track = this.#write(id, value, false, false);
    if (track.keyedAt === this.#replica.openTick || this.#moving.has(id)) return;
    this.#moving.add(id);
    this.#movingInOrder = undefined;
  }

  place(id: Key, value: T): void {
    this.#key(id, this.#write(id, value, true, false));
  }

  rest(id: Key, value: T): void {
    this.#key(id, this.#write(id, value, false, true));
  }

  checkpoint(id: Key): void {
    this.#replica.requireHost(`${this.name}.checkpoint()`);
    if (this.keyframes.has(id)) return;

    const keyframe: Keyframe = { kind: "keyframe", stream: this, id, checkpoint: true };
    this.keyframes.set(id, keyframe);
    this.#replica.journal.add(keyframe);
  }

  sample(id: Key, tick?: number): Sample<T> | undefined {
    const track = this.tracks.get(id);
    return tick === undefined ? track?.newest : track?.notAfter(tick);
  }

  at(id: Key, tick: number): T | undefined {
    const track = this.tracks.get(id), { witness } = this.#replica;
    // A witness's copy holds samples of this very track.
    const shown = track && witness?.shownAt(track, tick) as Track<T> | undefined;
    if (shown) return shown.blend(tick, "value", SEND_INTERVAL, this.field, this.options.blend);
    return this.#blend(id, tick, "value");
  }

  watch(notice: (id: Key, tick: number) => void): void {
    // Only this stream's own keys are ever passed.
    this.#watchers.push((id, tick) =>
      this.#replica.log.guard(this.name, () => notice(id as Key, tick))
    );
  }

  saveFrom(read: (id: Key) => T | undefined): void {
    // As in `watch`.
    this.readPresent = (id) => read(id as Key);
  }

  drawn(id: Key): T | undefined {
    return this.#blend(id, this.#replica.drawTick, "exact");
  }

  /** Whether a player is in a row's audience. One who does not get the row never is. */
  isFor(player: Viewer["player"], id: Key): boolean {
    const table = this.#table, { audience } = this.options;
    if (table.declaration.audience) {
      const row = table.get(id);
      if (!row || !table.reaches({ player, standby: false }, id, row)) return false;
    }
    if (!audience) return true;

    try {
      return audience(id, player) === true;
    } catch (error) {
      this.#replica.log.report(`The audience of ${this.name}`, error);
      return false;
    }
  }

  /** On a client: takes in a sample from the host. */
  store(id: Key, sample: Sample<T>): void {
    const { tick, value, generation, resting } = sample;
    this.restore(id, { tick, value, exact: value, generation, resting });
  }

  /** Takes in a sample that was not written here. */
  restore(id: Key, sample: StoredSample<T>): void {
    for (const notice of this.#watchers) notice(id, sample.tick);
    this.#trackOf(id).insert(sample, this.#replica.tick);
  }

  /** A row has gone. A client keeps any later samples, which are of a new row under the same id. */
  forget(id: Key): void {
    const { isHost, tableTick } = this.#replica, track = this.tracks.get(id);
    if (!isHost && track?.newest && track.newest.tick > tableTick) return track.dropUpTo(tableTick);
    this.tracks.delete(id);
    this.#halt(id);
  }

  /** Forgets every sample, before a snapshot. */
  clear(): void {
    this.tracks.clear();
    this.#moving.clear();
    this.#movingInOrder = undefined;
  }

  /** On a new host: drops what lies beyond its tables, and owns the rest. */
  adopt(): void {
    for (const [id, track] of this.tracks) {
      track.dropAfter(this.#replica.tick);
      if (!this.options.of.has(id) || !track.newest) this.forget(id);
    }
  }

  #trackOf(id: Key): Track<T> {
    let track = this.tracks.get(id);
    if (!track) this.tracks.set(id, track = new Track());
    return track;
  }

  #write(id: Key, exact: T, jumps: boolean, resting: boolean): Track<T> {
    this.#replica.requireHost(this.name);
    const value = this.field.accept(exact, this.name);

    const track = this.#trackOf(id);
    const generation = ((track.newest?.generation ?? 0) + (jumps ? 1 : 0)) % GENERATIONS;
    const tick = this.#replica.openTick;
    if (!track.newest) track.startedAt = tick;
    for (const notice of this.#watchers) notice(id, tick);
    track.insert({ tick, value, exact, generation, resting }, tick);
    return track;
  }

  #key(id: Key, track: Track<T>): void {
    track.keyedAt = this.#replica.openTick;
    this.#halt(id);
    this.checkpoint(id);
    this.keyframes.get(id)!.checkpoint = false;
  }

  #halt(id: Key): void {
    if (this.#moving.delete(id)) this.#movingInOrder = undefined;
  }

  #blend(id: Key, tick: number, form: "value" | "exact"): T | undefined {
    const spacing = this.#replica.isHost ? 1 : SEND_INTERVAL;
    return this.tracks.get(id)?.blend(tick, form, spacing, this.field, this.options.blend);
  }
}
