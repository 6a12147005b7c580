// Jolt's soft body, with long-range attachments and 5 iterations. It collides at its vertices only.

import startJolt from "npm:jolt-physics@1.1.2/wasm-compat";
import { vec } from "../../../common/mod.ts";
import { FRICTION, isFixed, massesOf, ROPE_RADIUS, SEGMENTS, TICK } from "./scenes.ts";
import type { Scene, Simulation } from "./scenes.ts";

const LEVEL = 0, ROPES = 1;

export async function jolt(scene: Scene): Promise<Simulation> {
  const Jolt = await startJolt();
  const pairs = new Jolt.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(LEVEL, ROPES);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [LEVEL, ROPES]) {
    layers.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(layer));
  }

  const settings = new Jolt.JoltSettings();
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(
    layers,
    2,
    pairs,
    2,
  );
  const engine = new Jolt.JoltInterface(settings);
  const bodies = engine.GetPhysicsSystem().GetBodyInterface();
  const upright = new Jolt.Quat(0, 0, 0, 1);

  for (const { position: { x, y, z }, ...form } of scene.obstacles ?? []) {
    const shape = "size" in form
      ? new Jolt.BoxShape(new Jolt.Vec3(form.size.x / 2, form.size.y / 2, form.size.z / 2), 0.01)
      : new Jolt.SphereShape(form.radius);
    const place = new Jolt.RVec3(x, y, z);
    const body = new Jolt.BodyCreationSettings(
      shape,
      place,
      upright,
      Jolt.EMotionType_Static,
      LEVEL,
    );
    body.mFriction = FRICTION;
    bodies.CreateAndAddBody(body, Jolt.EActivation_DontActivate);
  }

  const ropes = scene.ropes.map((rope) => {
    const shared = new Jolt.SoftBodySharedSettings();
    const [anchor] = rope.points, rest = rope.length / SEGMENTS;
    massesOf(rope).forEach((mass, index) => {
      const { x, y, z } = vec.subtract(rope.points[index], anchor);
      const vertex = new Jolt.SoftBodySharedSettingsVertex();
      vertex.mPosition = new Jolt.Float3(x, y, z);
      vertex.mInvMass = isFixed(rope, index) ? 0 : 1 / mass;
      shared.mVertices.push_back(vertex);
      if (index > 0) {
        shared.mEdgeConstraints.push_back(new Jolt.SoftBodySharedSettingsEdge(index - 1, index, 0));
      }
      if (isFixed(rope, index)) return;

      const nearest = rope.isFixedAtBothEnds && index > SEGMENTS / 2 ? SEGMENTS : 0;
      const reach = Math.abs(index - nearest) * rest;
      shared.mLRAConstraints.push_back(new Jolt.SoftBodySharedSettingsLRA(nearest, index, reach));
    });
    shared.CalculateEdgeLengths();
    shared.Optimize();

    const place = new Jolt.RVec3(anchor.x, anchor.y, anchor.z);
    const creation = new Jolt.SoftBodyCreationSettings(shared, place, upright, ROPES);
    creation.mNumIterations = 5;
    creation.mLinearDamping = scene.damping ?? 0;
    creation.mFriction = FRICTION;
    creation.mVertexRadius = ROPE_RADIUS;
    creation.mAllowSleeping = false;
    creation.mUpdatePosition = false;
    const body = bodies.CreateSoftBody(creation);
    bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);
    return Jolt.castObject(body.GetMotionProperties(), Jolt.SoftBodyMotionProperties);
  });
  engine.GetPhysicsSystem().OptimizeBroadPhase();

  return {
    step: () => engine.Step(TICK, 1),
    points: (rope) =>
      scene.ropes[rope].points.map((_, index, [anchor]) => {
        const local = ropes[rope].GetVertex(index).mPosition;
        return vec.add(anchor, vec.of(local.GetX(), local.GetY(), local.GetZ()));
      }),
  };
}
