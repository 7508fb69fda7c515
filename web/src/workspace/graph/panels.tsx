/** What stands beside the graph: its entities and themes, and the facts of what is chosen. */

import { useState } from "react";
import type { Entity, Link } from "../../graph/knowledge";
import { setParameters } from "../address";
import { useLabels } from "../api/library";
import { counted, figure } from "../format";
import { Key } from "../parts/Key";
import { Group, Some } from "../parts/layout";
import { Empty, Waiting } from "../parts/Notice";
import { expand, EXPANSION, focusOn, NO_GRAPH_CHOICE, select } from "./choice";
import { Split } from "./corrections";
import { Facts, Timeline } from "./facts";
import type { GraphSource, Theme } from "./knowledge";

export type Purpose = "path" | "merge";

export function ThemeList({ themes, chosen }: { themes: Theme[]; chosen: string | null }) {
  const peopled = themes.filter(({ members }) => members.length > 0);
  return (
    <Group title="Themes" count={peopled.length}>
      <Some of={peopled} first={8}>
        {(shown) =>
          shown.map(({ id, name, members }) => (
            <button
              key={id}
              type="button"
              className="entry"
              aria-current={id === chosen}
              onClick={() => setParameters({ ...NO_GRAPH_CHOICE, theme: id })}
            >
              <span className="clipped">{name}</span>
              <span className="label">{figure(members.length)}</span>
            </button>
          ))
        }
      </Some>
    </Group>
  );
}

interface ListProps {
  title: string;
  entities: Entity[];
  first?: number;
  onChoose: (entity: Entity) => void;
}

export function EntityList({ title, entities, first = 30, onChoose }: ListProps) {
  const labelOf = useLabels();
  return (
    <Group title={title} count={entities.length}>
      <Some of={entities} first={first}>
        {(shown) =>
          shown.map((entity) => (
            <button
              key={entity.key}
              type="button"
              className="entry"
              onClick={() => onChoose(entity)}
            >
              <span className="dot" data-hue={entity.hue} />
              <span className="clipped">
                {entity.name}{" "}
                {entity.onlyIn &&
                  shown.some((other) => other !== entity && other.name === entity.name) && (
                    <span className="muted">{labelOf(entity.onlyIn, "")}</span>
                  )}
              </span>
              <span className="label">{counted(entity.claimCount, "fact")}</span>
            </button>
          ))
        }
      </Some>
    </Group>
  );
}

interface EntityProps {
  entity: Entity;
  source: GraphSource;
  /** How many of its neighbours are not in the scene. */
  hidden: number;
  pick: (purpose: Purpose) => void;
}

export function EntityPanel({ entity, source, hidden, pick }: EntityProps) {
  const labelOf = useLabels();
  const home = labelOf(entity.onlyIn ?? "", "");
  const [isSplitting, setSplitting] = useState(false);
  const [alongTime, setAlongTime] = useState(false);
  return (
    <>
      <div className="heading">
        <div>
          <p className="label">
            {entity.type}
            {home && ` in ${home}`}
          </p>
          <h2 dir="auto">{entity.name}</h2>
          <p className="muted">{entity.aliases.slice(0, 8).join(" · ")}</p>
        </div>
      </div>
      <div className="keys">
        <Key
          primary
          disabled={hidden === 0}
          title="Add its neighbours to the scene"
          onClick={() => expand(entity)}
        >
          Expand{hidden > 0 && ` +${Math.min(hidden, EXPANSION)}`}
        </Key>
        <Key title="Draw only it and its neighbours" onClick={() => focusOn(entity)}>
          Focus
        </Key>
        <Key onClick={() => pick("path")}>Path to…</Key>
        {source.library && (
          <>
            <Key onClick={() => pick("merge")}>Merge…</Key>
            <Key onClick={() => setSplitting(true)}>Split…</Key>
          </>
        )}
      </div>
      <Group title="Connections" count={entity.links.size}>
        <Some of={[...entity.links]} first={5}>
          {(shown) =>
            shown.map(([other, link]) => (
              <button
                key={other.key}
                type="button"
                className="entry"
                onClick={() => select(entity, other)}
              >
                <span className="dot" data-hue={other.hue} />
                <span className="clipped">
                  <Words link={link} from={entity} />
                </span>
                <span className="label">{figure(link.claimCount)}</span>
              </button>
            ))
          }
        </Some>
      </Group>
      <div className="part">
        <div className="graph-tabs" role="group" aria-label="Its facts">
          <button type="button" aria-pressed={!alongTime} onClick={() => setAlongTime(false)}>
            Facts
          </button>
          {source.library && (
            <button type="button" aria-pressed={alongTime} onClick={() => setAlongTime(true)}>
              Timeline
            </button>
          )}
        </div>
        {alongTime ? (
          <Timeline source={source} of={entity.key} />
        ) : (
          <Facts source={source} of={[entity.key]} />
        )}
      </div>
      {isSplitting && <Split entity={entity} onClose={() => setSplitting(false)} />}
    </>
  );
}

/** A link as it reads from one end: "built Kittiwake", or "Norvane Marine built". */
function Words({ link: { source, target, relations }, from }: { link: Link; from: Entity }) {
  const label = <span className="muted">{relations[0].label}</span>;
  return source === from ? (
    <>
      {label} {target.name}
    </>
  ) : (
    <>
      {source.name} {label}
    </>
  );
}

function Name({ of }: { of: Entity }) {
  return (
    <button type="button" className="entity-name" dir="auto" onClick={() => select(of)}>
      <span className="dot" data-hue={of.hue} /> {of.name}
    </button>
  );
}

export function LinkPanel({ link, source }: { link: Link; source: GraphSource }) {
  const labels = [...new Set(link.relations.map(({ label }) => label))];
  return (
    <>
      <div className="heading">
        <h2>
          <Name of={link.source} />
          <span className="label relations">{labels.slice(0, 6).join(" · ")}</span>
          <Name of={link.target} />
        </h2>
      </div>
      <Group title="The words that state it">
        <Facts source={source} of={[link.source.key, link.target.key]} />
      </Group>
    </>
  );
}

interface PathProps {
  from: Entity;
  to: Entity;
  path: Entity[] | null;
  isPending: boolean;
  source: GraphSource;
}

export function PathPanel({ from, to, path, isPending, source }: PathProps) {
  if (isPending) return <Waiting>Looking for a path</Waiting>;
  if (!path) {
    return (
      <Empty title="No path was found">
        <p>
          No chain of stated relations joins {from.name} and {to.name}, within the filters.
        </p>
        <Key onClick={() => select(from)}>Back</Key>
      </Empty>
    );
  }
  return (
    <Group title={`The shortest path, in ${counted(path.length - 1, "step")}`}>
      <ol className="timeline path">
        {path.map((entity, position) => {
          const next = path[position + 1];
          return (
            <li key={entity.key} data-hue={entity.hue}>
              <h4>
                <Name of={entity} />
              </h4>
              {next && <Facts source={source} of={[entity.key, next.key]} first={1} />}
            </li>
          );
        })}
      </ol>
    </Group>
  );
}
