/** What decides how much of a graph is drawn, and which kinds of entity. */

import { useEffect, useState } from "react";
import { counted } from "../format";
import { setParameters } from "../address";
import { type Graph, lookOf, TYPES } from "./knowledge";

const FEWEST = 5;
const STEPS = 100;
/** The address follows a slider that has rested this long. Browsers limit how often it may change. */
const REST_MS = 60;

/** The colours' legend, in which each type can be switched off. */
export function Legend({ graph, hide }: { graph: Graph; hide: string }) {
  const hidden = hide.split(",").filter(Boolean);
  const present = new Set([...graph.entities.map(({ type }) => type), ...hidden]);
  const toggle = (type: string) => {
    const next = hidden.includes(type) ? hidden.filter((each) => each !== type) : [...hidden, type];
    setParameters({ hide: next.join() });
  };
  return (
    <div className="chips legend" role="group" aria-label="Types of entity">
      {[...new Set([...TYPES.keys(), ...[...present].sort()])]
        .filter((type) => present.has(type))
        .map((type) => (
          <button
            key={type}
            type="button"
            className="chip"
            aria-pressed={!hidden.includes(type)}
            onClick={() => toggle(type)}
          >
            <span className="dot" data-hue={lookOf(type)[0]} />
            {lookOf(type)[1]}
          </button>
        ))}
    </div>
  );
}

/** Each step multiplies the number of entities, as a graph may have ten or ten thousand. */
export function Slider({ value, total }: { value: number; total: number }) {
  const [held, setHeld] = useState<number>();
  const span = Math.log(Math.max(total, FEWEST + 1) / FEWEST);
  const countAt = (step: number) => Math.round(FEWEST * Math.exp((span * step) / STEPS));
  const show = held === undefined ? undefined : countAt(held);
  useEffect(() => {
    if (show === undefined) return;
    const timer = setTimeout(() => setParameters({ show }, "replace"), REST_MS);
    return () => clearTimeout(timer);
  }, [show]);
  return (
    <label className="amount label">
      <span>Most important</span>
      <input
        type="range"
        aria-label="From the most important entities to all"
        aria-valuetext={counted(Math.min(value, total), "entity", "entities")}
        max={STEPS}
        disabled={total <= FEWEST}
        value={held ?? Math.round((STEPS * Math.log(Math.max(value, FEWEST) / FEWEST)) / span)}
        onChange={(event) => setHeld(event.target.valueAsNumber)}
        onBlur={() => setTimeout(setHeld, 2 * REST_MS)}
      />
      <span>All</span>
    </label>
  );
}
