import { invalid, type Logger, readOptions, type Rule, rule } from "../../common/mod.ts";
import {
  type BufferGeometry,
  bundledThree,
  type ColorRepresentation,
  type Material,
  type Three,
} from "./three.ts";

export const QUARTER_TURN = Math.PI / 2;

/** A mesh that is repeated along a rope. The view never disposes of its geometry or material. */
export interface LinkStyle {
  /** One link, in metres, centred on the origin. Its Y axis lies along the rope. */
  geometry: BufferGeometry;
  /** What it is drawn with. */
  material: Material;
  /** From one link's centre to the next, on the unstretched rope. 0.01 to 100 m. */
  spacing: number;
  /** How far each link is turned about the rope from the one before. -2π to 2π rad; default π/2. */
  turn?: number;
}

/** How a rope is drawn. What a rope's style leaves out comes from its preset's, then the view's. */
export interface RopeStyle {
  /** The built-in material. Default: `"steel"` for the preset `zipline`, else `"fibre"`. */
  look?: "fibre" | "steel";
  /** Default: that of the look, or white with a material of your own. */
  color?: ColorRepresentation;
  /** The drawn radius, as a multiple of the rope's. 0.01 to 100. Default 1. */
  thickness?: number;
  /**
   * Replaces the look. It shows `color` if it has `vertexColors`. The view never disposes of it.
   */
  material?: Material;
  /** Draws links in place of the tube, up to `distances.low`. Default `null`, for none. */
  links?: LinkStyle | null;
}

/** Settings of a rope view. */
export interface RopeViewOptions {
  /** The game's own three.js, if that is another copy than the kit's. Default: the kit's. */
  three?: Three;
  /** The style of every rope. */
  style?: RopeStyle;
  /** Styles by preset name. */
  presets?: Record<string, RopeStyle>;
  /**
   * From the camera to a rope's bounds. Each is 0 m to `Infinity`, and no less than the one before.
   */
  distances?: {
    /** Beyond this a rope has less detail. Default 15 m. */
    medium?: number;
    /** Beyond this it has the least. Default 50 m. */
    low?: number;
    /** Beyond this it is not drawn. Default 300 m. */
    hidden?: number;
  };
  /** Whether ropes cast and receive shadows. Default true. */
  shadows?: boolean;
  /** Whether to leave out the ropes that no camera and no shadow shows. Default false. */
  cull?: boolean;
  /** Whether a client also stops simulating those. It implies `cull`. Default false. */
  throttle?: boolean;
  /** Where warnings go. Default `console`. */
  logger?: Logger;
}

export interface ViewSettings extends Required<RopeViewOptions> {
  distances: { medium: number; low: number; hidden: number };
}

export function readSettings(given: RopeViewOptions | undefined): ViewSettings {
  const distance = (fallback: number) =>
    rule.number({ min: 0, max: Infinity, unit: "m", default: fallback });
  const three = rule.instance<Three>("the three.js module", ["Mesh", "BufferGeometry", "Group"]);
  const logger = rule.instance<Logger>("a logger", ["warn", "error"]);

  const settings = readOptions<ViewSettings>("createRopeView", {
    three: (value = bundledThree(), key) => three(value, key),
    style: readStyle,
    presets: rule.record(readStyle),
    distances: rule.object({ medium: distance(15), low: distance(50), hidden: distance(300) }),
    shadows: rule.boolean(true),
    cull: rule.boolean(false),
    throttle: rule.boolean(false),
    logger: (value = console, key) => logger(value, key),
  }, given);

  // Only distances that the game gave can contradict each other. A default just never takes effect.
  let least = 0;
  for (const key of ["medium", "low", "hidden"] as const) {
    const value = given?.distances?.[key] ?? least;
    if (value < least) {
      throw invalid(`createRopeView.distances.${key}`, `${least} m or more`, value);
    }
    least = value;
  }
  return { ...settings, cull: settings.cull || settings.throttle };
}

export function readStyle(given: unknown, key: string): RopeStyle {
  return readOptions<RopeStyle>(key, {
    look: rule.optional(rule.choice(["fibre", "steel"])),
    color: rule.optional(readColor),
    thickness: rule.optional(rule.number({ min: 0.01, max: 100 })),
    material: rule.optional(readMaterial),
    links: (value, key) => value === undefined || value === null ? value : readLinks(value, key),
  }, given);
}

function readLinks(given: unknown, key: string): Required<LinkStyle> {
  return readOptions<Required<LinkStyle>>(key, {
    geometry: rule.instance<BufferGeometry>("a three.js geometry", ["getAttribute"]),
    material: readMaterial,
    spacing: rule.number({ min: 0.01, max: 100, unit: "m" }),
    turn: rule.number({ min: -2 * Math.PI, max: 2 * Math.PI, unit: "rad", default: QUARTER_TURN }),
  }, given);
}

const readMaterial: Rule<Material> = (value, key) =>
  rule.instance<Material>("a three.js material", ["onBeforeCompile"])(value, key);

const readColor: Rule<ColorRepresentation> = (value, key) => {
  if (typeof value === "string") return value;
  if (typeof value === "number") return rule.number({ min: 0, max: 0xffffff })(value, key);
  const expected = "a hex number, a CSS colour or a three.js Color";
  return rule.instance<Exclude<ColorRepresentation, string | number>>(expected, ["getHex"])(
    value,
    key,
  ).clone();
};
