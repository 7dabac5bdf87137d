// Runs the C++ code's fibers, each until it waits for a promise. engine/base/fibers_web.hpp is the other half.
//
// A browser with JavaScript Promise Integration suspends a fiber by itself. Any other gets the same program after
// Binaryen's Asyncify, which is larger and slower, and saves and restores its own calls.

/** build.ts fills this in. A notebook carries only the program that runs everywhere. */
declare const HAS_BOTH_PROGRAMS: boolean;

export const canSwitchStacks = HAS_BOTH_PROGRAMS && typeof WebAssembly === "object" && "Suspending" in WebAssembly;

interface Exports {
  memory: WebAssembly.Memory;
  malloc(bytes: number): number;
  _emscripten_stack_restore(top: number): void;
  wg_run_fiber(fiber: number): void;
  asyncify_start_unwind(saved: number): void;
  asyncify_stop_unwind(): void;
  asyncify_start_rewind(saved: number): void;
  asyncify_stop_rewind(): void;
  asyncify_get_state(): number;
}

const stackBytes = 2 << 20;
/** Asyncify saves a fiber's calls below its stack. */
const savedBytes = canSwitchStacks ? 0 : 1 << 20;
const asyncify = { normal: 0, rewinding: 2 };

/** Resolves in a later task, which a timer would delay by milliseconds. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

export class Fibers {
  #wasm!: Exports;
  #awaited = Promise.resolve();
  /** Never freed: between two fibers, the stack pointer still lies in the last one's. */
  #spareStacks: number[] = [];
  /** Where Asyncify saves the running fiber's calls. */
  #saved = 0;
  #sleepers = new Map<() => void, number>();
  #onCrash: (cause: unknown) => void;

  constructor(onCrash: (cause: unknown) => void) {
    this.#onCrash = onCrash;
  }

  async instantiate(module: WebAssembly.Module, imports: WebAssembly.Imports): Promise<WebAssembly.Instance> {
    const wg_suspend = canSwitchStacks ? new WebAssembly.Suspending(() => this.#awaited) : () => this.#unwind();
    const instance = await WebAssembly.instantiate(module, { ...imports, env: { ...imports.env, wg_suspend } });
    this.#wasm = instance.exports as unknown as Exports;
    return instance;
  }

  start(fiber: number): void {
    this.#run(fiber).catch(this.#onCrash);
  }

  /** Names what the running fiber is about to wait for. The result is filled in before it goes on. */
  expect(promise: Promise<unknown>): { value?: unknown; error?: string } {
    const outcome: { value?: unknown; error?: string } = {};
    this.#awaited = Promise.resolve(promise).then(
      (value) => void (outcome.value = value),
      (cause: unknown) => void (outcome.error = cause instanceof Error ? cause.message : String(cause)),
    );
    return outcome;
  }

  nextTurn = nextTurn;

  /** Until that time has passed, or the condition at that address is notified. */
  sleep(condition: number, seconds: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.#sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, seconds * 1000);
      this.#sleepers.set(wake, condition);
    });
  }

  notify(condition: number): void {
    for (const [wake, awaited] of this.#sleepers) if (awaited === condition) wake();
  }

  async #run(fiber: number): Promise<void> {
    await nextTurn();
    const memory = this.#spareStacks.pop() ?? this.#wasm.malloc(savedBytes + stackBytes);
    if (memory === 0) throw new RangeError("There is no memory for more background work.");
    this.#wasm._emscripten_stack_restore((memory + savedBytes + stackBytes) & ~15);
    await (canSwitchStacks
      ? WebAssembly.promising(this.#wasm.wg_run_fiber)(fiber)
      : this.#runAsyncified(fiber, memory));
    this.#spareStacks.push(memory);
  }

  async #runAsyncified(fiber: number, saved: number): Promise<void> {
    new Uint32Array(this.#wasm.memory.buffer, saved, 2).set([saved + 8, saved + savedBytes]);
    for (;;) {
      this.#saved = saved;
      this.#wasm.wg_run_fiber(fiber);
      if (this.#wasm.asyncify_get_state() === asyncify.normal) return;
      this.#wasm.asyncify_stop_unwind();
      await this.#awaited;
      this.#wasm.asyncify_start_rewind(saved);
    }
  }

  #unwind(): void {
    if (this.#wasm.asyncify_get_state() === asyncify.rewinding) this.#wasm.asyncify_stop_rewind();
    else this.#wasm.asyncify_start_unwind(this.#saved);
  }
}
