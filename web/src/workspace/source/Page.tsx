import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { pathOf, withParameters } from "../address";
import { api, body, PREFIX } from "../api/client";
import { LIBRARY } from "../api/library";
import { Key } from "../parts/Key";
import { Loaded } from "../parts/Notice";
import type { Span } from "../spans";

interface Props {
  id: string;
  run: string | undefined;
  words: Span;
  /** The page on which the words begin. */
  first: number;
}

function reveal(box: HTMLElement | null): void {
  box?.scrollIntoView({ block: "center", inline: "nearest" });
}

/** A PDF's page as it is printed, with a box on each line of the words. */
export function Page({ id, run, words, first }: Props) {
  const [turned, setTurned] = useState(0);
  const [zoomed, setZoomed] = useState(false);
  const page = first + turned;
  const marks = useQuery({
    queryKey: [LIBRARY, "marks", id, run, page, words],
    queryFn: () =>
      body(
        api.GET("/api/v1/documents/{document_id}/pages/{page}/marks", {
          params: { path: { document_id: id, page }, query: { ...words, run } },
        }),
      ),
  });
  const picture = withParameters(PREFIX + pathOf("documents", id, "pages", String(page)), { run });
  const count = marks.data?.page_count;
  return (
    <div className="printed">
      <div className="desk" tabIndex={0} role="region" aria-label="Page">
        <Loaded query={marks}>
          {({ aspect, boxes }) => (
            <div className="leaf" style={{ aspectRatio: aspect, width: zoomed ? "190%" : "100%" }}>
              <img key={picture} src={picture} alt={`Page ${page}`} />
              {boxes.map(({ left, top, width, height }, position) => (
                <span
                  key={`${position} ${String(zoomed)}`}
                  ref={position === 0 ? reveal : undefined}
                  className="box"
                  style={{
                    left: `${left * 100}%`,
                    top: `${top * 100}%`,
                    width: `${width * 100}%`,
                    height: `${height * 100}%`,
                  }}
                />
              ))}
            </div>
          )}
        </Loaded>
      </div>
      <div className="strip">
        <span className="label">
          Page {page} {count && `of ${count}`}
        </span>
        <Key
          icon={zoomed ? "minus" : "plus"}
          label={zoomed ? "Fit the page" : "Enlarge the page"}
          shortcut="Z"
          onClick={() => setZoomed(!zoomed)}
        />
        <Key
          icon="back"
          label="Previous page"
          disabled={page <= 1}
          onClick={() => setTurned(turned - 1)}
        />
        <Key
          icon="forward"
          label="Next page"
          disabled={page >= (count ?? 0)}
          onClick={() => setTurned(turned + 1)}
        />
      </div>
    </div>
  );
}
