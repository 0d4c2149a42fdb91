/** The URL of one of the package's files, in Node its path, or its content. */
export type Source = URL | string | Uint8Array | ArrayBuffer;

/** A file of the package's own: its URL, or a script that holds it. `glue/embed.js` writes these. */
export type OwnFile = () => URL | Promise<{ default: string }>;

interface NodeProcess {
  getBuiltinModule?(name: "node:fs/promises"): {
    readFile(path: URL | string): Promise<Uint8Array>;
  };
}

export async function download(source: Source | OwnFile): Promise<Uint8Array | ArrayBuffer> {
  if (typeof source === "function") {
    const file = await source();
    return file instanceof URL ? download(file) : unpack(file.default);
  }
  if (typeof source !== "string" && !(source instanceof URL)) return source;
  // Node cannot fetch a file, and a bundler would stumble over an import of its modules.
  // Many pages define a `process` of their own, which has none.
  const { process } = globalThis as { process?: NodeProcess };
  const files = process?.getBuiltinModule?.("node:fs/promises");
  if (files && !/^(https?|data|blob):/.test(String(source))) {
    return files.readFile(String(source).startsWith("file:") ? new URL(source) : source);
  }
  const response = await fetch(source);
  if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
  return response.arrayBuffer();
}

function unpack(base64: string): Promise<ArrayBuffer> {
  const binary = atob(base64);
  const gzip = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const stream = new Response(gzip).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

type Load = (source: Source | OwnFile) => Promise<void>;

/** Work that is done once, unless it fails. */
export function once(work: Load): Load {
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
  readonly load: Load;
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
