// Runs in a notebook's page, after each output of python/warpglass/display.py, and brings its still picture to life.
//
// The browser build is large, so one output carries it for the others. They find it in the page, or in the browser's
// cache if that output has been cleared.

import type { Delivery } from "./frame.ts";
import type { Bytes } from "./site.ts";

/** The page's own, since each output has a copy of this script. By the build's version: its files, as JSON. */
const builds = ((window as { warpglassBuilds?: Map<string, string> }).warpglassBuilds ??= new Map<string, string>());
const arrival = "warpglass build";

const cacheName = "warpglass notebooks";
const cacheKey = (version: string): string => `https://warpglass.invalid/${version}`;

function decode(base64: string): Bytes {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

function announce(version: string, json: string): void {
  builds.set(version, json);
  dispatchEvent(new Event(arrival));
}

async function keep(version: string, json: string): Promise<void> {
  await caches.delete(cacheName);
  await (await caches.open(cacheName)).put(cacheKey(version), new Response(json));
}

async function recall(version: string): Promise<void> {
  const kept = await caches.match(cacheKey(version), { cacheName });
  if (kept) announce(version, await kept.text());
}

async function filesOf(version: string): Promise<Map<string, Bytes>> {
  if (!builds.has(version)) recall(version).catch(() => undefined); // A page without https has no cache.
  let json;
  while (!(json = builds.get(version))) {
    await new Promise((resolve) => addEventListener(arrival, resolve, { once: true }));
  }
  const files = Object.entries(JSON.parse(json) as Record<string, string>);
  return new Map(files.map(([name, base64]) => [name, decode(base64)]));
}

function whenSeen(element: Element): Promise<void> {
  return new Promise((resolve) => {
    new IntersectionObserver((entries, observer) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      resolve();
    }).observe(element);
  });
}

async function bringToLife(views: HTMLElement): Promise<void> {
  const part = (name: string): string => views.querySelector(`script.${name}`)?.textContent ?? "";
  const { version = "", show = "" } = views.dataset;
  if (part("build")) {
    announce(version, part("build"));
    keep(version, part("build")).catch(() => undefined);
  }
  await whenSeen(views);
  const delivery: Delivery = { files: await filesOf(version), capture: decode(part("capture")), show };

  const frame = document.createElement("iframe");
  frame.title = "Warpglass";
  frame.sandbox.add("allow-scripts", "allow-downloads");
  frame.allow = "clipboard-write; fullscreen";
  frame.style.cssText = "position: absolute; inset: 0; width: 100%; height: 100%; border: 0; opacity: 0";
  frame.srcdoc = new TextDecoder().decode(delivery.files.get("notebook/frame.html"));
  // A frame loads again when its cell is moved.
  frame.addEventListener("load", () => frame.contentWindow?.postMessage(delivery, "*"));
  addEventListener("message", ({ source }) => {
    if (source !== frame.contentWindow) return;
    frame.style.opacity = "1";
    views.dataset.state = "live";
  });
  views.append(frame);
}

for (const views of document.querySelectorAll<HTMLElement>(".warpglass-views:not([data-state])")) {
  views.dataset.state = "still";
  void bringToLife(views);
}
