type Oak = typeof import("npm:@oakserver/oak@14.1.0");

let loading: Promise<Oak> | undefined;

/** Loads oak on demand, without the warning that its npm build prints about a call not used here. */
export function loadOak(): Promise<Oak> {
  return loading ??= importQuietly();
}

async function importQuietly(): Promise<Oak> {
  const { warn } = console;
  const filtered: typeof warn = (...parts) => {
    if (!String(parts[0]).includes("send() does not work")) warn.apply(console, parts);
  };

  console.warn = filtered;
  try {
    return await import("npm:@oakserver/oak@14.1.0");
  } finally {
    if (console.warn === filtered) console.warn = warn;
  }
}
