// On a client: where the bodies of its island are drawn. Whenever that would jump, because the host
// has corrected a body or because it has changed clocks, the jump is hidden and fades.

import { type BodyId, type Pose, pose, quat, vec } from "../../common/mod.ts";
import type { PawnState } from "../state.ts";
import type { Island } from "./state.ts";

/** In seconds: an error falls by e in this long after a change of clocks. Any faster would look like going back. */
const CHANGE_OF_CLOCKS = 0.35;

/** After the pawns' smoothing time, e⁻³ of a correction is left. */
const DECAYS_PER_SMOOTHING = 3;

/** In metres: a larger error is shown at once, and a smaller one is done with. */
const MOST_HIDDEN = 8, NEGLIGIBLE = 1e-4;

/** What is added to a body's pose, as it was at `time`. */
interface Offset extends Pose {
  readonly time: number;
  readonly decay: number;
}

/** A body before and after the latest frame. */
type Stride = readonly [Pose, Pose];

export class IslandDrawing {
  #strides = new Map<BodyId, Stride>();
  readonly #offsets = new Map<BodyId, Offset>();

  /** `delayed` gives where a body is on the delayed clock. */
  constructor(
    private readonly state: PawnState,
    private readonly delayed: (body: BodyId) => Pose | undefined,
  ) {}

  has(body: BodyId): boolean {
    return this.#strides.has(body);
  }

  /** Where a body is drawn, if it is in the island. */
  member(body: BodyId): Pose | undefined {
    const stride = this.#strides.get(body);
    return stride && this.drawn(body, stride[1]);
  }

  drawn(body: BodyId, usual: Pose): Pose {
    const stride = this.#strides.get(body), offset = this.#offsets.get(body);
    const base = stride ? pose.lerp(...stride, this.state.net.frameBlend) : usual;
    if (!offset) return base;

    const left = Math.exp(-(this.state.net.time - offset.time) / offset.decay) || 0;
    if (left < NEGLIGIBLE) this.#offsets.delete(body);
    return {
      position: vec.addScaled(base.position, offset.position, left),
      rotation: quat.multiply(quat.lerp(quat.IDENTITY, offset.rotation, left), base.rotation),
    };
  }

  /** A new frame has taken the island from `before` to `after`. */
  advance(before: Island, after: Island, bodies: readonly BodyId[]): void {
    this.#strides = stridesOf(before, after, bodies);
  }

  /** The latest frame turns out to have done that instead. Tells how far each body has moved by it. */
  revise(
    before: Island,
    after: Island,
    bodies: readonly BodyId[],
    moved: (body: BodyId, distance: number) => void,
  ): void {
    const { net, settings: { smoothing } } = this.state, old = this.#strides;
    const shown = [...new Set([...old.keys(), ...bodies])].flatMap((body) => {
      const usual = this.delayed(body);
      return usual ? { body, usual, was: this.drawn(body, usual) } : [];
    });
    this.advance(before, after, bodies);
    for (const body of this.#offsets.keys()) if (!this.delayed(body)) this.#offsets.delete(body);

    for (const { body, usual, was } of shown) {
      const from = old.get(body), to = this.#strides.get(body);
      if (from && to && pose.equal(from[1], to[1])) continue;
      if (from && to) moved(body, vec.distance(from[1].position, to[1].position));

      this.#offsets.delete(body);
      const now = this.drawn(body, usual), position = vec.subtract(was.position, now.position);
      if (vec.length(position) > MOST_HIDDEN) continue;

      // A body that comes to the present is being touched, and must catch up as quickly as any.
      const decay = to ? smoothing / DECAYS_PER_SMOOTHING : CHANGE_OF_CLOCKS;
      const rotation = quat.multiply(was.rotation, quat.invert(now.rotation));
      this.#offsets.set(body, { position, rotation, time: net.time, decay });
    }
  }
}

function stridesOf(before: Island, after: Island, bodies: readonly BodyId[]): Map<BodyId, Stride> {
  const strides = new Map<BodyId, Stride>();
  for (const to of after.members) {
    const from = before.members.find(({ body }) => body === to.body) ?? to;
    if (bodies.includes(to.body)) strides.set(to.body, [from, to]);
  }
  return strides;
}
