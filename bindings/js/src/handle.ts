/// <reference lib="esnext.disposable" preserve="true" />

/**
 * An object that lives in WebAssembly's memory. That memory is freed once the object is garbage
 * collected. A loop that makes millions without yielding should call `free`, or declare them with `using`.
 */
export abstract class Handle<Native extends { free(): void }> {
  #native: Native | undefined;

  /** @internal */
  constructor(native: Native) {
    if (typeof (native as Partial<Native> | undefined)?.free !== "function") {
      throw new TypeError("this class has no constructor: use make, load and their like");
    }
    this.#native = native;
  }

  /** @internal */
  get native(): Native {
    if (!this.#native) throw new Error("this object has been freed");
    return this.#native;
  }

  /** Frees it now. Any later use throws. */
  free(): void {
    this.#native?.free();
    this.#native = undefined;
  }

  /** The same as `free`. */
  [Symbol.dispose](): void {
    this.free();
  }
}
