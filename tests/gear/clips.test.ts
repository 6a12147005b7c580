import assert from "node:assert/strict";
// @ts-types="npm:@types/three@0.187.0"
import * as THREE from "npm:three@0.187.0";
import { seededRandom, vec } from "../../common/mod.ts";
import { gear } from "../../mod.ts";
import { sampleBlade } from "../../rope/view/mod.ts";
import { assertNear, at, box, scene } from "../scene.ts";
import { armoury, listen, single } from "./armoury.ts";

/** A shoulder, an elbow and a hand, modelled in centimetres. The arm points along -Z. */
function arm() {
  const rig = new THREE.Group();
  rig.scale.setScalar(0.01);
  [["shoulder", 20, 140, 0], ["elbow", 0, 0, -30], ["hand", 0, 0, -30]].reduce(
    (parent, [name, ...position]) => {
      const bone = Object.assign(new THREE.Bone(), { name });
      bone.position.set(...position);
      parent.add(bone);
      return bone;
    },
    rig,
  );
  return rig;
}

/** Turns a bone through Euler angles that are evenly spaced over a second. */
const turning = (bone, angles) =>
  new THREE.QuaternionKeyframeTrack(
    `${bone}.quaternion`,
    angles.map((_, index) => index / (angles.length - 1)),
    angles.flatMap((each) =>
      new THREE.Quaternion().setFromEuler(new THREE.Euler(...each)).toArray()
    ),
  );
const clipOf = (...tracks) => new THREE.AnimationClip("move", -1, tracks);

Deno.test("a blade from a clip is where three.js plays its bone", async () => {
  const random = seededRandom(7), angles = () => [0, 0, 0].map(() => 1.6 * random() - 0.8);
  const clips = [
    clipOf(turning("shoulder", [2.8, 1.4, -0.6].map((pitch) => [pitch, 0, 0]))),
    clipOf(turning("shoulder", [2.8, 1.4, -0.6].map((pitch) => [pitch, 0.03, 0.02]))),
    clipOf(turning("shoulder", [0, 1.5, 3, 4.5, 6, 7.5].map((yaw) => [0, yaw, 0]))),
    ...Array.from(
      { length: 6 },
      () =>
        clipOf(
          ...["shoulder", "elbow", "hand"].map((bone) =>
            turning(bone, [angles(), angles(), angles()])
          ),
        ),
    ),
  ];

  // Where the rig stands while it is sampled does not matter.
  const posed = arm();
  posed.position.set(4, 5, 6);
  posed.rotation.y = 1;
  const alongs = clips.map((_, index) => index > 5 ? at(0, 1, 0) : at(0, 0, -1));
  const movesets = Object.fromEntries(clips.map((clip, index) => {
    const blade = sampleBlade(clip, posed, { bone: "hand", along: alongs[index] });
    return [`clip${index}`, single({ duration: 1, blade })];
  }));
  assert.deepEqual(posed.getObjectByName("shoulder").quaternion.toArray(), [0, 0, 0, 1]);

  using game = await scene({ features: [gear({ movesets })], clients: 0 });
  const { host } = game, pawn = host.pawns.own, { position: feet, eye } = host.pawns.view(pawn);
  assertNear(eye.y - feet.y, 1.62, 1e-3);

  clips.forEach((clip, index) => {
    const rig = arm(), mixer = new THREE.AnimationMixer(rig), hand = rig.getObjectByName("hand");
    rig.position.copy(feet);
    const action = mixer.clipAction(clip).play();
    host.gear.apply({ moveset: `clip${index}`, input: "go" });

    let compared = 0;
    game.run(1.2, () => {
      const { move, progress, position, tip } = host.gear.view(pawn);
      if (move === null) return;
      action.time = progress;
      mixer.update(0);
      assertNear(position, hand.getWorldPosition(new THREE.Vector3()), 0.012);
      assertNear(
        tip,
        hand.localToWorld(new THREE.Vector3().copy(vec.scale(alongs[index], 100))),
        0.012,
      );
      compared++;
    });
    assert.ok(compared > 55);
  });
});

Deno.test("a sampled swing of a rig that faces +Z strikes what is in its arc", async () => {
  const rig = new THREE.Group().add(arm().rotateY(Math.PI));
  const clip = clipOf(turning("shoulder", [[0, -1, 0], [0, 0.2, 0]])), duration = 2 / 3;
  const blade = sampleBlade(clip, rig, { bone: "hand", facing: "+z", duration });
  const movesets = { swing: single({ duration, blade, active: { from: 0, to: duration } }) };

  using game = await armoury({ settings: { tools: {}, movesets } });
  const [player] = game.clients, heard = listen(game.host, { hit: ({ target }) => target.id });
  const [right] = [at(11, 1.4, -1), at(9.2, 1.4, -1), at(10, 1.4, 1)].map((position) =>
    game.host.bodies.spawn({ shape: box(0.1), position, kinematic: true })
  );
  game.run(0.5);
  player.gear.apply({ moveset: "swing", input: "go" });
  game.run(1.5);
  assert.deepEqual(heard, [`hit ${right}`]);
});

Deno.test("a clip, a rig or a bone that is not one is refused by name", () => {
  const clip = clipOf(turning("hand", [[0, 0, 0], [1, 0, 0]]));
  assert.throws(() => sampleBlade({}, arm(), { bone: "hand" }), /sampleBlade\(clip\)/);
  assert.throws(() => sampleBlade(clip, null, { bone: "hand" }), /sampleBlade\(rig\)/);
  assert.throws(() => sampleBlade(clip, arm(), { bone: "paw" }), /bone must be the name.*"paw"/);
});
