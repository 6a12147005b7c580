import {
  describe,
  type Id,
  invalid,
  type Log,
  type PlayerId,
  readOptions,
  RopekitError,
  rule,
  type Vec3,
} from "../../common/mod.ts";
import { InputGroup } from "../input/controls.ts";
import { turnOf, type Verb } from "../input/frame.ts";
import {
  COMMON_REASONS,
  type Request,
  type RequestDefinition,
  type Requests,
} from "../input/request.ts";
import { object } from "../schema/composites.ts";
import type { Field, Fields, Values } from "../schema/field.ts";
import type {
  Connectivity,
  Hooks,
  Net,
  NetEvent,
  Phase,
  Stream,
  StreamOptions,
  Table,
  TableOptions,
} from "../seam.ts";
import type { Input } from "../input/turn.ts";
import { EventChannel } from "../state/event.ts";
import { StreamStore } from "../state/stream.ts";
import { TableStore } from "../state/table.ts";
import type { Core } from "./core.ts";
import { fingerprint } from "./manifest.ts";
import type { Players } from "./players.ts";

const unchecked = (value: unknown) => value;
const optionalCode = rule.optional(rule.callback());

/** The seam as one feature sees it. It files what the feature declares, under the feature's name. */
export class Declarations implements Net {
  readonly #core: Core;
  readonly #owner: string;
  readonly #signatures = new Map<string, () => string>();

  constructor(core: Core, owner: string) {
    this.#core = core;
    this.#owner = owner;
  }

  get isHost(): boolean {
    return this.#core.replica.isHost;
  }

  get player(): PlayerId | null {
    return this.#core.replica.player;
  }

  get players(): Players {
    return this.#core.roster;
  }

  get requests(): Requests {
    return this.#core.outbox;
  }

  get tick(): number {
    return this.#core.replica.tick;
  }

  get tableTick(): number {
    return this.#core.replica.tableTick;
  }

  get drawTick(): number {
    return this.#core.replica.drawTick;
  }

  get frameBlend(): number {
    return this.#core.metronome.blend;
  }

  get time(): number {
    return this.#core.time;
  }

  get log(): Log {
    return this.#core.log;
  }

  table<Key extends Id, const S extends Fields>(
    name: string,
    options: TableOptions<Key, S>,
  ): Table<Key, Values<S>> {
    const { limit, transient } = readOptions(`table(${describe(name)})`, {
      key: rule.optional((value, key) => {
        if (Object(value).signature !== "id") throw invalid(key, "a field.id()", value);
      }),
      row: unchecked,
      audience: (value, key) =>
        typeof value === "function" || rule.choice(["everyone", "host"], "everyone")(value, key),
      limit: rule.number({ min: 1, max: 1_000_000, integer: true, default: 10_000 }),
      transient: rule.boolean(false),
    }, options);

    const field = object(options.row), { audience = "everyone" } = options;
    const table = new TableStore(this.#core.replica, {
      name: this.#declare(
        "table",
        name,
        () => `${field.signature}${limit}${typeof audience === "string" ? audience : ""}`,
      ),
      field,
      limit,
      isTransient: transient,
      audience: audience === "everyone" ? undefined : audience === "host" ? () => null : audience,
    });
    this.#core.replica.tables.push(table);
    // Each row has been through `field`, and each id is one that the feature gave or was given.
    return table as Table<Id, unknown> as Table<Key, Values<S>>;
  }

  stream<Key extends Id, T>(name: string, options: StreamOptions<Key, T>): Stream<Key, T> {
    const where = `stream(${describe(name)})`;
    readOptions(where, {
      of: unchecked,
      value: unchecked,
      blend: optionalCode,
      audience: optionalCode,
      distance: optionalCode,
      range: optionalCode,
      deadline: rule.optional(rule.number({ min: 0.05, max: 10, unit: "s" })),
    }, options);
    if (!(options.of instanceof TableStore)) throw invalid(`${where}.of`, "a table", options.of);

    const fullName = this.#declare("stream", name, () => stream.field.signature);
    const stream: StreamStore<Key, T> = new StreamStore(
      this.#core.replica,
      fullName,
      options,
      options.of,
    );
    options.of.onForget.push((id) => stream.forget(id as Key));
    this.#core.replica.streams.push(stream);
    return stream;
  }

  event<const S extends Fields>(name: string, fields: S): NetEvent<Values<S>> {
    const field = object(fields);
    const channel = new EventChannel(
      this.#core.replica,
      this.#declare("event", name, () => field.signature),
      field,
    );
    this.#core.replica.events.push(channel);
    return channel as NetEvent<Values<S>>;
  }

  request<const S extends Fields, const Reason extends string = never>(
    name: string,
    definition: RequestDefinition<S, Reason>,
  ): Request<Values<S>, Reason> {
    const core = this.#core;
    const checked = readOptions(`request(${describe(name)})`, {
      args: unchecked,
      reasons: rule.list(rule.text({ min: 1, max: 64 }), { max: 200 }),
      lettingGo: rule.boolean(false),
      check: optionalCode,
      predict: optionalCode,
      effect: rule.callback(),
    }, definition);
    if (core.verbs.some((verb) => verb.name === name)) {
      throw new RopekitError(
        "invalid-value",
        `Two features declare the request ${describe(name)}. Rename one.`,
      );
    }

    const field: Field<Values<Fields>> = object(definition.args);
    const reasons = [...new Set([...COMMON_REASONS, ...checked.reasons])];
    this.#declare("request", name, () => `${field.signature}${reasons}`);
    const verb: Verb = { name, field, reasons, definition };
    core.verbs.push(verb);

    const request: Request<Values<S>, string> = {
      send: (args) => core.outbox.send(verb, args),
      check: (args) =>
        core.outbox.check(verb, args, (player) => {
          const { tick, isHost } = core.replica, input = core.controls.peek();
          const frame = { number: core.frame, viewTick: tick, input, requests: [] };
          return turnOf(player, frame, isHost ? "host" : "predict", false);
        }),
    };
    // No reason gets out that is not in `reasons`.
    return request as Request<Values<S>, Reason>;
  }

  input<const S extends Fields>(
    name: string,
    fields: S,
    options: { keep?: readonly (keyof S)[] } = {},
  ): Input<Values<S>> {
    const fullName = this.#declare("input", name, () => group.field.signature);
    const group: InputGroup<Values<S>> = new InputGroup(fullName, fields, options.keep ?? []);
    this.#core.controls.groups.push(group);
    return group;
  }

  step(phase: Phase, step: { host?(): void; client?(): void }): void {
    this.#requireSetUp("step");
    const { steps } = this.#core;
    rule.choice([...steps.keys()])(phase, "step(phase)");
    readOptions(`step(${describe(phase)})`, { host: optionalCode, client: optionalCode }, step);
    steps.get(phase)!.push({ owner: this.#owner, run: step });
  }

  hook<Name extends keyof Hooks>(name: Name, hook: Hooks[Name]): void {
    this.#requireSetUp("hook");
    rule.choice(Object.keys(this.#core.hooks))(name, "hook(name)");
    this.#core.hooks[name].push({ owner: this.#owner, run: hook });
  }

  viewpoint(locate: (player: PlayerId) => Vec3 | undefined): void {
    this.#requireSetUp("viewpoint");
    // A later feature builds on the earlier, so its answer comes first.
    const earlier = this.#core.locate;
    this.#core.locate = (player) => locate(player) ?? earlier(player);
  }

  newId<Key extends Id>(): Key {
    return this.#core.replica.newId();
  }

  requireHost(call: string, instead?: string): void {
    this.#core.replica.requireHost(call, instead);
  }

  clear(): void {
    this.requireHost("clear()");
    this.#core.runHooks("clear", (hook) => hook());
  }

  defer(announce: () => void): void {
    this.#core.replica.defer(announce);
  }

  replay(frame: number): void {
    this.#core.side.replay?.(frame);
  }

  lastFrame(player: PlayerId): number {
    return this.#core.side.lastFrame?.(player) ?? 0;
  }

  connectivity(): Connectivity | undefined {
    return this.#core.connectivity();
  }

  /** A hash of each thing declared, and of its place, for the handshake. */
  schema(): Record<string, string> {
    return Object.fromEntries([...this.#signatures].map(([key, signature], place) => {
      return [key, fingerprint(`${place} ${signature()}`)];
    }));
  }

  /** Returns the thing's full name. */
  #declare(kind: string, name: string, signature: () => string): string {
    this.#requireSetUp(kind);
    const key = `${kind} ${rule.text({ min: 1, max: 56 })(name, `${kind}(name)`)}`;
    if (this.#signatures.has(key)) {
      throw new RopekitError(
        "invalid-value",
        `${this.#owner} declares the ${kind} ${describe(name)} twice.`,
      );
    }
    this.#signatures.set(key, signature);
    return `${this.#owner}.${name}`;
  }

  #requireSetUp(kind: string): void {
    if (this.#core.isSettingUp) return;
    throw new RopekitError(
      "wrong-state",
      `A ${kind} can only be declared inside a feature's setup.`,
    );
  }
}
