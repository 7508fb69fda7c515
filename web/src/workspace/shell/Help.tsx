import { useState } from "react";
import { Dialog } from "../parts/Dialog";
import { controlsWithShortcuts, glyphOf, shortcutsAreOn, switchShortcuts } from "./shortcuts";

/** The keys of the view that is open, read from its controls. */
export function Help({ onClose }: { onClose: () => void }) {
  const [keys] = useState(() =>
    controlsWithShortcuts(document).map((control) => ({
      key: control.getAttribute("aria-keyshortcuts") ?? "",
      does:
        control.title ||
        control.ariaLabel ||
        control.querySelector("kbd")?.previousSibling?.textContent ||
        control.textContent,
    })),
  );
  return (
    <Dialog title="Keys in this view" onClose={onClose} className="wide">
      <dl className="shortcuts">
        {keys.map(({ key, does }, position) => (
          <div key={position}>
            <dt>
              <kbd>{glyphOf(key)}</kbd>
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
      <footer>
        <label className="choice">
          <input
            type="checkbox"
            defaultChecked={shortcutsAreOn()}
            onChange={(event) => switchShortcuts(event.target.checked)}
          />
          Single keys work the controls
        </label>
      </footer>
    </Dialog>
  );
}
