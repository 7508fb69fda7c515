/** Every view lives in the address, so Back, reload and bookmarks work. */

import { type ComponentProps, type MouseEvent, useMemo, useSyncExternalStore } from "react";

export type Parameters = Record<string, string | number | null | undefined>;
type Entry = "push" | "replace";

const MOVED = "moved";

function subscribe(notify: () => void): () => void {
  addEventListener("popstate", notify);
  addEventListener(MOVED, notify);
  return () => {
    removeEventListener("popstate", notify);
    removeEventListener(MOVED, notify);
  };
}

export function useAddress(): URL {
  const href = useSyncExternalStore(subscribe, () => location.href);
  return useMemo(() => new URL(href), [href]);
}

/** One parameter of the address. Its reader is drawn again only when that one changes. */
export function useParameter(name: string): string | null {
  return useSyncExternalStore(subscribe, () => new URLSearchParams(location.search).get(name));
}

export function go(to: string, entry: Entry = "push"): void {
  if (to === location.pathname + location.search) return;
  history[entry === "push" ? "pushState" : "replaceState"](null, "", to);
  dispatchEvent(new Event(MOVED));
}

export function pathOf(...segments: string[]): string {
  return `/${segments.map(encodeURIComponent).join("/")}`;
}

/** An address with some parameters set, and those that are null or empty dropped. */
export function withParameters(address: string, changes: Parameters): string {
  const url = new URL(address, location.origin);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null || value === undefined || value === "") url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  return url.pathname + url.search;
}

export function setParameters(changes: Parameters, entry: Entry = "push"): void {
  go(withParameters(location.href, changes), entry);
}

type AnchorProps = Omit<ComponentProps<"a">, "href" | "onClick">;

export function Link({ to, ...rest }: AnchorProps & { to: string }) {
  const follow = (event: MouseEvent) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(to);
  };
  return <a href={to} onClick={follow} {...rest} />;
}

/** A link to this view with other parameters. */
export function Jump({ set, ...rest }: AnchorProps & { set: Parameters }) {
  return <Link to={withParameters(useAddress().href, set)} {...rest} />;
}
