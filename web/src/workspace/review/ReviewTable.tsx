/** One review table: its grid, which fills as the cells are read, and the cell that is open. */

import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { go, Link, pathOf, useParameter } from "../address";
import { api, body, PREFIX } from "../api/client";
import { useAbout } from "../api/library";
import { counted, dollars, figure } from "../format";
import { FormDialog } from "../parts/Dialog";
import { Icon } from "../parts/Icon";
import { Key } from "../parts/Key";
import { Level, Title } from "../parts/layout";
import { Empty, Failure, Loaded, Warnings } from "../parts/Notice";
import { CellPanel } from "./CellPanel";
import { Grid } from "./Grid";
import { Setup } from "./Setup";
import { at, type Table, useChange, useTable } from "./tables";

export function ReviewTable({ id }: { id: string }) {
  return <Loaded query={useTable(id)}>{(table) => <Sheet table={table} />}</Loaded>;
}

function Sheet({ table }: { table: Table }) {
  const [dialog, setDialog] = useState<"setup" | "delete">();
  const [typed, setTyped] = useState("");
  const [documentId, column] = [useParameter("row"), Number(useParameter("column"))];
  const row = table.rows.find((each) => each.document_id === documentId);
  const cell = row?.cells[column];
  const deleting = useChange(async () => {
    await body(api.DELETE("/api/v1/tables/{table_id}", at(table.id)));
    go("/tables");
  });
  const close = () => setDialog(undefined);
  return (
    <div className="review">
      <Title>{table.name}</Title>
      <header>
        <h2 className="clipped">
          <Link to="/tables">Tables</Link> / {table.name}
        </h2>
        <input
          type="search"
          aria-label="Filter the rows"
          aria-keyshortcuts="/"
          placeholder="Filter the rows"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <div className="keys">
          <Key icon="edit" onClick={() => setDialog("setup")}>
            Columns and rows
          </Key>
          {["xlsx", "csv"].map((format) => (
            <a
              key={format}
              className="key"
              href={`${PREFIX}${pathOf("tables", table.id, "export")}?format=${format}`}
              download={`${table.name}.${format}`}
            >
              <Icon name="export" />
              {format === "xlsx" ? "Excel" : "CSV"}
            </a>
          ))}
          <Key icon="trash" label="Delete the table" onClick={() => setDialog("delete")} />
        </div>
      </header>
      <Filling table={table} />
      {table.rows.length === 0 ? (
        <Empty title="None of this table's documents is in the library" />
      ) : (
        <Grid table={table} filter={typed} open={cell} />
      )}
      {row && cell && <CellPanel key={`${documentId} ${column}`} row={row} cell={cell} />}
      {dialog === "setup" && <Setup draft={table} onClose={close} />}
      {dialog === "delete" && (
        <FormDialog
          title="Delete this table?"
          action="Delete"
          work={deleting}
          onSubmit={deleting.mutate}
          onClose={close}
        >
          Its cells and your corrections stay, for any table that asks the same questions.
        </FormDialog>
      )}
    </div>
  );
}

/** Reading on this machine starts by itself. A model that may cost money waits to be told. */
function Filling({ table: { id, rows, columns, pending, filling, missing } }: { table: Table }) {
  const isLocal = useAbout().data?.provider === "local";
  const [isStopped, setStopped] = useState(false);
  const { mutate: setGoing, ...working } = useChange((isGoing: boolean) => {
    const path = "/api/v1/tables/{table_id}/filling";
    return body<unknown>(isGoing ? api.POST(path, at(id)) : api.DELETE(path, at(id)));
  });
  const isWaiting = pending > 0 && !filling && !working.isPending;
  const startsItself = isWaiting && isLocal && !isStopped && !missing[0] && !working.error;
  useEffect(() => {
    if (startsItself) setGoing(true);
  }, [startsItself, setGoing]);
  const { data: estimate, error } = useQuery({
    queryKey: ["table estimate", id, pending, columns],
    queryFn: () => body(api.GET("/api/v1/tables/{table_id}/estimate", at(id))),
    enabled: isWaiting && !startsItself,
  });
  const cells = rows.flatMap((row) => row.cells);
  const checked = cells.filter(({ status }) => ["confirmed", "corrected"].includes(status)).length;
  const outdated = cells.filter((cell) => cell.outdated).length;
  const toggle = (stop: boolean) => {
    setStopped(stop);
    setGoing(!stop);
  };
  const failure = working.error ?? error;
  return (
    <>
      <div className="filling">
        <p role="status">
          {pending === 0
            ? `${counted(rows.length, "document")} · ${figure(checked)} of ${counted(cells.length, "cell")} checked`
            : `${figure(cells.length - pending)} of ${counted(cells.length, "cell")} read`}
          {outdated > 0 && ` · ${figure(outdated)} to check again`}
        </p>
        {filling && <Level of={1 - pending / cells.length} />}
        {filling && (
          <Key icon="stop" onClick={() => toggle(true)}>
            Stop
          </Key>
        )}
        {isWaiting && !startsItself && estimate && (
          <>
            {estimate.calls > 0 && (
              <p className="estimate">
                {counted(estimate.calls, "call")} to {estimate.model},{" "}
                {estimate.cost_usd === null
                  ? "at an unknown price"
                  : `about ${dollars(estimate.cost_usd)}`}
              </p>
            )}
            <Key primary icon="play" onClick={() => toggle(false)}>
              Read {counted(pending, "cell")}
            </Key>
          </>
        )}
      </div>
      {failure && <Failure error={failure} />}
      {pending > 0 && <Warnings messages={missing.slice(0, 3)} />}
    </>
  );
}
