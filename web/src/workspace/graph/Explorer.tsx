import { type ReactNode, useDeferredValue, useMemo, useState } from "react";
import { type Entity, pathBetween } from "../../graph/knowledge";
import { type Emphasis, roomIn, sceneOf, type Target } from "../../graph/scene";
import { findEntities } from "../../graph/search";
import { share } from "../../report/wording";
import { setParameters } from "../address";
import { Key } from "../parts/Key";
import { Empty, Waiting } from "../parts/Notice";
import { Canvas } from "./Canvas";
import {
  expand,
  hiddenAround,
  NO_GRAPH_CHOICE,
  scopeOf,
  select,
  shownOf,
  useChoice,
} from "./choice";
import { Legend, Slider } from "./controls";
import { Merge } from "./corrections";
import { type Graph, type GraphSource, type Part, type Theme, useKnowledge } from "./knowledge";
import { EntityList, EntityPanel, LinkPanel, PathPanel, type Purpose, ThemeList } from "./panels";
import "./graph.css";

interface Props {
  graph: Graph;
  themes?: Theme[];
  /** What stands for the themes while they are not known. */
  findThemes?: ReactNode;
  source: GraphSource;
  /** What stands above the drawing, and over it if it is empty. */
  tools?: ReactNode;
  notice?: ReactNode;
}

const PROMPTS = { path: "Find the path to…", merge: "Merge with…" };

export function Explorer({ graph, themes = [], findThemes, source, tools, notice }: Props) {
  const choice = useChoice();
  const { centre, open, hide } = choice;
  const theme = themes.find(({ id }) => id === choice.theme);
  const [room, setRoom] = useState(0);
  const [typed, setTyped] = useState("");
  const wanted = useDeferredValue(typed.trim());
  /** What the search box is choosing a second entity for. */
  const [picking, setPicking] = useState<{ purpose: Purpose; of: string; with?: Entity }>();

  const around = new Set([centre, choice.entity, ...open.split(",")]);
  const parts: Part[] = [...around].flatMap((key) => (key ? [{ around: key }] : []));
  if (choice.entity && choice.to) parts.push({ path: [choice.entity, choice.to] });
  if (wanted) parts.push({ find: wanted });
  const { knowledge, isPending } = useKnowledge(graph, source, parts, hide);
  const { byKey } = knowledge;
  const [entity, other, to] = [choice.entity, choice.other, choice.to].map((key) => byKey.get(key));
  const link = other && entity?.links.get(other);
  const path = useMemo(() => entity && to && pathBetween(entity, to), [entity, to]);
  const purpose = picking?.of === entity?.key ? picking?.purpose : undefined;

  const scope = useMemo(() => scopeOf(knowledge, theme, centre), [knowledge, theme, centre]);
  const isWhole = scope === knowledge.order;
  const total = isWhole && !graph.complete && !hide ? graph.entity_count : scope.length;
  const count = useDeferredValue(room && (choice.show ?? room));
  const shown = useMemo(
    () => shownOf(knowledge, scope.slice(0, count), open),
    [knowledge, scope, count, open],
  );
  const extras = [entity, other, to, ...(path ?? [])].filter((each) => each && !shown.has(each));
  const extraKeys = extras.map((each) => each?.key).join();
  const scene = useMemo(() => {
    const all = [...shown, ...extraKeys.split(",").flatMap((key) => byKey.get(key) ?? [])];
    return sceneOf(count ? all.sort((a, b) => a.rank - b.rank) : [], byKey.get(centre));
  }, [shown, extraKeys, byKey, centre, count]);
  const emphasis = useMemo((): Emphasis => {
    if (entity && to)
      return { kind: "nodes", ids: new Set((path ?? [entity, to]).map(({ key }) => key)) };
    if (link) return { kind: "link", id: link.key };
    return entity ? { kind: "node", id: entity.key } : null;
  }, [entity, link, to, path]);

  const choose = (chosen: Entity) => {
    setTyped("");
    if (purpose === "merge" && picking) setPicking({ ...picking, with: chosen });
    else if (purpose) {
      setPicking(undefined);
      setParameters({ to: chosen.key, other: null });
    } else if (shown.has(chosen)) select(chosen);
    else expand(chosen);
  };
  const onSelect = (target: Target | null) => {
    const [first, second] = (target?.id.split("~") ?? []).map((key) => byKey.get(key));
    if (purpose && first && !second && first !== entity) choose(first);
    else {
      setTyped("");
      setPicking(undefined);
      select(first ?? null, second);
    }
  };
  const found = (wanted ? findEntities(knowledge.entities, wanted) : knowledge.entities).filter(
    (each) => !purpose || each !== entity,
  );

  const panel = () => {
    if (wanted && found.length === 0) {
      return isPending ? <Waiting>Searching</Waiting> : <Empty title="No entity has that name" />;
    }
    if (wanted || purpose) {
      return (
        <EntityList
          title={wanted ? "Found" : "Type a name, or click a node"}
          entities={found}
          onChoose={choose}
        />
      );
    }
    if (entity && to)
      return <PathPanel {...{ source, isPending }} from={entity} to={to} path={path ?? null} />;
    if (link) return <LinkPanel source={source} link={link} />;
    if (entity) {
      const pick = (next: Purpose) => setPicking({ purpose: next, of: entity.key });
      return (
        <EntityPanel {...{ entity, source, pick }} hidden={hiddenAround(entity, shown).length} />
      );
    }
    const listed = isWhole ? knowledge.entities : scope.flatMap((key) => byKey.get(key) ?? []);
    return (
      <>
        {listed.length > 0 && (
          <p className="hint muted">
            Click a name or a line to read its words. Double-click a name to add its neighbours.
          </p>
        )}
        <EntityList
          title={isWhole && !graph.complete ? "Leading entities" : "Entities"}
          entities={listed}
          first={12}
          onChoose={choose}
        />
        <ThemeList themes={themes} chosen={choice.theme} />
        {findThemes}
      </>
    );
  };
  const middle = byKey.get(centre);
  const place = middle ? `Around ${middle.name}` : theme?.name;

  return (
    <div className="explorer">
      <div className="drawing">
        {tools && <div className="graph-tools">{tools}</div>}
        <div className="graph-tools">
          <Legend graph={graph} hide={hide} />
          {place && <span className="label clipped">{place}</span>}
          <Key
            disabled={!(entity ?? place ?? choice.show ?? open)}
            onClick={() => setParameters(NO_GRAPH_CHOICE)}
          >
            Overview
          </Key>
        </div>
        <Canvas
          {...{ scene, emphasis }}
          select={onSelect}
          expand={(key) => [byKey.get(key)].forEach((each) => each && expand(each))}
          onReady={(size) => setRoom(roomIn(size))}
        >
          <Slider value={choice.show ?? room} total={total} />
          <span className="label clipped" role="status">
            {share(scene.nodes.length, Math.max(total, scene.nodes.length), "entity")}
          </span>
        </Canvas>
        {knowledge.entities.length === 0 && (
          <div className="graph-notice">
            {graph.entities.length > 0 ? <Empty title="Every type is switched off" /> : notice}
          </div>
        )}
      </div>
      <section className="pane" aria-label="Beside the graph">
        <form
          className="strip top"
          onSubmit={(event) => {
            event.preventDefault();
            const [best] = findEntities(found, typed);
            if (best) choose(best);
          }}
        >
          <input
            key={purpose}
            type="search"
            aria-label={purpose ? PROMPTS[purpose] : "Find an entity"}
            placeholder={purpose ? PROMPTS[purpose] : "Find an entity"}
            aria-keyshortcuts="/"
            autoFocus={purpose !== undefined}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          {purpose && <Key onClick={() => setPicking(undefined)}>Cancel</Key>}
        </form>
        <div className="body" key={[choice.entity, choice.other, choice.to].join()} tabIndex={0}>
          {panel()}
        </div>
      </section>
      {entity && picking?.with && (
        <Merge one={entity} other={picking.with} onClose={() => setPicking(undefined)} />
      )}
    </div>
  );
}
