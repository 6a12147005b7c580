import { type BodyId, describe, type Pose, RopekitError, vec } from "../../../common/mod.ts";
import type { Net } from "../../../net/mod.ts";
import type { Bodies } from "../../bodies/api.ts";
import type { JointId, JointInfo, JointOptions, JointSettings } from "../api.ts";
import { frameAt, within } from "../geometry.ts";
import { readChange, readJoint } from "../settings.ts";
import type { JointState } from "../state.ts";
import type { JointSimulation } from "./simulation.ts";

/** On the host: the game's calls. */
export class JointCommands {
  constructor(
    private readonly net: Net,
    private readonly state: JointState,
    private readonly bodies: Bodies,
    private readonly simulation: JointSimulation,
  ) {
    bodies.seam.hook("before-remove", (body) => {
      for (const joint of [...state.on(body)]) state.rows.remove(joint);
    });
  }

  spawn(options: JointOptions): JointId {
    this.net.requireHost("joints.spawn()");
    const { point, axis, ...facts } = readJoint(options), { kind, body, to } = facts;
    const bodyPose = this.#poseOf(body, "body"), toPose = to !== null && this.#poseOf(to, "to");
    if (body === to) {
      const message = `joints.spawn: body ${body} cannot be joined to itself.`;
      throw new RopekitError("invalid-value", message);
    }
    if ([body, to].every((end) => end === null || this.bodies.get(end)!.kinematic)) {
      const other = to === null ? "the world does not move" : `so is body ${to}`;
      const message = `joints.spawn: body ${body} is kinematic, and ${other}. ` +
        "One side of a joint must be a simulated body.";
      throw new RopekitError("invalid-value", message);
    }

    const outward = vec.subtract(bodyPose.position, point ?? bodyPose.position);
    const usualAxis = vec.length(outward) > 1e-6 ? vec.normalize(outward) : vec.UP;
    const frame = frameAt(point ?? bodyPose.position, axis ?? usualAxis);
    const joint = this.state.rows.add({
      ...facts,
      bodyFrame: within(bodyPose, frame),
      toFrame: toPose ? within(toPose, frame) : frame,
    });
    if (kind === "hinge" || kind === "slider") this.state.positions.rest(joint, 0);
    return joint;
  }

  remove(joint: JointId): void {
    this.#require("remove", joint);
    this.state.rows.remove(joint);
  }

  set(joint: JointId, settings: JointSettings): void {
    const row = this.#require("set", joint);
    this.state.rows.update(joint, readChange(row, settings));
  }

  load(joint: JointId): { force: number; torque: number } {
    this.#require("load", joint);
    return this.simulation.loadOf(joint);
  }

  #poseOf(body: BodyId, key: string): Pose {
    const at = this.bodies.seam.present(body);
    if (at) return at;
    throw new RopekitError("stale-id", `joints.spawn.${key}: there is no body ${body}.`);
  }

  #require(call: string, joint: JointId): JointInfo {
    this.net.requireHost(`joints.${call}()`);
    const row = this.state.rows.get(joint);
    if (row) return row;
    throw new RopekitError("stale-id", `joints.${call}: there is no joint ${describe(joint)}.`);
  }
}
