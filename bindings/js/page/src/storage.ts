// `localStorage`, which a browser may refuse or find full.

const PREFIX = "gridrules.";

/** New values by their keys. `undefined` removes one. */
export type Changes = Record<string, string | undefined>;

function storage(): Partial<Record<string, string>> {
  try {
    // Some browsers refuse with null.
    return Object(localStorage) as Storage;
  } catch {
    return {};
  }
}

export const read = (key: string): string | undefined => storage()[PREFIX + key];

export function keysFrom(start: string): string[] {
  const keys = Object.keys(storage()).filter((key) => key.startsWith(PREFIX + start));
  return keys.map((key) => key.slice(PREFIX.length));
}

/** Makes all of the changes or none, and gives which. */
export function write(changes: Changes): boolean {
  const steps = Object.entries(changes).map(([key, value]) => {
    const old = read(key);
    return { key, value, old, growth: (value?.length ?? 0) - (old?.length ?? 0) };
  });
  // What shrinks goes first, so that moving a value needs no room for two of it.
  steps.sort((one, other) => one.growth - other.growth);
  const done: typeof steps = [];
  try {
    for (const step of steps) {
      put(step.key, step.value);
      done.unshift(step);
    }
    return true;
  } catch {
    for (const { key, old } of done) put(key, old);
    return false;
  }
}

function put(key: string, value: string | undefined): void {
  if (value === undefined) localStorage.removeItem(PREFIX + key);
  else localStorage.setItem(PREFIX + key, value);
}
