import type { Api } from "../api/client";

export function statusOf({ status, stopped }: Api<"RunInfo">): string {
  return stopped ? "stopped" : status;
}

export function Status({ of }: { of: string }) {
  return (
    <span className="status label">
      <span className="lamp" data-state={of} />
      {of}
    </span>
  );
}
