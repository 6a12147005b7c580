// The canvas, the sky and the scenery: what the lobby and the game both show.

import { Canvas, useFrame } from "@react-three/fiber";
import { type ReactNode, useMemo, useRef } from "react";
import { triple } from "../../shared/scene/sculpture.ts";
import { addSky } from "../../shared/scene/sky.ts";
import { QUALITIES } from "../../shared/scene/stage.ts";
import * as THREE from "../../shared/scene/three.ts";
import { CARGO_SPACE } from "../level/plan.ts";
import { preferences } from "../page/preferences.ts";
import { LAMPS } from "./house.ts";
import { createScenery } from "./scenery.ts";

const LAMPLIGHT = 0xffefd0;

let scenery: THREE.Object3D | undefined;

export function Stage({ children }: { children: ReactNode }) {
  const { shadows, pixelRatio } = QUALITIES[preferences.quality];
  return (
    <Canvas
      className="stage"
      flat
      shadows="percentage"
      dpr={Math.min(devicePixelRatio, pixelRatio)}
      gl={{ antialias: shadows > 0 }}
      camera={{ near: 0.1, far: 500 }}
      fallback={<p>The game needs WebGL 2, which this browser does not offer.</p>}
    >
      <primitive object={scenery ??= createScenery()} />
      <Daylight />
      <Lamps />
      {children}
    </Canvas>
  );
}

/** The sun leaves the rooms and the van in shadow, and only grazes the front of the house. */
function Lamps() {
  return (
    <>
      <directionalLight color={LAMPLIGHT} intensity={0.7} position={[-0.2, 0.15, 1]} />
      {LAMPS.map(([x, , z]) => (
        <pointLight key={x} args={[LAMPLIGHT, 1.5, 8.5, 0]} position={[x, 2.2, z]} />
      ))}
      <pointLight args={[LAMPLIGHT, 1.4, 4.5, 0]} position={triple(CARGO_SPACE.centre)} />
    </>
  );
}

/** Lights each frame and draws it, as often and as finely as the settings say. */
function Daylight() {
  const drawnAt = useRef(-Infinity);
  const { heavens, sky } = useMemo(() => {
    const heavens = new THREE.Scene();
    return { heavens, sky: addSky(heavens) };
  }, []);

  useFrame(({ gl, scene, camera, viewport, setDpr }) => {
    const { shadows, pixelRatio, framesPerSecond } = QUALITIES[preferences.quality];
    // The margin keeps a frame that is a hair early from being skipped.
    const now = performance.now(), isDue = now - drawnAt.current >= 1000 / framesPerSecond - 4;
    if (!isDue || preferences.quality === "none") return;
    drawnAt.current = now;

    const ratio = Math.min(devicePixelRatio, pixelRatio);
    if (viewport.dpr !== ratio) setDpr(ratio);
    Object.assign(camera, { fov: preferences.fieldOfView }).updateProjectionMatrix();
    sky.setShadows(shadows);
    sky.follow(camera);
    gl.render(scene, camera);
  }, 1);

  return (
    <>
      <primitive object={heavens} />
      <primitive object={heavens.fog!} attach="fog" />
    </>
  );
}
