// One step of a taut rope among obstacles: it catches on what it meets, slides along the edges that
// it lies on, and lets go of those that it lifts off. It is pure, and uses no arithmetic beyond the
// square root, so that a predicted ride gets what the host does.

import { pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import {
  areSameEdges,
  type Bend,
  isFixed,
  isSameEdge,
  type Leg,
  SKIN,
  worldPoint,
} from "./bend.ts";
import { type Caught, drawIn, sweep } from "./catching.ts";
import { hasMoved, type Obstacles } from "./obstacles.ts";
import { lengthOfRoute } from "./polyline.ts";
import { slide, type Slider } from "./sliding.ts";

/** Rounds of sliding and letting go in one step. What is left to do waits for the next. */
const MOST_ROUNDS = 12;
/** Times that a slide which ran into something, and so took more rope, is tried at half the way. */
const MOST_RETREATS = 8;
/** In m: a slide or a gain in length that is less is not worth making. */
const NEGLIGIBLE = 1e-5;

/** Moves a leg's ends, and its obstacles, on by one step. It has at most `most` bends afterwards. */
export function moveLeg(leg: Leg, from: Vec3, to: Vec3, obstacles: Obstacles, most: number): Leg {
  const bends = leg.bends.filter(({ body }) => obstacles.get(body));
  const before = bends.map((bend) => worldPoint(bend, obstacles.get(bend.body)!.before));
  const moved = place(bends, obstacles), chain = new Chain(from, moved, to, obstacles);

  chain.sweepFrom([leg.from, ...before, leg.to], true);
  return chain.tightened(most);
}

/** The leg that a rope which lies along a route would make if it were pulled tight. */
export function tightenRoute(route: readonly Vec3[], obstacles: Obstacles, most: number): Leg {
  const [from] = route, around = obstacles.around(route);
  let chain = new Chain(from, [], route[1], obstacles);

  // Its end is led along the route.
  for (const to of route.slice(2)) {
    const last = chain.caught.at(-1)?.point ?? from;
    const caught = [...chain.caught, ...drawIn([last, chain.to, to], around)];
    chain = new Chain(from, caught, to, obstacles);
    chain.liftOff();
  }
  return chain.tightened(most);
}

/** Slides a leg's bends to suit new ends, and looks at nothing else. */
export function slideLeg({ bends }: Leg, from: Vec3, to: Vec3, obstacles: Obstacles): Leg {
  const kept = bends.filter(({ body }) => obstacles.get(body));
  const sliders = kept.map((bend) => sliderOf(bend, obstacles));
  const slid = stopAtWalls(from, sliders, to, obstacles);
  return { from, to, bends: kept.map((bend, i) => ({ ...bend, along: slid[i].along })) };
}

/** A leg without the bends whose part of the level has been taken away. */
export function withoutLostEdges(leg: Leg, obstacles: Obstacles): Leg {
  const isThere = (bend: Bend) =>
    bend.body !== null || isFixed(bend) ||
    obstacles.overlaps(obstacles.pointOf(bend), 5 * SKIN).length > 0;
  if (leg.bends.every(isThere)) return leg;

  const bends = leg.bends.filter(({ body }) => obstacles.get(body));
  const chain = new Chain(leg.from, place(bends, obstacles), leg.to, obstacles);
  for (let i = bends.length - 1; i >= 0; i--) if (!isThere(bends[i])) chain.letGo(i);
  return { ...leg, bends: chain.caught.map(({ bend }) => bend) };
}

/** A leg while it is being worked on. */
class Chain {
  constructor(
    readonly from: Vec3,
    public caught: Caught[],
    readonly to: Vec3,
    private readonly obstacles: Obstacles,
  ) {}

  get points(): Vec3[] {
    return [this.from, ...this.caught.map(({ point }) => point), this.to];
  }

  /** Adds what its spans met on their way from `before`, while bodies moved or stood. */
  sweepFrom(before: readonly Vec3[], bodiesMoved: boolean): void {
    const { points, caught } = this, around = this.obstacles.around([...before, ...points]);
    const moving = bodiesMoved ? around.filter(hasMoved) : [];
    const still = around.filter((obstacle) => !moving.includes(obstacle));

    this.caught = withoutRepeats(
      points.slice(1).flatMap((point, i) => [
        ...sweep([before[i], before[i + 1]], [points[i], point], still, moving),
        ...caught.slice(i, i + 1),
      ]),
    );
  }

  tightened(most: number): Leg {
    for (let round = 0; round < MOST_ROUNDS && this.caught.length > 0; round++) {
      this.liftOff();
      const edges = this.caught.map(({ bend }) => bend);
      this.#slide();
      this.liftOff();
      if (areSameEdges(edges, this.caught.map(({ bend }) => bend))) break;
    }
    while (this.caught.length > most) this.caught.splice(this.#slightest(), 1);
    return { from: this.from, to: this.to, bends: this.caught.map(({ bend }) => bend) };
  }

  /** Lets go of the edges that the rope no longer turns round. */
  liftOff(): void {
    for (let i = 0, left = 4 * this.caught.length; i < this.caught.length && left > 0; left--) {
      const [before, point, after] = this.#cornerAt(i);
      const turn = vec.cross(vec.subtract(point, before), vec.subtract(after, point));
      const isLifted = vec.dot(turn, sliderOf(this.caught[i].bend, this.obstacles).direction) < 0;
      // The bend before may have been held down by this one alone.
      i = isLifted && this.letGo(i) ? Math.max(i - 1, 0) : i + 1;
    }
  }

  /** Draws a bend in, onto whatever lies behind it. Says whether that is anything but itself. */
  letGo(index: number): boolean {
    const corner = this.#cornerAt(index), { bend } = this.caught[index];
    const instead = drawIn(corner, this.obstacles.around(corner));
    if (instead.length === 1 && isSameEdge(instead[0].bend, bend)) return false;

    this.caught = withoutRepeats(this.caught.toSpliced(index, 1, ...instead));
    return true;
  }

  #slide(): void {
    const { from, to, obstacles, caught, points } = this, length = lengthOfRoute(points);
    const sliders = caught.map(({ bend }) => sliderOf(bend, obstacles));
    const ends = sliders.map(({ least, most }) => [least, most]);
    const slid = stopAtWalls(from, sliders, to, obstacles);

    const farthest = Math.max(0, ...slid.map(({ along }, i) => Math.abs(along - sliders[i].start)));
    for (let retreats = 0, share = 1; share * farthest > NEGLIGIBLE; retreats++, share /= 2) {
      const bends = caught.map(({ bend }, i) => ({
        ...bend,
        along: share === 1 ? slid[i].along : bend.along + share * (slid[i].along - bend.along),
      }));
      this.caught = place(bends, obstacles);
      this.sweepFrom(points, false);
      if (this.caught.length === caught.length && share === 1) break;

      // Catching on an edge takes a skin's worth of rope. More than that, and it has gone past a notch.
      if (lengthOfRoute(this.points) < length + SKIN) return;
      this.caught = caught;
      if (retreats === MOST_RETREATS) return;
    }
    if (this.caught.length !== caught.length) return;

    for (let i = slid.length - 1; i >= 0; i--) {
      const { along, pulled } = slid[i];
      const isOffItsEnd = pulled !== 0 && along === ends[i][pulled > 0 ? 1 : 0];
      if (isOffItsEnd && i < this.caught.length) this.letGo(i);
    }
  }

  #cornerAt(index: number): [Vec3, Vec3, Vec3] {
    const { caught, from, to } = this;
    return [caught[index - 1]?.point ?? from, caught[index].point, caught[index + 1]?.point ?? to];
  }

  /** The bend that takes the least rope. The outer two, which meet the open spans, are spared. */
  #slightest(): number {
    const detours = this.caught.map((_, i) => {
      const corner = this.#cornerAt(i), isOuter = i === 0 || i === this.caught.length - 1;
      return isOuter ? Infinity : lengthOfRoute(corner) - vec.distance(corner[0], corner[2]);
    });
    return detours.indexOf(Math.min(...detours));
  }
}

/** Slides bends, but not into the level, which an edge may run into. It narrows their ranges. */
function stopAtWalls(from: Vec3, sliders: Slider[], to: Vec3, obstacles: Obstacles) {
  const slid = slide(from, sliders, to);
  let isStopped = false;

  sliders.forEach((slider, i) => {
    const { origin, direction, start } = slider, way = Math.sign(slid[i].along - start);
    if (Math.abs(slid[i].along - start) <= NEGLIGIBLE) return;

    const far = slid[i].along + way * SKIN;
    const at = (along: number) => vec.addScaled(origin, direction, along);
    const hit = obstacles.raycast(at(start), at(far));
    if (!hit) return;

    const room = Math.max(0, hit.fraction * Math.abs(far - start) - SKIN);
    if (way > 0) slider.most = Math.min(slider.most, start + room);
    else slider.least = Math.max(slider.least, start - room);
    isStopped = true;
  });
  return isStopped ? slide(from, sliders, to) : slid;
}

function sliderOf({ body, a, b, along }: Bend, obstacles: Obstacles): Slider {
  const { now, friction } = obstacles.get(body)!, most = vec.distance(a, b);
  return {
    origin: pose.toWorld(now, a),
    direction: quat.rotate(now.rotation, vec.normalize(vec.subtract(b, a))),
    start: Math.min(along, most),
    least: 0,
    most,
    friction,
  };
}

function place(bends: readonly Bend[], obstacles: Obstacles): Caught[] {
  return bends.map((bend) => ({ bend, point: obstacles.pointOf(bend) }));
}

function withoutRepeats(caught: readonly Caught[]): Caught[] {
  return caught.filter(({ bend }, i) => i === 0 || !isSameEdge(bend, caught[i - 1].bend));
}
