/** A control names its key in `aria-keyshortcuts`, and pressing that key works it. */

const SWITCHED_OFF = "shortcuts-off";
const TYPED_INTO =
  "textarea, select, input:not([type=checkbox], [type=radio], [type=file], [type=range])";

export function shortcutsAreOn(): boolean {
  return localStorage.getItem(SWITCHED_OFF) === null;
}

export function switchShortcuts(on: boolean): void {
  if (on) localStorage.removeItem(SWITCHED_OFF);
  else localStorage.setItem(SWITCHED_OFF, "1");
}

export function controlsWithShortcuts(within: ParentNode): HTMLElement[] {
  return [...within.querySelectorAll<HTMLElement>("[aria-keyshortcuts]")];
}

export function listenForShortcuts(): void {
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.isComposing || !shortcutsAreOn()) return;
    if (target instanceof HTMLElement) {
      if (key === "Escape" && target.matches(TYPED_INTO)) target.blur();
      if (target.matches(key.startsWith("Arrow") ? `${TYPED_INTO}, input` : TYPED_INTO)) return;
    }
    const control = controlsWithShortcuts(document.querySelector("dialog:modal") ?? document).find(
      (each) => each.getAttribute("aria-keyshortcuts")?.toLowerCase() === key.toLowerCase(),
    );
    if (!control) return;
    event.preventDefault();
    if (control.matches(TYPED_INTO)) control.focus();
    else control.click();
  });
}

const GLYPHS: Partial<Record<string, string>> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  Escape: "Esc",
};

export function glyphOf(shortcut: string): string {
  return GLYPHS[shortcut] ?? shortcut;
}
