// The game that is soaked: every feature, in a yard with a beam.

import * as kit from "ropekit";
import { at, box } from "../scene.ts";

const { defineFeature, field } = kit;

export const BEAM = { x: 6, y: 5, radius: 0.3 };

/** The kind of the bodies that are spawned by the hundred. */
export const RUBBLE = "rubble";

export const idsOfKind = ({ bodies }, kind) =>
  [...bodies.ids()].filter((body) => bodies.get(body).kind === kind);

/** Winches that wind in and out, and a lift. */
const machines = defineFeature({
  name: "machines",
  version: 1,
  needs: [kit.ropes(), kit.bodies()],
  setup(net, { ropes, bodies }) {
    const winches = net.table("winches", { row: { length: field.float() } });
    const lifts = net.table("lifts", { row: {} });

    net.step("prepare", {
      host() {
        const stroke = Math.sin(net.tick / 60);
        for (const [rope, { length }] of [...winches]) {
          if (ropes.get(rope)) ropes.setLength(rope, length - 0.6 * (1 + stroke));
          else winches.remove(rope);
        }
        for (const body of [...lifts.ids()]) {
          if (bodies.get(body)) bodies.move(body, { position: at(-5, 1 + stroke, 0) });
          else lifts.remove(body);
        }
      },
    });
    return { winches, lifts };
  },
});

/** Notes, and a numbered tally of what the tables hold, by which a peer can tell what it missed. */
const ledger = defineFeature({
  name: "ledger",
  version: 1,
  needs: [kit.bodies()],
  setup(net, needs) {
    const count = field.integer({ min: 0 });
    const notes = net.table("notes", { row: { text: field.text(200) } });
    const serials = net.table("serials", { row: { serial: count } });
    const tallied = net.event("tallied", { serial: count, notes: count, rubble: count });
    const tally = () => ({ notes: notes.size, rubble: idsOfKind(needs, RUBBLE).length });

    net.step("finish", {
      host() {
        if (net.tick % 20 !== 0) return;
        const id = [...serials.ids()][0] ?? serials.add({ serial: 0 });
        const serial = serials.get(id).serial + 1;
        serials.set(id, { serial });
        tallied.emit({ serial, ...tally() });
      },
    });
    return { notes, tallied, tally };
  },
});

const yard = kit.levels({
  load(_key, { physics }) {
    physics.addStatic({
      shape: { kind: "cylinder", radius: BEAM.radius, height: 12 },
      position: at(BEAM.x, BEAM.y, 0),
      rotation: { x: Math.SQRT1_2, y: 0, z: 0, w: Math.SQRT1_2 },
    });
    physics.addStatic({ shape: box(8, 6, 1), position: at(0, 3, 9) });
  },
});

export const FLOOR = { shape: box(400, 1, 400), position: at(0, -0.5, 0) };

/** Odd seeds leave out joints, predicted islands and holds by force, as most games do. */
export function featuresOf(seed) {
  if (seed % 2 === 1) return [...FEATURES, kit.carry()];
  const presets = { furniture: { hold: "spring", holders: 2 } };
  return [...FEATURES, kit.carry({ presets }), kit.joints(), kit.prediction()];
}

const FEATURES = [
  kit.ziplines(),
  kit.swings(),
  kit.hauling(),
  kit.gear(kit.standardGear),
  kit.interactables(),
  kit.targets(),
  kit.triggers(),
  kit.contacts(),
  yard,
  machines,
  ledger,
];
