// The page inside a notebook's output. It has no host, so notebook.ts hands it all its files, and a capture to show.

import { byId, showFailure } from "./cover.ts";
import { loadEngine } from "./engine.ts";
import { Page } from "./page.ts";
import { type Bytes, useFiles } from "./site.ts";

export interface Delivery {
  /** By their names in the browser build. Those that start with / are the app's data, by their paths. */
  files: Map<string, Bytes>;
  capture: Bytes;
  /** What to select, as in a lesson's link. */
  show: string;
}

const capturePath = "/tmp/notebook.wgc";

async function start({ files, capture, show }: Delivery): Promise<void> {
  byId("not-started").remove();
  useFiles(files);
  const page = new Page();
  page.capture = { path: capturePath, show };
  Object.assign(window, { warpglass: page });
  if (!page.display.context) return; // The still picture stays.

  const engine = await loadEngine(page, () => undefined);
  for (const [path, bytes] of [...files, [capturePath, capture] as const]) {
    if (!path.startsWith("/")) continue;
    engine.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    engine.FS.writeFile(path, bytes);
  }
  page.attach(engine.FS);
  engine.callMain();
  await page.firstPicture;
  parent.postMessage("drawn", "*");
}

addEventListener("message", ({ source, data }: MessageEvent<Delivery>) => {
  if (source === parent) start(data).catch(showFailure);
});
