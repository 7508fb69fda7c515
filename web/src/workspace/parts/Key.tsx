import { type ComponentProps, useRef } from "react";
import { glyphOf } from "../shell/shortcuts";
import { Icon, type IconName } from "./Icon";

interface Props extends ComponentProps<"button"> {
  icon?: IconName;
  /** The name of a key that shows only its icon. */
  label?: string;
  shortcut?: string;
  primary?: boolean;
}

export function Key({ icon, label, shortcut, primary, children, className = "", ...rest }: Props) {
  return (
    <button
      type="button"
      className={`key ${primary ? "primary" : ""} ${children ? "" : "square"} ${className}`}
      aria-label={label}
      title={label}
      aria-keyshortcuts={shortcut}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
      {shortcut && children && <kbd aria-hidden>{glyphOf(shortcut)}</kbd>}
    </button>
  );
}

interface FileProps extends Omit<Props, "onClick"> {
  accept?: string;
  multiple?: boolean;
  onFiles: (files: File[]) => void;
}

/** A key that opens the file chooser. */
export function FileKey({ accept, multiple, onFiles, ...rest }: FileProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Key onClick={() => input.current?.click()} {...rest} />
      <input
        ref={input}
        type="file"
        hidden
        {...{ accept, multiple }}
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          target.value = "";
        }}
      />
    </>
  );
}
