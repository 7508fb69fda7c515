import type { Api } from "../api/client";
import { bytes, counted, figure } from "../format";
import { forReaders } from "../messages";
import { Group, Level, Some } from "../parts/layout";
import { Open } from "../parts/quotes";

type Card = Api<"DocumentCard">;

/** Documents as they are fetched and read. Those that wait are only counted. */
export function Cards({ cards }: { cards: Card[] }) {
  const begun = cards.filter(({ status }) => status !== "queued");
  return (
    <Group title="Documents" count={cards.length}>
      <Some of={begun} first={12}>
        {(shown) => (
          <ul className="cards">
            {shown.map((card) => (
              <One key={card.key} card={card} />
            ))}
          </ul>
        )}
      </Some>
      {begun.length < cards.length && (
        <p className="more label">+ {figure(cards.length - begun.length)} queued</p>
      )}
    </Group>
  );
}

function One({ card }: { card: Card }) {
  const { document_id, status, size_bytes, pages, tables, figures, files, passages_kept } = card;
  const facts = [
    size_bytes && bytes(size_bytes),
    pages && counted(pages, "page"),
    tables && counted(tables, "table"),
    figures && counted(figures, "figure"),
    files.length && counted(files.length, "file"),
    passages_kept && `${counted(passages_kept, "passage")} kept`,
  ];
  return (
    <li data-status={status}>
      <p className="label">
        <span className="clipped" title={card.url ?? undefined}>
          {card.url ?? card.kind}
        </span>
        <span>{status}</span>
      </p>
      <b dir="auto">
        {document_id && status === "done" ? (
          <Open place={{ document_id, start: 0, end: 0 }}>{card.title}</Open>
        ) : (
          card.title
        )}
      </b>
      <p className="mono muted" title={files.join("\n")}>
        {card.error ? forReaders(card.error, null).cause : facts.filter(Boolean).join(" · ")}
      </p>
      <Level of={card.progress} />
    </li>
  );
}
