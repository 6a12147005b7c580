// The canvas, and what each quality setting costs.

import type { Preferences } from "../page/preferences.ts";
import { addSky } from "./sky.ts";
import * as THREE from "./three.ts";

export const QUALITIES = {
  high: { pixelRatio: 2, shadows: 4096, framesPerSecond: Infinity },
  medium: { pixelRatio: 1, shadows: 2048, framesPerSecond: Infinity },
  low: { pixelRatio: 0.6, shadows: 0, framesPerSecond: 30 },
  // The last two are for tests: with WebGL on the processor, and with no WebGL at all.
  minimal: { pixelRatio: 0.3, shadows: 0, framesPerSecond: 3 },
  none: { pixelRatio: 0, shadows: 0, framesPerSecond: 10 },
};

export interface Stage {
  readonly canvas: HTMLCanvasElement;
  readonly scene: THREE.Scene;
  readonly camera: THREE.PerspectiveCamera;
  /** Aborts once the stage is disposed of. */
  readonly signal: AbortSignal;
  /** Draws a frame if one is due. `prepare` gets the seconds since the last. */
  draw(now: number, prepare: (seconds: number) => void): void;
  dispose(): void;
}

function createRenderer(canvas: HTMLCanvasElement, antialias: boolean): THREE.WebGLRenderer {
  try {
    return new THREE.WebGLRenderer({ canvas, antialias });
  } catch (cause) {
    throw new Error("It needs WebGL 2, which this browser does not offer.", { cause });
  }
}

export function createStage(preferences: Preferences): Stage {
  const canvas = document.createElement("canvas");
  const antialias = QUALITIES[preferences.quality].shadows > 0;
  const renderer = preferences.quality === "none" ? undefined : createRenderer(canvas, antialias);
  const scene = new THREE.Scene(), camera = new THREE.PerspectiveCamera(60, 1, 0.1, 500);
  const sky = addSky(scene);
  if (renderer) renderer.shadowMap.enabled = true;
  document.body.prepend(canvas);

  const life = new AbortController();
  let fitted = "", drawnAt = -Infinity;

  function fit(): void {
    const { quality, fieldOfView } = preferences;
    const wanted = [innerWidth, innerHeight, devicePixelRatio, quality, fieldOfView].join();
    if (wanted === fitted) return;
    fitted = wanted;

    renderer?.setPixelRatio(Math.min(devicePixelRatio, QUALITIES[quality].pixelRatio));
    renderer?.setSize(innerWidth, innerHeight, false);
    sky.setShadows(QUALITIES[quality].shadows);
    Object.assign(camera, { aspect: innerWidth / innerHeight, fov: fieldOfView });
    camera.updateProjectionMatrix();
  }

  return {
    canvas,
    scene,
    camera,
    signal: life.signal,

    draw(now, prepare) {
      // The margin keeps a frame that is a hair early from being skipped.
      const elapsed = now - drawnAt;
      if (elapsed < 1000 / QUALITIES[preferences.quality].framesPerSecond - 4) return;
      drawnAt = now;

      fit();
      prepare(Math.min(elapsed / 1000, 0.5));
      sky.follow(camera);
      renderer?.render(scene, camera);
    },

    dispose() {
      life.abort();
      renderer?.dispose();
      canvas.remove();
    },
  };
}
