import { type ReactNode, useEffect, useId, useRef } from "react";
import { Key } from "./Key";

interface Props {
  title: ReactNode;
  onClose: () => void;
  className?: string;
  /** What stands in the header beside the title. */
  tools?: ReactNode;
  children: ReactNode;
}

export function Dialog({ title, onClose, className, tools, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[data-first]")?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, []);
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
          <Key icon="close" label="Close" onClick={onClose} />
        </header>
        {children}
      </div>
    </dialog>
  );
}
