/** What stands beside the graph: its themes, its entities, and the facts of what is chosen. */

import { useInfiniteQuery } from "@tanstack/react-query";
import type { Entity, Link, Theme } from "../../report/knowledge";
import { badgeOf, hueOf } from "../../report/wording";
import type { Api } from "../api/client";
import { figure } from "../format";
import { Key } from "../parts/Key";
import { Group, More, Some } from "../parts/layout";
import { Empty, Loaded } from "../parts/Notice";
import { FactCard } from "../parts/quotes";
import type { Keyed } from "./knowledge";

export interface FactSource {
  key: readonly unknown[];
  fetch: (entity: string[], offset: number) => Promise<Api<"FactPage">>;
}

interface Shared {
  knowledge: Keyed;
  facts: FactSource;
  open: (item: Entity | Theme) => void;
}

export function ThemeList({ themes, open }: { themes: Theme[]; open: Shared["open"] }) {
  const peopled = themes.filter(({ members }) => members.length > 0);
  return (
    <Group title="Themes" count={peopled.length}>
      <Some of={peopled} first={8}>
        {(shown) =>
          shown.map((theme) => (
            <button key={theme.id} type="button" className="entry" onClick={() => open(theme)}>
              <span className="badge" data-hue={hueOf(theme)}>
                {badgeOf(theme)}
              </span>
              <span className="clipped">{theme.name}</span>
              <span className="label">{figure(theme.members.length)}</span>
            </button>
          ))
        }
      </Some>
    </Group>
  );
}

export function EntityList(props: { title: string; entities: Entity[]; open: Shared["open"] }) {
  const { title, entities, open } = props;
  if (entities.length === 0) return <Empty title="No entity has that name" />;
  return (
    <Group title={title} count={entities.length}>
      <Some of={entities} first={30}>
        {(shown) =>
          shown.map((entity) => (
            <button key={entity.id} type="button" className="entry" onClick={() => open(entity)}>
              <span className="dot" data-hue={hueOf(entity.theme)} />
              <span className="clipped">{entity.name}</span>
              <span className="label">{figure(entity.claimCount)}</span>
            </button>
          ))
        }
      </Some>
    </Group>
  );
}

interface EntityProps extends Shared {
  entity: Entity;
  connect: (entity: Entity, other: Entity) => void;
}

export function EntityPanel({ entity, knowledge, facts, open, connect }: EntityProps) {
  return (
    <>
      <div className="heading">
        <div>
          <p className="label">{entity.type}</p>
          <h2 dir="auto">{entity.name}</h2>
          <p className="muted">{entity.aliases.slice(0, 8).join(" · ")}</p>
        </div>
        {entity.links.size > 0 && <Key onClick={() => open(entity)}>Expand</Key>}
      </div>
      <Group title="Connections" count={entity.links.size}>
        <Some of={[...entity.links]} first={10}>
          {(shown) => (
            <div className="chips">
              {shown.map(([other, link]) => (
                <button
                  key={other.id}
                  type="button"
                  className="chip"
                  onClick={() => connect(entity, other)}
                >
                  <span className="dot" data-hue={hueOf(other.theme)} />
                  {other.name} <span className="label">{link.claimCount}</span>
                </button>
              ))}
            </div>
          )}
        </Some>
      </Group>
      <Facts source={facts} of={[knowledge.keyOf(entity)]} />
    </>
  );
}

export function LinkPanel({ link, knowledge, facts, open }: Shared & { link: Link }) {
  const ends = [link.source, link.target];
  return (
    <>
      <div className="heading">
        <div>
          <p className="label">
            {[...new Set(link.relations.map(({ label }) => label))].join(" · ")}
          </p>
          {ends.map((end) => (
            <h2 key={end.id} dir="auto">
              <button type="button" onClick={() => open(end)}>
                {end.name}
              </button>
            </h2>
          ))}
        </div>
      </div>
      <Facts source={facts} of={ends.map(knowledge.keyOf)} />
    </>
  );
}

function Facts({ source, of }: { source: FactSource; of: string[] }) {
  const query = useInfiniteQuery({
    queryKey: [...source.key, "facts", of],
    queryFn: ({ pageParam }) => source.fetch(of, pageParam),
    initialPageParam: 0,
    getNextPageParam: (last, _, offset) => offset + last.facts.length,
  });
  return (
    <Loaded query={query}>
      {({ pages }) => {
        const [facts, total] = [pages.flatMap((page) => page.facts), pages[0]?.total ?? 0];
        return (
          <Group title="Facts" count={total}>
            {facts.map((fact, position) => (
              <FactCard key={position} fact={fact} />
            ))}
            {facts.length < total && (
              <More left={total - facts.length} onClick={() => void query.fetchNextPage()} />
            )}
          </Group>
        );
      }}
    </Loaded>
  );
}
