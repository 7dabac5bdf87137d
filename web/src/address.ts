import type { Events } from "./events.ts";

/** The part of the address after #, which holds the scene. */
export class Address {
  constructor(events: Events) {
    addEventListener("hashchange", ({ newURL }) => events.add({ type: "link", link: new URL(newURL).hash.slice(1) }));
  }

  /** A site that was written to present a talk names it in its page. */
  get link(): string {
    return location.hash.slice(1) || (document.querySelector<HTMLMetaElement>("meta[name=start]")?.content ?? "");
  }

  /** With `isNewPlace`, Back returns to the link that was there. */
  show(link: string, isNewPlace: boolean): void {
    if (location.protocol === "about:") return; // In a notebook, the page has no address.
    // An embedded view leaves its page's history alone.
    if (isNewPlace && window === window.top) history.pushState(null, "", `#${link}`);
    else history.replaceState(null, "", `#${link}`);
  }

  openInNewTab(address: string): void {
    open(address, "_blank", "noopener");
  }
}
