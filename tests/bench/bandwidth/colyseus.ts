// The same pawns and bodies as a Colyseus state, in float32, patched 20 times a second. Only the
// fields that have changed are in a patch.

import { Encoder, schema, t } from "npm:@colyseus/schema@5.0.34";

const floats = (name, keys) =>
  schema(Object.fromEntries(keys.map((key) => [key, t.float32()])), name);
const Pawn = floats("Pawn", ["x", "y", "z", "yaw", "pitch"]);
const Body = floats("Body", ["x", "y", "z", "qx", "qy", "qz", "qw"]);
const State = schema({ pawns: t.map(Pawn), bodies: t.map(Body) }, "State");

/** Follows a host. Call `watch` on each frame; `bytes` is the size of all patches since the start. */
export function colyseus(host) {
  const state = new State(), encoder = new Encoder(state);

  function assign(map, Kind, id, values) {
    if (!map.has(`${id}`)) map.set(`${id}`, new Kind());
    for (const [key, value] of Object.entries(values)) map.get(`${id}`)[key] = Math.fround(value);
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
