import { invalid, RopekitError, rule } from "../common/mod.ts";
import type { BareRoom } from "../net/mod.ts";
import type { Overlay, OverlayOptions } from "./api.ts";
import { dump } from "./dump.ts";
import { Monitor } from "./monitor.ts";
import { Page } from "./page/page.ts";
import { readLevel, readSettings } from "./settings.ts";
import type { WatchedRoom } from "./watched_room.ts";

/** Makes a debug overlay for a room. It shows whichever features the room has. */
export function createOverlay<Profile>(
  room: BareRoom<Profile>,
  options?: OverlayOptions<Profile>,
): Overlay {
  const watched = rule.instance<WatchedRoom>("a room", ["stats", "measure"])(
    room,
    "createOverlay(room)",
  );
  const settings = readSettings(options);
  const isDrawn = settings.parent !== null && typeof document !== "undefined";

  let level: Overlay["level"] = 0, isDisposed = false;
  let monitor: Monitor | undefined, page: Page | undefined;

  function setLevel(wanted: number): void {
    const next = readLevel(wanted, "overlay.setLevel(level)");
    if (next === level) return;
    if (isDisposed) throw new RopekitError("wrong-state", "This overlay has been disposed.");
    level = next;

    if (level === 0) {
      page?.dispose();
      monitor?.dispose();
      return page = monitor = undefined;
    }
    monitor ??= new Monitor(watched, settings);
    monitor.setDetailed(level === 2);
    if (isDrawn) (page ??= new Page(monitor)).refresh();
  }
  setLevel(settings.level);

  return {
    get level() {
      return level;
    },
    setLevel,
    showColliders(shown) {
      settings.colliders = rule.boolean()(shown, "overlay.showColliders(shown)");
    },

    update(now, camera) {
      if (!monitor) return;
      if (!Number.isFinite(now)) {
        throw invalid("overlay.update(now)", "a time in milliseconds", now);
      }
      const isCamera = typeof camera === "function" ||
        (camera?.projectionMatrix?.elements && camera.matrixWorldInverse?.elements);
      if (camera && !isCamera) {
        throw invalid("overlay.update(camera)", "a camera's matrices, or a function", camera);
      }

      if (monitor.update(now)) page?.refresh();
      page?.drawFrame(camera);
    },
    dump: () => monitor ? dump(monitor) : "",

    dispose() {
      setLevel(0);
      isDisposed = true;
    },
  };
}
