import { percentile } from "../statistics.ts";

/** Ticks between two comparisons. It shares no factor with the intervals at which things are sent. */
const INTERVAL = 11;

/**
 * Compares what a client draws with what the host had at that moment. `read(room)` gives the x, y, z
 * of many points. Call `watch` on each frame.
 */
export function accuracy(host, client, read) {
  const history = new Map(), errors = [];

  return {
    watch() {
      if (host.tick % INTERVAL < 2) history.set(host.tick, read(host));
      history.delete(host.tick - 60);

      const moment = client.probe.drawTick(), tick = Math.floor(moment);
      const from = history.get(tick), to = history.get(tick + 1);
      if (!from || !to) return;

      const drawn = read(client);
      const miss = (n) => drawn[n] - (from[n] + (to[n] - from[n]) * (moment - tick));
      for (let n = 0; n < drawn.length; n += 3) {
        errors.push(Math.hypot(miss(n), miss(n + 1), miss(n + 2)));
      }
    },
    /** The 95th percentile. */
    centimetres: () => 100 * percentile(errors, 0.95),
  };
}

export function ropePoints(ids) {
  const points = new Float64Array(800);
  return ({ ropes }) =>
    ids.flatMap((rope) => [...points.subarray(0, 3 * ropes.points(rope, points))]);
}

export function bodyPositions(ids) {
  return ({ bodies }) => ids.flatMap((body) => Object.values(bodies.pose(body).position));
}
