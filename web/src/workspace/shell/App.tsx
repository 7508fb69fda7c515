import { type ReactNode, useState } from "react";
import { Link, useAddress } from "../address";
import { useAbout } from "../api/library";
import { GraphPage } from "../graph/GraphPage";
import { Conversation } from "../home/Conversation";
import { Home } from "../home/Home";
import { Contradictions } from "../library/Contradictions";
import { DropZone } from "../library/DropZone";
import { Library } from "../library/Library";
import { Search } from "../library/Search";
import { Key } from "../parts/Key";
import { Empty, Failure } from "../parts/Notice";
import { ReviewTable } from "../review/ReviewTable";
import { Tables } from "../review/Tables";
import { Ask } from "../run/Ask";
import { Compare } from "../run/Compare";
import { Run } from "../run/Run";
import { Runs } from "../run/Runs";
import { Source } from "../source/Source";
import { Boundary } from "./Boundary";
import { Downloads } from "./Downloads";
import { Help } from "./Help";
import { switchTheme } from "./theme";

const VIEWS = [
  ["", "Home"],
  ["tables", "Tables"],
  ["library", "Library"],
  ["search", "Search"],
  ["graph", "Graph"],
  ["contradictions", "Contradictions"],
  ["runs", "Runs"],
] as const;
/** The views that have no room for a source beside them. */
const CROWDED = ["runs", "graph", "library"];

function viewAt([view, first, second]: string[]): ReactNode {
  if (!view) return <Home />;
  if (view === "conversations" && first) return <Conversation id={first} />;
  if (view === "runs" && first && second) return <Compare before={first} after={second} />;
  if (view === "runs" && first) return <Run key={first} id={first} />;
  if (view === "runs") return [<Ask key="ask" />, <Runs key="runs" />];
  if (view === "tables") return first ? <ReviewTable key={first} id={first} /> : <Tables />;
  if (view === "library") return <Library selected={first} />;
  if (view === "search") return <Search />;
  if (view === "graph") return <GraphPage />;
  if (view === "contradictions") return <Contradictions />;
  return (
    <Empty title="There is no such view">
      <Link to="/">Ask a question</Link> or <Link to="/library">open the library</Link>.
    </Empty>
  );
}

export function App() {
  const { pathname } = useAddress();
  const segments = pathname.split("/").slice(1).map(decoded);
  const [view = ""] = segments;
  const about = useAbout();
  const [helping, setHelping] = useState(false);

  return (
    <>
      <header className="bar">
        <Link to="/" className="brand">
          ayExtractor
        </Link>
        <nav aria-label="Views">
          {VIEWS.map(([path, name], position) => (
            <Link
              key={path}
              to={`/${path}`}
              title={name}
              aria-current={path === (view === "conversations" ? "" : view) ? "page" : undefined}
              aria-keyshortcuts={String(position + 1)}
            >
              {name}
            </Link>
          ))}
        </nav>
        {about.data && (
          <p className="where" title={`The library is ${about.data.path}`}>
            <span className="lamp" data-state={about.isError ? "failed" : "completed"} />
            <span className="clipped">{about.data.path.split(/[\\/]/).at(-1)}</span>
            <span>· {about.data.provider}</span>
          </p>
        )}
        <Key
          className="quiet"
          icon="theme"
          label="Switch light and dark"
          shortcut="T"
          onClick={switchTheme}
        />
        <Key
          className="quiet"
          icon="help"
          label="List the keys"
          shortcut="?"
          onClick={() => setHelping(true)}
        />
      </header>
      {about.error && <Failure error={about.error} className="banner" />}
      <Downloads />
      <div className="room">
        <main>
          <Boundary key={view}>{viewAt(segments)}</Boundary>
        </main>
        <Source run={view === "runs" ? segments[1] : undefined} mayDock={!CROWDED.includes(view)} />
      </div>
      <DropZone />
      {helping && <Help onClose={() => setHelping(false)} />}
    </>
  );
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}
