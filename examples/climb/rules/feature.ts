// The game's own feature. Its steps run on whichever peer hosts, and read nothing but tables, so a
// late joiner, a change of host and a save need no code here.

import { defineFeature, field, hauling, levels, pawns, type PlayerId, triggers } from "ropekit";
import { type Course, loadCourse, type ReadFile } from "./course.ts";
import { freightOf, rigLine, tendFreight } from "./freight.ts";
import type { Kit } from "./kit.ts";
import { openLobby } from "./lobby.ts";
import { Run } from "./run.ts";
import { awaitedOf, muster, regroup, ropeUp, teamOf } from "./team.ts";
import { occupantsOf, spawnZone } from "./zones.ts";

/** In m. A climber this low has pulled the whole team off. */
export const ABYSS = -14;

export function climb(read: ReadFile) {
  return defineFeature({
    name: "climb",
    version: 2,
    needs: [
      pawns(),
      triggers(),
      levels({ load: (key, loading) => loadCourse(read, key, loading) }),
      hauling({
        slingReach: 2.6,
        mayUntie: ({ info, end }) => info.preset === "hoist" && end === "to",
      }),
    ],

    setup(net, kit) {
      const { levels } = kit, run = new Run(net, kit), lobby = openLobby(net, kit, run);

      levels.on("populate", ({ content: { camps, goal, hoist } }) => {
        for (const marker of [...camps.slice(1), goal]) spawnZone(kit.triggers, marker);
        if (hoist) rigLine(kit, hoist);
      });

      net.step("prepare", {
        host() {
          const course = levels.content;
          if (!course || !levels.isEveryoneReady) return;

          if (awaitedOf(net, kit).length > 0) run.pause();
          muster(net, kit, course.terrain, course.camps[run.state.camp].position);
          if (teamOf(kit).some((pawn) => kit.pawns.view(pawn)!.position.y < ABYSS)) fallBack();
          ropeUp(kit);
          if (course.hoist) tendFreight(kit, course.hoist);

          const camp = course.camps.findLastIndex((marker) =>
            occupantsOf(kit.triggers, marker).some(({ pawn }) => pawn !== null)
          );
          if (camp > run.state.camp) run.change({ camp });
          if (isComplete(kit, course)) run.advance();
        },
      });

      function fallBack(): void {
        const { camp, falls } = run.state;
        if (levels.content) regroup(kit, levels.content.camps[camp].position);
        run.change({ falls: falls + 1 });
      }

      const retreat = net.request("retreat", {
        args: {},
        reasons: ["no-pawn"],
        check: ({ player }) => kit.pawns.of(player) === null ? "no-pawn" : undefined,
        effect: fallBack,
      });

      const abandoned = net.event("abandoned", { player: field.id<PlayerId>() });
      const abandon = net.request("abandon", {
        args: {},
        reasons: ["in-lobby"],
        check: () => levels.key === null ? "in-lobby" : undefined,
        effect({ player }) {
          run.abandon();
          abandoned.emit({ player });
        },
      });

      return {
        ...lobby,
        /** The climb under way, or in the lobby, the last one. */
        progress() {
          const { camp, falls, isFinished } = run.state;
          return { camp, falls, isFinished, seconds: run.seconds };
        },
        /** Calls `listener` when the team reaches a flag, or the end of a level. */
        onMilestone: (listener: () => void) => run.onMilestone(listener),
        awaited: () => awaitedOf(net, kit),
        freight: () => freightOf(kit),
        /** Asks to put the team back at its last checkpoint. It counts as a fall. */
        retreat: () => retreat.send({}),
        /** Asks to take everyone back to the lobby. */
        abandon: () => abandon.send({}),
        /** Calls `listener` with who asked, whenever that happens. */
        onAbandoned: abandoned.on.bind(abandoned),
      };
    },
  });
}

function isComplete(kit: Kit, { goal, hoist }: Course): boolean {
  const team = teamOf(kit), arrived = occupantsOf(kit.triggers, goal).map(({ pawn }) => pawn);
  if (team.length === 0 || !team.every((pawn) => arrived.includes(pawn))) return false;
  return !hoist || freightOf(kit)?.stage === "delivered";
}
