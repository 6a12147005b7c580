// Turns an animation into the keys of a gear move, so that what strikes is what the animator drew.

import {
  invalid,
  lerp,
  type Pose,
  type Quat,
  quat,
  readOptions,
  rule,
  vec,
  type Vec3,
  wrapAngle,
} from "../../common/mod.ts";
import { type AnimationClip, createMixer, type Object3D } from "./three.ts";

/** How `sampleBlade` reads a rig. */
export interface BladeSampling {
  /** The name of the bone, or other object, whose origin is the hilt. */
  bone: string;
  /** The way that the blade points, in that bone's frame. Default (0, 0, -1). */
  along?: Vec3;
  /** Where the pawn's eyes are from the rig's origin, as the pawn faces -Z. Default (0, 1.62, 0) m. */
  eye?: Vec3;
  /** The way that the rig faces in its own frame. glTF models face `"+z"`. Default `"-z"`. */
  facing?: "-z" | "+z";
  /** The move's duration, to which the clip is stretched. 0.001 to 30 s. Default: the clip's. */
  duration?: number;
  /** How far a point 1 m from the hilt may stray, as far as 32 keys allow. 0.001 to 1 m; default 0.01. */
  tolerance?: number;
}

/** A key for a move's or a hitbox's `blade`. */
export interface SampledKey {
  /** Seconds into the move. */
  at: number;
  /** From the eyes, in metres. */
  hilt: Vec3;
  /** In radians. Positive points it left. */
  yaw: number;
  /** In radians. Positive points it up. */
  pitch: number;
  /** In radians, about its own length. */
  roll: number;
}

type Angles = Pick<SampledKey, "yaw" | "pitch" | "roll">;

const MAX_KEYS = 32, SAMPLES_PER_SECOND = 240;

/** Peers compare their keys on joining, and browsers differ in the last bits of an arctangent. */
const PRECISION = 10_000;

const AHEAD = { x: 0, y: 0, z: -1 };

/** The keys that follow a bone of `rig` through a clip, for a gear move. The rig is left as it was. */
export function sampleBlade(
  clip: AnimationClip,
  rig: Object3D,
  options: BladeSampling,
): SampledKey[] {
  rule.instance<AnimationClip>("an AnimationClip", ["resetDuration"])(clip, "sampleBlade(clip)");
  rule.instance<Object3D>("an Object3D", ["getObjectByName"])(rig, "sampleBlade(rig)");
  const { bone: name, along, eye, facing, duration, tolerance } = readOptions("sampleBlade", {
    bone: rule.text({ min: 1, max: 256 }),
    along: rule.vector({ default: AHEAD }),
    eye: rule.vector({ unit: "m", limit: 100, default: vec.of(0, 1.62, 0) }),
    facing: rule.choice(["-z", "+z"], "-z"),
    duration: rule.number({ min: 0.001, max: 30, unit: "s", default: clip.duration }),
    tolerance: rule.number({ min: 0.001, max: 1, unit: "m", default: 0.01 }),
  }, options);

  const bone = rig.getObjectByName(name);
  if (!bone) throw invalid("sampleBlade.bone", "the name of something in the rig", name);
  if (vec.length(along) < 1e-6) throw invalid("sampleBlade.along", "a direction", along);

  const origin = worldPose(rig), mounting = rotationOf(anglesToward(vec.normalize(along)));
  const turnAbout = quat.fromAxisAngle(vec.UP, facing === "+z" ? Math.PI : 0);
  const toView = quat.invert(quat.multiply(origin.rotation, turnAbout));

  const mixer = createMixer(rig), action = mixer.clipAction(clip).play();
  const count = Math.ceil(duration * SAMPLES_PER_SECOND), samples: SampledKey[] = [];
  try {
    for (let index = 0; index <= count; index++) {
      action.time = clip.duration * index / count;
      mixer.update(0);

      const { position, rotation } = worldPose(bone);
      if (!vec.isFinite(position) || !quat.isFinite(rotation)) {
        throw invalid("sampleBlade(clip)", "one that gives the bone a finite pose", clip.name);
      }
      const held = quat.multiply(toView, quat.multiply(rotation, mounting));
      samples.push({
        at: duration * index / count,
        hilt: vec.subtract(quat.rotate(toView, vec.subtract(position, origin.position)), eye),
        ...anglesOf(held, samples.at(-1)),
      });
    }
  } finally {
    // Stopping puts back all that the clip has moved.
    action.stop();
    rig.updateWorldMatrix(false, true);
  }
  return simplify(samples, tolerance).map(rounded);
}

function worldPose(object: Object3D): Pose {
  return {
    position: vec.copy(object.getWorldPosition(object.position.clone())),
    rotation: quat.normalize(object.getWorldQuaternion(object.quaternion.clone())),
  };
}

function rotationOf({ yaw, pitch, roll }: Angles): Quat {
  return quat.multiply(quat.fromLook(yaw, pitch), quat.fromAxisAngle(AHEAD, roll));
}

/** Straight up or down, any yaw will do, and `usualYaw` is taken. */
function anglesToward({ x, y, z }: Vec3, usualYaw = 0): Angles {
  const level = Math.hypot(x, z);
  return {
    yaw: level < 1e-4 ? usualYaw : Math.atan2(-x, -z),
    pitch: Math.atan2(y, level),
    roll: 0,
  };
}

/**
 * A rotation has two sets of angles, each give or take whole turns. The one nearest to the last
 * sample's is taken, so that a spin goes on round and an overhead cut goes over the top.
 */
function anglesOf(rotation: Quat, last?: Angles): Angles {
  const aim = anglesToward(quat.rotate(rotation, AHEAD), last?.yaw), { yaw, pitch } = aim;
  const twist = quat.multiply(quat.invert(rotationOf(aim)), rotation);
  const roll = wrapAngle(2 * Math.atan2(-twist.z, twist.w));
  if (!last) return { yaw, pitch, roll };

  const [a, b] = [[yaw, pitch, roll], [yaw + Math.PI, Math.PI - pitch, roll + Math.PI]].map(
    ([yaw, pitch, roll]) =>
      vec.of(wrapAngle(yaw - last.yaw), wrapAngle(pitch - last.pitch), wrapAngle(roll - last.roll)),
  );
  const { x, y, z } = vec.length(a) <= vec.length(b) ? a : b;
  return { yaw: last.yaw + x, pitch: last.pitch + y, roll: last.roll + z };
}

/** Puts each key as far on as the tolerance allows, and widens that until the keys are few enough. */
function simplify(samples: readonly SampledKey[], tolerance: number): SampledKey[] {
  const fits = (from: number, to: number) =>
    samples.slice(from + 1, to)
      .every((sample) => errorOf(sample, samples[from], samples[to]) <= tolerance);
  const keys = [samples[0]];

  for (let from = 0; from < samples.length - 1;) {
    if (keys.length === MAX_KEYS) return simplify(samples, tolerance * 1.25);

    let near = from + 1, far = samples.length - 1;
    while (near < far) {
      const middle = Math.ceil((near + far) / 2);
      if (fits(from, middle)) near = middle;
      else far = middle - 1;
    }
    keys.push(samples[from = near]);
  }
  return keys;
}

/** The most, in metres, that blending two keys misplaces a point 1 m from a sample's hilt. */
function errorOf(sample: SampledKey, from: SampledKey, to: SampledKey): number {
  const share = (sample.at - from.at) / (to.at - from.at);
  const blended = rotationOf({
    yaw: lerp(from.yaw, to.yaw, share),
    pitch: lerp(from.pitch, to.pitch, share),
    roll: lerp(from.roll, to.roll, share),
  });
  const chord = 2 * Math.sqrt(Math.max(0, 1 - quat.dot(blended, rotationOf(sample)) ** 2));
  return chord + vec.distance(vec.lerp(from.hilt, to.hilt, share), sample.hilt);
}

function rounded({ at, hilt, yaw, pitch, roll }: SampledKey): SampledKey {
  const round = (value: number) => Math.round(value * PRECISION) / PRECISION + 0;
  return {
    // Down, so that the last key is not after the move's end.
    at: Math.min(at, Math.floor(at * PRECISION) / PRECISION),
    hilt: vec.of(round(hilt.x), round(hilt.y), round(hilt.z)),
    yaw: round(yaw),
    pitch: round(pitch),
    roll: round(roll),
  };
}
