// The game's own feature. Its steps run on whichever peer hosts, and read nothing but tables, so a
// late joiner and a change of host need no code here.

import {
  bodies,
  carry,
  contacts,
  defineFeature,
  hauling,
  joints,
  pawns,
  type PhysicsWorld,
  prediction,
  ropes,
} from "ropekit";
import { voice } from "ropekit/voice";
import { names } from "../../shared/names.ts";
import { help } from "../bot/helping.ts";
import { hangDoors } from "../level/doors.ts";
import { botOf, muster, recall } from "./crew.ts";
import { hoistOf, tendHoist } from "./hoist.ts";
import { keepInventory } from "./inventory.ts";
import { keepJob } from "./job.ts";
import type { Kit } from "./kit.ts";
import { keepTally } from "./tally.ts";

const byForce = { hold: "spring", throwSpeed: 4 } as const;

export function movers(physics: PhysicsWorld) {
  return defineFeature({
    name: "movers",
    version: 1,
    needs: [
      bodies(),
      pawns({ character: { walkSpeed: 3.6, sprintSpeed: 6 } }),
      names(),
      voice(),
      joints(),
      prediction(),
      contacts({ minImpulse: 10, audience: "host" }),
      ropes({ presets: { hoist: { radius: 0.025, damping: 3, cuttable: false } } }),
      // The piano weighs 1,275 N, and one player's footing holds 1,177 N.
      hauling({ strength: 1100, haulSpeed: 1, mayUntie: ({ end }) => end === "to" }),
      carry({
        presets: {
          one: { ...byForce, strength: 450, countsMass: true },
          two: { ...byForce, strength: 480, holders: 4, weight: "heavy" },
          piano: { ...byForce, strength: 1000, holders: 4, weight: "heavy", throwSpeed: 1 },
        },
      }),
    ],

    setup(net, features) {
      const kit: Kit = { ...features, physics }, { bodies, carry, hauling, pawns, ropes } = kit;
      const tally = keepTally(net),
        job = keepJob(net, tally.add),
        inventory = keepInventory(net, kit);

      function beginJob(): void {
        for (const rope of [...ropes.ids()]) ropes.remove(rope);
        for (const body of [...bodies.ids()]) bodies.remove(body);
        recall(kit, features.names);
        hangDoors(kit);
        inventory.furnish();
        job.open();
      }

      const isAtWork = () =>
        [...pawns.ids()].some((pawn) => carry.heldBy(pawn) !== null || hauling.heldBy(pawn));

      // A crew that goes on from a save starts at the gate, whoever comes, and has its seats free.
      net.hook("restoring", () => {
        for (const { id } of net.players.waiting()) net.players.remove(id);
        return false;
      });

      net.step("prepare", {
        host() {
          if (!job.current()) beginJob();
          const lonely = muster(net, kit, features.names);
          if (lonely !== undefined) help(kit, botOf(kit)!, lonely);
          tendHoist(kit, inventory.list().find(({ kind }) => kind === "piano")!.body);
          if (job.current()!.outcome) return;

          if (isAtWork()) job.startClock();
          inventory.checkVan();
          job.endIfDue(inventory.list());
        },
      });

      features.contacts.on("contact", (contact) => {
        if (net.isHost && !job.current()?.outcome) inventory.suffer(contact);
      });

      const nextJob = net.request("next-job", {
        args: {},
        reasons: ["job-under-way"],
        check: () => job.current()?.outcome ? undefined : "job-under-way",
        effect: beginJob,
      });

      return {
        /** The furniture's rows, for a page to watch. */
        table: inventory.table,
        job: job.current,
        secondsLeft: job.secondsLeft,
        items: inventory.list,
        tally: tally.current,
        /** On the host: names a new crew. */
        found: tally.found,
        /** Whether anyone has a load or the rope in hand. */
        isAtWork,
        hoist: () => hoistOf(kit),
        /** Asks for a house full of furniture, once this job is over. */
        nextJob: () => nextJob.send({}),
        /** Calls `listener` whenever a piece loses value. */
        onDamaged: inventory.damaged.on.bind(inventory.damaged),
      };
    },
  });
}
