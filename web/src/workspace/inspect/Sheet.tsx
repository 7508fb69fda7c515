import type { Api } from "../api/client";
import { figure, words } from "../format";
import { Figures, Group, Table } from "../parts/layout";
import { Empty } from "../parts/Notice";
import { Open } from "../parts/quotes";
import { unframed } from "../spans";

type Cell = Api<"SheetRow">["cells"][number];

function written(cell: Cell): string {
  if (typeof cell === "number") return Number.isInteger(cell) ? figure(cell) : cell.toFixed(2);
  if (typeof cell === "boolean") return cell ? "yes" : "no";
  return unframed(cell ?? "");
}

const SHORT = 24;

/** Any value that has no view of its own: its figures, its texts and its lists. */
export function Sheet({
  sheet,
  onTable,
}: {
  sheet: Api<"SheetExhibit">;
  onTable: (name: string) => void;
}) {
  const { columns, rows } = sheet;
  const [figures, texts, tables] = [
    Object.entries(sheet.figures),
    Object.entries(sheet.texts),
    Object.entries(sheet.tables),
  ];
  if (figures.length + texts.length + tables.length === 0) {
    return <Empty title="Nothing">The step found none of what it looks for.</Empty>;
  }
  const kinds = columns.map((_, at) => {
    const cells = rows.map((row) => row.cells[at] ?? null);
    if (cells.every((cell) => typeof cell !== "string")) return "number";
    return cells.every((cell) => written(cell).length <= SHORT) ? "short" : "long";
  });
  const heads = columns.map((name, at) => (kinds[at] === "number" ? "#" : "") + words(name));
  const hasPlaces = rows.some(({ place }) => place);
  return (
    <>
      {figures.length > 0 && (
        <Figures of={figures.map(([name, cell]) => [words(name), written(cell)])} />
      )}
      {texts.map(([name, text]) => (
        <Group key={name} title={words(name)}>
          <p className="quoted" dir="auto">
            {text}
          </p>
        </Group>
      ))}
      <div className="rankers" role="group" aria-label="Lists">
        {tables.map(([name, length]) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === sheet.table}
            onClick={() => onTable(name)}
          >
            <span className="label">{words(name)}</span> <b>{figure(length)}</b>
          </button>
        ))}
      </div>
      {rows.length > 0 && (
        <Table columns={hasPlaces ? [...heads, "Place"] : heads}>
          {rows.map(({ cells, place }, position) => (
            <tr key={position}>
              {cells.map((cell, at) => (
                <td key={at} className={kinds[at]} dir="auto">
                  {written(cell)}
                </td>
              ))}
              {hasPlaces && (
                <td className="mono muted">
                  {place && (
                    <Open place={place} className="whole">
                      {place.page ? `p. ${place.page}` : "open"}
                    </Open>
                  )}
                </td>
              )}
            </tr>
          ))}
        </Table>
      )}
    </>
  );
}
