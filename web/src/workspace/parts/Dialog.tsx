import { type ReactNode, useEffect, useId, useRef } from "react";
import { Key } from "./Key";
import { Failure } from "./Notice";

interface Props {
  title: ReactNode;
  onClose: () => void;
  className?: string;
  /** What stands in the header beside the title. */
  tools?: ReactNode;
  /** Whether it stands beside the view, which can still be used. */
  docked?: boolean;
  children: ReactNode;
}

export function Dialog({ title, onClose, className, tools, docked, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.[docked ? "show" : "showModal"]();
    dialog.current?.querySelector<HTMLElement>("[data-first]")?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, [docked]);
  return (
    <dialog
      ref={dialog}
      className={className}
      aria-labelledby={id}
      onClose={onClose}
      onMouseDown={({ target, currentTarget }) => target === currentTarget && onClose()}
    >
      <div className="sheet">
        <header>
          <h2 id={id} className="clipped">
            {title}
          </h2>
          {tools}
          <Key
            icon="close"
            label="Close"
            shortcut={docked ? "Escape" : undefined}
            onClick={onClose}
          />
        </header>
        {children}
      </div>
    </dialog>
  );
}

interface FormProps extends Pick<Props, "title" | "onClose" | "children"> {
  action: string;
  /** Without it, the action is not offered. */
  onSubmit?: () => void;
  work?: { isPending: boolean; error: Error | null };
}

export function FormDialog({ title, action, work, onSubmit, onClose, children }: FormProps) {
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit?.();
        }}
      >
        <div className="fields">{children}</div>
        {work?.error && <Failure error={work.error} />}
        <footer>
          <Key onClick={onClose}>Cancel</Key>
          <Key type="submit" primary disabled={!onSubmit || work?.isPending}>
            {action}
          </Key>
        </footer>
      </form>
    </Dialog>
  );
}
