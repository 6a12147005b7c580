// The members of the public `field` namespace.

export { button } from "./button.ts";
export { bytes } from "./bytes.ts";
export { list, nullable, object, union } from "./composites.ts";
export { data } from "./data.ts";
export { rotation, vector } from "./geometry.ts";
export { savedAs } from "./saving.ts";
export { angle, boolean, choice, float, id, integer, number, text } from "./scalars.ts";
