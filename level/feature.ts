import { pawns, type PawnsFeature, type PawnStep } from "../bridge/mod.ts";
import { readOptions, rule } from "../common/mod.ts";
import { defineFeature, type Feature, field, type Namespaces } from "../net/mod.ts";
import { announceLevels } from "./announcements.ts";
import type { Levels, LevelsOptions } from "./api.ts";
import { LevelHost } from "./host.ts";
import { Loader } from "./loader.ts";
import { LevelState, type VisitId } from "./state.ts";

/** What `levels()` returns. */
export type LevelsFeature<Content = unknown> = Feature<
  "levels",
  Levels<Content>,
  Namespaces<[PawnsFeature]>
>;

/** Changing and loading levels, as `room.levels`. A room starts with none. */
export function levels<Content>(options: LevelsOptions<Content>): LevelsFeature<Content> {
  const settings = readOptions<LevelsOptions<Content> & { timeout: number }>("levels()", {
    load: rule.callback(),
    unload: rule.optional(rule.callback()),
    timeout: rule.number({ min: 1, max: 3600, unit: "s", default: 120 }),
  }, options);

  return defineFeature({
    name: "levels",
    version: 1,
    needs: [pawns()],
    settings: { timeout: settings.timeout },

    setup(net, { pawns, bodies, physics }): Levels<Content> {
      const state = new LevelState(net);
      const events = announceLevels<Content>(state);
      const loader = new Loader(state, physics, settings, events);

      // Parts reach their owner sooner than tables do, so this is how its pawn first learns to wait.
      const awaited = pawns.seam.part("level", field.id<VisitId>(), {
        waits: (visit, step) => mustWait(state, visit, step),
      });
      const host = new LevelHost(state, loader, pawns, awaited, events);

      bodies.seam.substep({ pauses: () => state.visit.host !== "ready" });
      net.hook("patience", (peer) => {
        const status = peer === "host" ? state.visit.host : state.statusOf(peer);
        return status === "loading" ? settings.timeout : 0;
      });

      return {
        on: events.on,
        get key() {
          return state.visit.key;
        },
        get content() {
          return loader.loaded?.content;
        },
        get status() {
          return loader.status;
        },
        get isEveryoneReady() {
          return state.visit.isEveryoneReady;
        },
        statusOf: (player) => net.players.get(player) && state.statusOf(player),
        retry: () => loader.retry(),
        set: (key) => host.set(key),
      };
    },
  });
}

/** A pawn waits until the host has the level, and its player's input frame says that it has too. */
function mustWait({ visit, word }: LevelState, awaited: VisitId, step: PawnStep): boolean {
  if (step.role === "host" && visit.host !== "ready") return true;

  const latest = Math.max(visit.id, awaited);
  if (step.info.player === null || latest === 0) return false;

  const said = step.input(word);
  return !said.isPlaying || said.visit !== latest;
}
