// The same pawns and bodies as a Colyseus state, patched 20 times a second. Each field is a 16-bit
// count of the steps that ropekit rounds it to, and is in a patch only if that count has changed.

import { Encoder, schema, t } from "npm:@colyseus/schema@5.0.34";

const METRE = 256, TURN = 2 * Math.PI, COMPONENT = 1024 * Math.SQRT2;

/** Steps in one unit of each field. */
const STEPS = {
  x: METRE,
  y: METRE,
  z: METRE,
  yaw: 1024 / TURN,
  pitch: 512 / TURN,
  qx: COMPONENT,
  qy: COMPONENT,
  qz: COMPONENT,
  qw: COMPONENT,
};

const counts = (name, keys) =>
  schema(Object.fromEntries(keys.map((key) => [key, t.int16()])), name);
const Pawn = counts("Pawn", ["x", "y", "z", "yaw", "pitch"]);
const Body = counts("Body", ["x", "y", "z", "qx", "qy", "qz", "qw"]);
const State = schema({ pawns: t.map(Pawn), bodies: t.map(Body) }, "State");

/** Follows a host. Call `watch` on each frame; `bytes` is the size of all patches since the start. */
export function colyseus(host) {
  const state = new State(), encoder = new Encoder(state);

  function assign(map, Kind, id, values) {
    if (!map.has(`${id}`)) map.set(`${id}`, new Kind());
    for (const [key, value] of Object.entries(values)) {
      map.get(`${id}`)[key] = Math.round(value * STEPS[key]) + 0;
    }
  }

  function patch() {
    for (const pawn of host.pawns.ids()) {
      const { position, yaw, pitch } = host.pawns.view(pawn);
      assign(state.pawns, Pawn, pawn, { ...position, yaw, pitch });
    }
    for (const body of host.bodies.ids()) {
      const { position, rotation: { x: qx, y: qy, z: qz, w: qw } } = host.bodies.pose(body);
      assign(state.bodies, Body, body, { ...position, qx, qy, qz, qw });
    }
    const { length } = encoder.encode();
    encoder.discardChanges();
    return length;
  }

  patch();
  const follower = { bytes: 0, watch: () => follower.bytes += host.tick % 3 === 0 ? patch() : 0 };
  return follower;
}
