import {
  describe,
  Emitter,
  invalid,
  Log,
  type PlayerId,
  RopekitError,
  rule,
  type Unsubscribe,
  type Vec3,
} from "../../common/mod.ts";
import { type Feature, orderFeatures } from "../feature.ts";
import { Controls } from "../input/controls.ts";
import type { FrameSchema, Verb } from "../input/frame.ts";
import { RequestResults } from "../input/request_results.ts";
import { Outbox } from "../input/outbox.ts";
import type { Fields, Values } from "../schema/field.ts";
import type { Connectivity, Hooks, Phase } from "../seam.ts";
import { Replica } from "../state/replica.ts";
import { Metronome } from "../time.ts";
import { Declarations } from "./declarations.ts";
import { flattenSettings, type Manifest } from "./manifest.ts";
import type { RoomEvents, Stopwatch } from "./room.ts";
import { Roster } from "./roster.ts";
import type { Settings } from "./settings.ts";

export const PHASES: readonly Phase[] = ["prepare", "simulate", "follow", "finish"];

/** Keys of the room itself, which no feature may take for its namespace. */
const RESERVED_NAMES =
  "room code isHost player players requests status tick on update stats measure close then"
    .split(" ");

/** Code that a feature declared, with the feature's name for when it throws. */
export interface Owned<Code> {
  readonly owner: string;
  readonly run: Code;
}

/** What features may ask of the side that this peer is on just now. */
export interface Side {
  replay?(frame: number): void;
  lastFrame?(player: PlayerId): number;
}

/** All of a room that stays the same whether this peer is the host or a client. */
export class Core {
  readonly log: Log;
  readonly replica: Replica;
  readonly emitter: Emitter<RoomEvents<Values<Fields>>>;
  readonly controls = new Controls();
  readonly metronome = new Metronome();
  readonly outbox: Outbox;
  readonly roster: Roster;
  readonly results: RequestResults;

  readonly verbs: Verb[] = [];
  readonly steps = new Map<Phase, Owned<{ host?(): void; client?(): void }>[]>(
    PHASES.map((phase) => [phase, []]),
  );
  readonly hooks: { [Name in keyof Hooks]: Owned<Hooks[Name]>[] } = {
    "frame": [],
    "received": [],
    "player-lost": [],
    "resync": [],
    "clear": [],
    "patience": [],
    "restoring": [],
    "close": [],
  };
  locate: (player: PlayerId) => Vec3 | undefined = () => undefined;
  connectivity: () => Connectivity | undefined = () => undefined;

  /** In the order in which they are set up. */
  readonly features: readonly Feature[];
  /** Each feature's namespace. */
  readonly namespaces: Record<string, unknown> = {};
  readonly manifest: Manifest;
  readonly frameSchema: FrameSchema;
  /** This player's, checked. */
  readonly profile: Values<Fields>;

  isSettingUp = true;
  side: Side = {};
  /** Seconds that the room has run here. */
  time = 0;
  /** The number of this player's latest input frame. */
  frame = 0;

  #stopwatches: readonly Stopwatch[] = [];

  constructor(readonly settings: Settings) {
    this.log = new Log(settings.logger);
    this.replica = new Replica(this.log);
    this.outbox = new Outbox(this.replica, settings.requestsPerSecond, () => this.time);
    this.emitter = new Emitter(this.log, [
      "player-joined",
      "player-status",
      "player-returned",
      "player-left",
      "host-changed",
      "status",
      "server-status",
      "closed",
    ]);

    const own = new Declarations(this, "room");
    const limits = {
      requestsPerSecond: settings.requestsPerSecond,
      requestTimeout: settings.timeouts.request,
    };
    this.roster = new Roster(
      own,
      settings.profileFields,
      (name, player) => this.emitter.emit(name, player),
      (player, gone) => this.runHooks("player-lost", (hook) => hook(player, gone)),
    );
    this.results = new RequestResults(own, this.replica, this.outbox, settings.requestsPerSecond);
    this.profile = settings.play
      ? this.roster.profileField.accept(settings.profile, "profile")
      : {};

    try {
      this.features = orderFeatures(settings.features);
      const features = this.features.map(
        ({ name, version, settings, setup }) => {
          if (RESERVED_NAMES.includes(name)) {
            throw new RopekitError(
              "invalid-value",
              `A feature cannot be named ${describe(name)}: the room uses that name.`,
            );
          }
          const net = new Declarations(this, name);
          this.namespaces[name] = setup(net, { ...this.namespaces });
          return { name, version, settings, net };
        },
      );
      this.isSettingUp = false;
      this.hooks.clear.reverse();

      this.frameSchema = { input: this.controls.field, verbs: this.verbs };
      this.manifest = {
        game: settings.game,
        features: [{ name: "room", version: 1, settings: limits, net: own }, ...features].map(
          ({ name, version, settings, net }) => {
            return { name, version, settings: flattenSettings(settings), schema: net.schema() };
          },
        ),
      };
    } catch (error) {
      this.close();
      throw error;
    }
  }

  runHooks<Name extends keyof Hooks>(name: Name, call: (hook: Hooks[Name]) => void): void {
    const hooks: Owned<Hooks[Name]>[] = this.hooks[name];
    for (let index = 0; index < hooks.length; index++) {
      const { owner, run } = hooks[index];
      try {
        if (name === "frame" && this.#stopwatches.length > 0) {
          this.#time("input", owner, call.bind(undefined, run));
        } else call(run);
      } catch (error) {
        this.log.report(`The "${name}" hook of ${owner}`, error);
      }
    }
  }

  /** Whether some feature forgives a peer this many seconds of silence. */
  excuses(peer: PlayerId | "host", silence: number): boolean {
    let patience = 0;
    this.runHooks("patience", (hook) => patience = Math.max(patience, hook(peer)));
    return silence <= patience;
  }

  /** Whether some feature is not yet ready to play on from a save. */
  isStillRestoring(): boolean {
    let isRestoring = false;
    this.runHooks("restoring", (hook) => isRestoring = hook() || isRestoring);
    return isRestoring;
  }

  /** The saved player that the game says someone with this profile is, if any. */
  reclaim(profile: Values<Fields>): PlayerId | undefined {
    const { reclaim } = this.settings, waiting = this.roster.waiting();
    if (waiting.length === 0) return undefined;
    if (!reclaim) {
      const advice = "Give the option reclaim, to say who is who.";
      return void this.log.warn("reclaim", `Saved players wait for their places. ${advice}`);
    }

    return this.log.guard("reclaim", () => {
      const chosen = reclaim(profile, [...waiting]);
      if (chosen === undefined || chosen === null) return undefined;
      if (waiting.some(({ id }) => id === chosen.id)) return chosen.id;
      throw invalid("What reclaim returns", "one of the waiting players, or undefined", chosen);
    });
  }

  runSteps(side: "host" | "client"): void {
    for (let index = 0; index < PHASES.length; index++) this.#runPhase(PHASES[index], side);
  }

  #runPhase(phase: Phase, side: "host" | "client"): void {
    const steps = this.steps.get(phase)!;
    for (let index = 0; index < steps.length; index++) {
      const { owner, run } = steps[index];
      try {
        if (run[side] && this.#stopwatches.length > 0) {
          this.#time(phase, owner, run[side].bind(run));
        } else run[side]?.();
      } catch (error) {
        this.log.report(`The "${phase}" step of ${owner}`, error);
      }
    }
  }

  measure(given: Stopwatch): Unsubscribe {
    const check = rule.instance<Stopwatch>("a stopwatch, with now and record", ["now", "record"]);
    const stopwatch = check(given, "room.measure(stopwatch)");
    this.#stopwatches = [...this.#stopwatches, stopwatch];
    return () =>
      void (this.#stopwatches = this.#stopwatches.filter((other) => other !== stopwatch));
  }

  #time(phase: Phase | "input", owner: string, run: () => void): void {
    const stopwatches = this.#stopwatches;
    const starts = stopwatches.map((each) => this.log.guard("A stopwatch", () => each.now()));
    run();
    stopwatches.forEach((each, index) =>
      this.log.guard("A stopwatch", () => each.record(phase, owner, each.now() - starts[index]!))
    );
  }

  /** Lets each feature free what it holds, those that build on others first. */
  close(): void {
    this.replica.isClosed = true;
    this.outbox.close();
    this.hooks.close.reverse();
    this.runHooks("close", (hook) => hook());
  }
}
