import assert from "node:assert/strict";
import fc from "npm:fast-check@4";
import { BitReader, BitWriter } from "../../net/wire/bits.ts";
import { Malformed } from "../../net/wire/malformed.ts";
import { shapeField } from "../../rope/replication/shape_codec.ts";

const field = shapeField();

Deno.test("any shape arrives as it was sent, from any base", () => {
  const cell = fc.oneof(fc.integer({ min: -9, max: 9 }), fc.integer({ min: -64e6, max: 64e6 }));
  const shape = fc.constantFrom(2, 3, 12, 257).chain((count) =>
    fc.record({
      isFine: fc.boolean(),
      tension: fc.nat(14_000),
      cells: fc.array(cell, { minLength: count * 3, maxLength: count * 3 }),
    })
  ).map(({ isFine, tension, cells }) => ({ isFine, tension, cells: Int32Array.from(cells) }));

  const property = fc.property(shape, shape, (sent, base) => {
    const writer = new BitWriter();
    field.write(writer, sent, base);
    assert.deepEqual(field.read(new BitReader(writer.finish()), base), sent);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

Deno.test("any bytes are a shape inside the world, or malformed", () => {
  const property = fc.property(fc.uint8Array({ minLength: 40, maxLength: 400 }), (bytes) => {
    try {
      const { cells, isFine } = field.read(new BitReader(bytes), field.initial);
      assert.ok(cells.every((cell) => Math.abs(cell) <= (isFine ? 512e6 : 64e6)));
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
