// The part of `quat` that is promised to games.

export { copy, fromAxisAngle, multiply, rotate } from "../common/rotation.ts";
