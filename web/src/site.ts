// The web host. Every address is relative, so the site works from any folder.

export type Bytes = Uint8Array<ArrayBuffer>;

export const siteFolder = location.pathname.slice(0, location.pathname.lastIndexOf("/") + 1);

let ownFiles: Map<string, Bytes> | undefined;

/** For a page that has no host. */
export function useFiles(files: Map<string, Bytes>): void {
  ownFiles = files;
}

async function request(address: string, options: RequestInit): Promise<Response> {
  try {
    return await fetch(address, options);
  } catch {
    throw new Error(`${location.host} does not answer. Check your connection.`);
  }
}

/** Null if the site has no such file. */
export async function fetchFile(name: string, onProgress?: (bytes: number) => void): Promise<Bytes | null> {
  if (ownFiles) return ownFiles.get(name) ?? null;
  const response = await request(name.split("/").map(encodeURIComponent).join("/"), { cache: "no-cache" });
  if (response.status === 404) return null;
  if (!response.ok || !response.body) throw new Error(`${location.host} answered ${response.status} for ${name}.`);
  const counter = new TransformStream<Bytes, Bytes>({
    transform(chunk, output) {
      onProgress?.(chunk.length);
      output.enqueue(chunk);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counter)).arrayBuffer());
}

export async function post(address: string, json: Uint8Array): Promise<{ status: number; body: Bytes }> {
  if (ownFiles) throw new Error("Code cannot be compiled here. Change it in its cell, and run that again.");
  const headers = { "Content-Type": "application/json" };
  const response = await request(address, { method: "POST", headers, body: json.slice() });
  return { status: response.status, body: new Uint8Array(await response.arrayBuffer()) };
}
