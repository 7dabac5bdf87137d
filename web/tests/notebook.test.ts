// What the Python package gives a notebook to display.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { test } from "node:test";

import { plainHost, warpglass } from "./host.ts";
import { newVisitor, until } from "./visitor.ts";

const program = String.raw`
#include <stdio.h>
__global__ void overrun(int* a) { a[threadIdx.x] = 1; }
int main() {
  int* a;
  cudaMalloc(&a, 16);
  overrun<<<1, 8>>>(a);
  cudaDeviceSynchronize();
  printf("<img id=printed>\n");
}`;
const display = "import sys, warpglass; print(warpglass.run_program(sys.argv[1])._repr_mimebundle_()['text/html'])";
const output = execFileSync("python3", ["-c", display, program], {
  env: { ...process.env, PYTHONPATH: resolve(import.meta.dirname, "../../python"), WARPGLASS_PROGRAM: warpglass },
  encoding: "utf8",
  maxBuffer: 1e8,
});

test("a run's picture comes to life and asks no host, also where another output has the browser build", async (t) => {
  const light = output.replace(/<script type="text\/plain" class="build">[^<]*<\/script>/, "");
  assert.ok(light.length < output.length / 4);
  const host = await plainHost({
    "/notebook.html": `<meta charset="utf-8">${light}<p style="height: 2000px">${output}`,
  });
  const visitor = await newVisitor(t, { host });
  await visitor.page.goto(`${host.origin}/notebook.html`);
  await until("live views", () => visitor.page.$(".warpglass-views[data-state=live]"));
  assert.equal(visitor.page.frames().length, 2, "an output that is out of sight waits");

  visitor.frame = visitor.page.frames()[1];
  await visitor.rest();
  assert.match(await visitor.words(), /a\[4\]/);
  assert.deepEqual(await visitor.troubles(), []);
  assert.equal(await visitor.page.$("#printed"), null);
  assert.match(await visitor.page.evaluate(() => document.body.innerText), /<img id=printed>/);
  assert.ok(host.requests.every((request) => request.status === 404 || request.bytes > 1e6));
  await visitor.look("notebook");
});
