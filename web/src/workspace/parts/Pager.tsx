import type { Api } from "../api/client";
import { figure } from "../format";
import { Key } from "./Key";

export function Pager({
  paging,
  onTurn,
}: {
  paging: Api<"Paging">;
  onTurn: (offset: number) => void;
}) {
  const { offset, size, total } = paging;
  const last = Math.min(offset + size, total);
  return (
    <>
      <span className="label count">
        {total === 0 ? "None" : `${figure(offset + 1)}–${figure(last)} of ${figure(total)}`}
      </span>
      <Key
        icon="back"
        label="Earlier rows"
        disabled={offset === 0}
        onClick={() => onTurn(offset - size)}
      />
      <Key
        icon="forward"
        label="Later rows"
        disabled={last === total}
        onClick={() => onTurn(last)}
      />
    </>
  );
}
