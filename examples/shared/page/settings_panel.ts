import { MAX_NAME_LENGTH } from "../names.ts";
import { element } from "./dom.ts";
import {
  FIELD_OF_VIEW,
  type Preferences,
  QUALITIES,
  SENSITIVITY,
  setPreference,
  VIEWS,
} from "./preferences.ts";

/** Opens the settings. Each takes effect as it is changed. */
export function openSettings(preferences: Preferences, rename: (name: string) => void): void {
  const name = element("input", { value: preferences.name, maxLength: MAX_NAME_LENGTH });
  name.onchange = () => {
    setPreference(preferences, "name", name.value.toWellFormed());
    rename(preferences.name);
  };

  function slider(key: "sensitivity" | "fieldOfView", { min, max, step }: typeof SENSITIVITY) {
    const input = element("input", { type: "range", min: `${min}`, max: `${max}` });
    Object.assign(input, { step, value: preferences[key] });
    input.oninput = () => setPreference(preferences, key, input.valueAsNumber);
    return input;
  }

  function menu<Key extends "quality" | "view">(key: Key, choices: readonly Preferences[Key][]) {
    const suffix = key === "view" ? " person" : "";
    const select = element("select", {}, ...choices.map((one) => new Option(one + suffix, one)));
    select.value = preferences[key];
    select.onchange = () => setPreference(preferences, key, choices[select.selectedIndex]);
    return select;
  }

  const form = element(
    "form",
    { method: "dialog" },
    element("h1", {}, "Settings"),
    element("label", {}, "Name", name),
    element("label", {}, "Sensitivity", slider("sensitivity", SENSITIVITY)),
    element("label", {}, "Field of view", slider("fieldOfView", FIELD_OF_VIEW)),
    element("label", {}, "Quality", menu("quality", QUALITIES.slice(0, 3))),
    element("label", {}, "View", menu("view", VIEWS)),
    element("button", { className: "primary" }, "Done"),
  );

  const dialog = element("dialog", { className: "card", onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
}
