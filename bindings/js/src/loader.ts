/** The URL of one of the package's files, in Node its path, or its content. */
export type Source = URL | string | Uint8Array | ArrayBuffer;

interface NodeProcess {
  getBuiltinModule(name: "node:fs/promises"): { readFile(path: URL | string): Promise<Uint8Array> };
}

export async function download(source: Source): Promise<Uint8Array | ArrayBuffer> {
  if (typeof source !== "string" && !(source instanceof URL)) return source;
  // Node cannot fetch a file, and a bundler would stumble over an import of its modules.
  const { process } = globalThis as { process?: NodeProcess };
  if (process && !/^(https?|data|blob):/.test(String(source))) {
    const path = String(source).startsWith("file:") ? new URL(source) : source;
    return process.getBuiltinModule("node:fs/promises").readFile(path);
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

type Instantiate = (given: {
  module_or_path: BufferSource;
}) => Promise<{ memory: WebAssembly.Memory }>;

/** Loads one of the WebAssembly modules, and keeps it from being used before. */
export class Loader<Exports> {
  readonly load: (source: Source) => Promise<void>;
  readonly #name: string;
  #loaded: { exports: Exports; memory: WebAssembly.Memory } | undefined;

  constructor(name: string, instantiate: Instantiate, exports: Exports) {
    this.#name = name;
    this.load = once(async (source) => {
      const { memory } = await instantiate({
        module_or_path: (await download(source)) as BufferSource,
      });
      this.#loaded = { exports, memory };
    });
  }

  get exports(): Exports {
    return (this.#loaded ?? this.#refuse()).exports;
  }

  get heap(): ArrayBuffer {
    return (this.#loaded ?? this.#refuse()).memory.buffer;
  }

  #refuse(): never {
    throw new Error(`${this.#name} is not loaded: await its init() first`);
  }
}
