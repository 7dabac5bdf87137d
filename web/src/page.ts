import { Address } from "./address.ts";
import type { Animation } from "./animation.ts";
import { Camera } from "./camera.ts";
import { byId, hideCover, showCover, showFailure } from "./cover.ts";
import { Display } from "./display.ts";
import type { FileSystem } from "./engine.ts";
import { Events, type Widgets } from "./events.ts";
import { Fibers } from "./fibers.ts";
import { Files } from "./files.ts";
import { dataUrl, decode, drawCharacter, encode } from "./images.ts";
import { isApple, Keyboard } from "./keyboard.ts";
import { listenToPointer } from "./pointer.ts";
import { showWords } from "./reader.ts";
import { type Bytes, fetchFile, post } from "./site.ts";
import { Storage } from "./storage.ts";

/** All that the C++ code can reach, as `page()`. What it calls must not throw, unless it is `async`. */
export class Page {
  readonly events = new Events();
  readonly fibers = new Fibers((cause) => this.fail(cause));
  readonly display = new Display(byId("canvas"), this.events, (lost) => this.#showLostContext(lost));
  readonly keyboard = new Keyboard(byId("keys"), this.display, this.events);
  readonly camera = new Camera(this.events);
  readonly address = new Address(this.events);
  storage!: Storage;
  files!: Files;
  /** What a notebook's output shows, in place of the course. */
  capture?: { path: string; show: string };

  readonly isApple = isApple;
  readonly post = post;
  readonly showWords = showWords;
  readonly decodeImage = decode;
  readonly encodeImage = encode;
  readonly dataUrl = dataUrl;
  readonly drawCharacter = drawCharacter;

  #onRest?: () => void;
  /** Resolves when the first launch has been drawn. */
  readonly firstPicture = new Promise<void>((resolve) => (this.#onRest = resolve));
  #drawn = false;
  #fetchedEarly = new Map<string, Promise<Bytes | null>>();

  constructor() {
    listenToPointer(this.display, this.events);
    document.addEventListener("visibilitychange", () =>
      this.events.add({ type: document.hidden ? "hidden" : "redraw" }),
    );
    addEventListener("pagehide", () => this.events.add({ type: "hidden" }));
  }

  attach(fs: FileSystem): void {
    this.storage = new Storage(fs, this.events);
    this.files = new Files(fs, this.events);
  }

  /** So that it comes beside the program, not after it. */
  fetchEarly(name: string): void {
    const bytes = this.fetchData(name);
    bytes.catch(() => undefined); // Whoever asks for it gets the failure.
    this.#fetchedEarly.set(name, bytes);
  }

  fetchData(name: string): Promise<Bytes | null> {
    const early = this.#fetchedEarly.get(name);
    this.#fetchedEarly.delete(name);
    return early ?? fetchFile(`data/${name}`);
  }

  async startAnimation(gif: boolean, width: number, height: number, frameSeconds: number): Promise<Animation> {
    const { startGif, startMp4 } = await import("./animation.ts");
    return (gif ? startGif : startMp4)(width, height, frameSeconds);
  }

  endTurn(busy: boolean): void {
    if (!this.#drawn) hideCover();
    this.#drawn = true;
    if (this.display.canvas.ariaBusy !== String(busy)) this.display.canvas.ariaBusy = String(busy);
    if (!busy) this.#onRest?.();
    this.files.deliver().catch((cause: Error) => this.events.add({ type: "problem", text: cause.message }));
  }

  fail(cause: unknown): void {
    this.#drawn = true;
    this.storage?.save();
    showFailure(cause);
  }

  // These two are for tests, and for scripts that drive the page.

  /** Whether all that has happened so far has had its effect. */
  async isAtRest(): Promise<boolean> {
    await this.findWidgets();
    return this.display.canvas.ariaBusy === "false" && !this.files.reading;
  }

  findWidgets(): Promise<Widgets> {
    return new Promise((answer) => this.events.add({ type: "find widgets", answer }));
  }

  #showLostContext(lost: boolean): void {
    if (!lost) return hideCover();
    this.events.add({ type: "hidden" });
    showCover(
      "The picture is lost",
      "The browser has taken its graphics back. Your work is kept.\nThe picture should return in a moment. If it does not, reload.",
    );
  }
}
