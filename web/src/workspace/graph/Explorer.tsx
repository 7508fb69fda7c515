import { type ReactNode, useDeferredValue, useMemo, useState } from "react";
import type { Entity, Theme } from "../../report/knowledge";
import { type Route, type Subject, toHash } from "../../report/route";
import { SearchIndex } from "../../report/search";
import { setParameters, useParameter } from "../address";
import type { Api } from "../api/client";
import { Key } from "../parts/Key";
import { Canvas } from "./Canvas";
import { type Keyed, keyed } from "./knowledge";
import { EntityList, EntityPanel, type FactSource, LinkPanel, ThemeList } from "./panels";

export const NO_GRAPH_CHOICE = { theme: null, centre: null, entity: null, other: null };

interface Props {
  graph: Api<"GraphOverview">;
  facts: FactSource;
  tools?: ReactNode;
}

export function Explorer({ graph, facts, tools }: Props) {
  const knowledge = useMemo(() => keyed(graph), [graph]);
  const index = useMemo(() => new SearchIndex(knowledge), [knowledge]);
  const route = useRoute(knowledge);
  const [typed, setTyped] = useState("");
  const wanted = useDeferredValue(typed.trim());
  const { keyOf } = knowledge;
  const { scope, subject } = route;

  const open = (item: Entity | Theme) => {
    const key = keyOf(item);
    setTyped("");
    const choice = "members" in item ? { theme: key } : { centre: key, entity: key };
    setParameters({ ...NO_GRAPH_CHOICE, ...choice });
  };
  const select = (chosen: Subject) => {
    setTyped("");
    if (chosen?.kind === "theme") open(chosen.theme);
    else if (chosen?.kind === "entity")
      setParameters({ entity: keyOf(chosen.entity), other: null });
    else if (chosen?.kind === "link") {
      setParameters({ entity: keyOf(chosen.link.source), other: keyOf(chosen.link.target) });
    } else setParameters({ entity: null, other: null });
  };
  const connect = (entity: Entity, other: Entity) =>
    setParameters({
      theme: null,
      centre: keyOf(entity),
      entity: keyOf(entity),
      other: keyOf(other),
    });

  const panel = () => {
    const shared = { knowledge, facts, open };
    if (wanted) {
      return <EntityList title="Found" entities={index.find(wanted).entities} open={open} />;
    }
    if (subject?.kind === "link") return <LinkPanel {...shared} link={subject.link} />;
    const about = subject ?? scope;
    if (about?.kind === "entity") {
      return <EntityPanel {...shared} entity={about.entity} connect={connect} />;
    }
    if (about?.kind === "theme") {
      return <EntityList title={about.theme.name} entities={about.theme.members} open={open} />;
    }
    return (
      <>
        <ThemeList themes={knowledge.themes} open={open} />
        <EntityList title="Entities" entities={knowledge.entities} open={open} />
      </>
    );
  };

  return (
    <div className="explorer">
      <div className="drawing">
        <div className="strip top">
          {tools}
          <Key disabled={!scope && !subject} onClick={() => setParameters(NO_GRAPH_CHOICE)}>
            Overview
          </Key>
          <span className="label clipped">
            {scope && (scope.kind === "theme" ? scope.theme.name : `Around ${scope.entity.name}`)}
          </span>
        </div>
        <Canvas
          knowledge={knowledge}
          route={route}
          onSelect={select}
          onExpand={(chosen) => chosen?.kind === "entity" && open(chosen.entity)}
        />
      </div>
      <div className="pane">
        <form
          className="strip top"
          onSubmit={(event) => {
            event.preventDefault();
            const [best] = index.find(typed).entities;
            if (best) open(best);
          }}
        >
          <input
            type="search"
            aria-label="Find an entity"
            placeholder="Find an entity"
            aria-keyshortcuts="/"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        </form>
        <div className="body" key={toHash(route)} tabIndex={0}>
          {panel()}
        </div>
      </div>
    </div>
  );
}

/** Parameters that name nothing in this graph are left out. */
function useRoute(knowledge: Keyed): Route {
  const theme = knowledge.theme(useParameter("theme"));
  const centre = knowledge.entity(useParameter("centre"));
  const entity = knowledge.entity(useParameter("entity"));
  const other = knowledge.entity(useParameter("other"));
  return useMemo(() => {
    const link = other && entity?.links.get(other);
    const route: Route = { scope: null, subject: null };
    if (theme) route.scope = { kind: "theme", theme };
    if (centre) route.scope = { kind: "entity", entity: centre };
    if (entity) route.subject = link ? { kind: "link", link } : { kind: "entity", entity };
    return route;
  }, [theme, centre, entity, other]);
}
