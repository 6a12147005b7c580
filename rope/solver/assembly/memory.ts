// Memory as the kernel sees it. The build puts this file in the place of kernel/memory.ts.

export type Int = i32;

export function float(address: Int): number {
  return f32.load(address);
}

export function setFloat(address: Int, value: number): void {
  f32.store(address, f32(value));
}

export function double(address: Int): number {
  return f64.load(address);
}

export function int(address: Int): Int {
  return i32.load(address);
}

export function setInt(address: Int, value: Int): void {
  i32.store(address, value);
}

export function truncate(value: number): Int {
  return i32(value);
}
