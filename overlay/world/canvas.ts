import type { CameraMatrices, Projection } from "../api.ts";
import type { Monitor } from "../monitor.ts";
import { COLOURS } from "../page/style.ts";
import { ColliderLines } from "./colliders.ts";
import { projectionOf, projectLine } from "./projection.ts";
import type { Line } from "./wireframe.ts";

/** Draws lines over the game's own picture: ropes' corrections first, then colliders. */
export class WorldCanvas {
  readonly #canvas: HTMLCanvasElement;
  readonly #monitor: Monitor;
  readonly #colliders: ColliderLines;

  constructor(canvas: HTMLCanvasElement, monitor: Monitor) {
    this.#canvas = canvas;
    this.#monitor = monitor;
    this.#colliders = new ColliderLines(monitor.room, monitor.settings);
  }

  draw(camera: CameraMatrices | Projection | undefined): void {
    const canvas = this.#canvas, { room, settings, details } = this.#monitor;
    const corrections = details?.corrections.byRope;
    // A closed room's physics world may have been freed.
    const isWanted = room.status !== "closed" && (settings.colliders || !!corrections?.size);

    // An empty canvas the size of the screen would still be composited on every frame.
    canvas.hidden = !camera || !isWanted;
    const context = canvas.hidden ? null : this.#blank();
    if (!context || !camera) return;

    const project = typeof camera === "function"
      ? camera
      : projectionOf(camera, canvas.clientWidth, canvas.clientHeight);
    let left = settings.maxLines;

    function stroke(lines: Iterable<Line>, colour: string, alpha: number, dot = 0): void {
      const path = new Path2D();
      for (const [from, to] of lines) {
        if (left <= 0) break;
        const ends = projectLine(project, from, to);
        if (!ends) continue;
        left--;
        path.moveTo(ends[0].x, ends[0].y);
        path.lineTo(ends[1].x, ends[1].y);
        if (dot > 0) path.rect(ends[1].x - dot / 2, ends[1].y - dot / 2, dot, dot);
      }
      Object.assign(context!, { strokeStyle: colour, globalAlpha: alpha, lineWidth: dot ? 2 : 1 });
      context!.stroke(path);
    }

    for (const { lines, strength } of corrections?.values() ?? []) {
      stroke(lines, COLOURS.bad, strength, 3);
    }
    if (!settings.colliders) return;
    stroke(this.#colliders.moving(), COLOURS.poor, 0.9);
    stroke(this.#colliders.level(), COLOURS.good, 0.7);
  }

  /** Fits the canvas to its place and clears it. The context then draws in CSS pixels. */
  #blank(): CanvasRenderingContext2D | null {
    const canvas = this.#canvas, density = globalThis.devicePixelRatio;
    const width = Math.round(canvas.clientWidth * density);
    const height = Math.round(canvas.clientHeight * density);
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }

    const context = canvas.getContext("2d");
    context?.setTransform(density, 0, 0, density, 0, 0);
    context?.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    return context;
  }
}
