// A value's form in a save. It is plain data that names its parts, so that it outlives the schema's
// order, ranges and rounding.

import { readOptions, rule } from "../../common/mod.ts";
import { checkField } from "./composites.ts";
import { type Data, plainData } from "./data.ts";
import { type Field, loadValue } from "./field.ts";

/**
 * `inner`, in another form in a save. It is for a value whose meaning a later version may change,
 * such as a place in a list. `load` is given untrusted data, and may throw to refuse the save.
 */
export function savedAs<T>(
  inner: Field<T>,
  form: { save(value: T): Data; load(saved: Data): T },
): Field<T> {
  checkField(inner, "field.savedAs(inner)");
  readOptions("field.savedAs(form)", { save: rule.callback(), load: rule.callback() }, form);
  return {
    ...inner,
    save: (value) => plainData(form.save(value), "What field.savedAs saves"),
    load: (saved, key, loading) => loadValue(inner, form.load(plainData(saved, key)), key, loading),
  };
}
