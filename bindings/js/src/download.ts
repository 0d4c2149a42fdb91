/** Where one of the package's files is, or its content. */
export type Source = URL | string | Uint8Array | ArrayBuffer;

interface NodeProcess {
  getBuiltinModule(name: "node:fs/promises"): { readFile(path: URL | string): Promise<Uint8Array> };
}

export async function download(source: Source): Promise<Uint8Array | ArrayBuffer> {
  if (typeof source !== "string" && !(source instanceof URL)) return source;
  // Node cannot fetch a file, and a bundler would stumble over an import of its modules.
  const { process } = globalThis as { process?: NodeProcess };
  if (process && source instanceof URL && source.protocol === "file:") {
    return process.getBuiltinModule("node:fs/promises").readFile(source);
  }
  const response = await fetch(source);
  if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
  return response.arrayBuffer();
}

/** Work that is done once, unless it fails. */
export function once(work: (source: Source) => Promise<void>): (source: Source) => Promise<void> {
  let done: Promise<void> | undefined;
  return (source) =>
    (done ??= work(source).catch((error: unknown) => {
      done = undefined;
      throw error;
    }));
}
