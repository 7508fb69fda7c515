/** A row for each document. A sure answer, a quote and a blank each look like what they are. */

import { type KeyboardEvent, useEffect, useRef } from "react";
import { Jump, Link, pathOf } from "../address";
import { useLabels } from "../api/library";
import { Icon } from "../parts/Icon";
import { Some } from "../parts/layout";
import { unframed } from "../spans";
import type { Cell, Row, Table } from "./tables";

const ARROWS: Partial<Record<string, [down: number, across: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function step(event: KeyboardEvent<HTMLTableElement>): void {
  const [down, across] = ARROWS[event.key] ?? [];
  const here = (event.target as Element).closest("td");
  if (down === undefined || across === undefined || !here || event.altKey) return;
  const row = event.currentTarget.rows[(here.closest("tr")?.rowIndex ?? 0) + down];
  row?.cells[here.cellIndex + across]?.querySelector<HTMLElement>("a.cell")?.focus();
  event.preventDefault();
  event.stopPropagation();
}

function shown({ short_answer, answered, citations }: Cell): string {
  return short_answer ?? (answered ? unframed(citations[0]?.quote ?? "") : "");
}

export function Grid({ table, filter, open }: { table: Table; filter: string; open?: Cell }) {
  const labelOf = useLabels();
  const wanted = filter.trim().toLowerCase();
  const rows = table.rows.filter((row) =>
    [row.filename, ...row.cells.map(shown)].join("\n").toLowerCase().includes(wanted),
  );
  const names = table.columns.map(({ heading, question }) => heading || question);
  return (
    <div className="grid" data-filling={table.filling}>
      <Some of={rows} first={100}>
        {(some) => (
          <table aria-label={table.name} onKeyDown={step}>
            <thead>
              <tr>
                <th scope="col">Document</th>
                {table.columns.map(({ heading, question }, column) => (
                  <th key={column} scope="col" title={question} dir="auto">
                    <span>{names[column]}</span>
                    {heading && <span className="question">{question}</span>}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {some.map((row) => (
                <tr key={row.document_id}>
                  <th scope="row">
                    <Link to={pathOf("library", row.document_id)}>
                      {labelOf(row.document_id, row.filename)}
                    </Link>
                  </th>
                  {row.cells.map((cell, column) => (
                    <td key={column} data-column={names[column]}>
                      <CellLink {...{ row, cell, column }} isOpen={cell === open} />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Some>
      {rows.length === 0 && <p className="part muted">No row has those words.</p>}
    </div>
  );
}

interface CellProps {
  row: Row;
  cell: Cell;
  column: number;
  isOpen: boolean;
}

function CellLink({ row, cell, column, isOpen }: CellProps) {
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    const grid = link.current?.closest(".grid");
    if (!isOpen || !grid) return;
    // The source and the cell's panel take room from the grid as they open.
    const watcher = new ResizeObserver(() =>
      link.current?.scrollIntoView({ block: "nearest", inline: "nearest" }),
    );
    watcher.observe(grid);
    return () => watcher.disconnect();
  }, [isOpen]);
  const cited = cell.answered ? cell.citations[0] : undefined;
  // On a narrow screen the source would cover the cell's own panel.
  const beside = innerWidth >= 900 ? cited : undefined;
  const source = { source: beside?.document_id, start: beside?.start, end: beside?.end };
  const place = [
    cited?.page && `p. ${cited.page}`,
    cited?.cells ?? cited?.section?.replace(/\.$/, ""),
  ];
  const isReviewed = cell.status === "confirmed" || cell.status === "corrected";
  return (
    <Jump
      ref={link}
      className="cell"
      aria-current={isOpen}
      set={{ row: row.document_id, column, ...source }}
    >
      {cell.status === "pending" ? (
        <span className="pending">
          <span className="unseen">Not read yet</span>
        </span>
      ) : cell.short_answer ? (
        <b dir="auto">
          {cell.short_answer.replace(/^(yes|no)$/, (word) => (word === "no" ? "No" : "Yes"))}
        </b>
      ) : cited ? (
        <q dir="auto">{shown(cell)}</q>
      ) : (
        <span className="muted">Not found</span>
      )}
      <span className="notes">
        {isReviewed && (
          <span className="reviewed">
            <Icon name={cell.status === "confirmed" ? "check" : "edit"} /> {cell.status}
          </span>
        )}
        {cell.outdated && <span className="outdated">document changed</span>}
        <span className="clipped">{place.filter(Boolean).join(" · ")}</span>
      </span>
    </Jump>
  );
}
