export function Status({ of }: { of: string }) {
  return (
    <span className="status label">
      <span className="lamp" data-state={of} />
      {of}
    </span>
  );
}
