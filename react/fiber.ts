// The one file that names React Three Fiber.

export { addEffect, type ThreeElements, useFrame } from "npm:@react-three/fiber@9.8.2";
