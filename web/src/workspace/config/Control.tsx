import { useId, useState } from "react";
import { plain, words } from "../format";
import { toggled } from "../lists";
import type { Field } from "./fields";

interface Props {
  field: Field;
  value: unknown;
  onChange: (value: unknown) => void;
}

/** One field of a module's config. A secret only names the variable that holds it. */
export function Control({ secret, ...props }: Props & { secret: string | undefined }) {
  const { field, value, onChange } = props;
  const id = useId();
  const title = field.title ?? words(field.name);
  const hint = field.description && <p className="hint">{field.description}</p>;
  if (field.kind === "choices") {
    const chosen: unknown[] = Array.isArray(value) ? value : [];
    const offered = field.items?.enum ?? [];
    const toggle = (choice: unknown) =>
      onChange(offered.filter((each) => toggled(chosen, choice).includes(each)));
    return (
      <fieldset className="field">
        <legend className="label">{title}</legend>
        <div className="choices">
          {offered.map((choice) => (
            <label key={plain(choice)} className="choice">
              <input
                type="checkbox"
                checked={chosen.includes(choice)}
                onChange={() => toggle(choice)}
              />
              {plain(choice)}
            </label>
          ))}
        </div>
        {hint}
      </fieldset>
    );
  }
  return (
    <div className="field" data-kind={field.kind}>
      <label className="label" htmlFor={id}>
        {title}
      </label>
      {secret ? (
        <input id={id} disabled value="••••••••" />
      ) : (
        <Input id={id} title={title} {...props} />
      )}
      {secret ? <p className="hint">Read from {secret}, and never shown.</p> : hint}
    </div>
  );
}

function Input({ id, title, field, value, onChange }: Props & { id: string; title: string }) {
  const choices = field.enum ?? [];
  switch (field.kind) {
    case "switch":
      return (
        <input
          id={id}
          type="checkbox"
          checked={value === true}
          onChange={() => onChange(value !== true)}
        />
      );
    case "choice":
      return (
        <select
          id={id}
          value={choices.indexOf(value)}
          onChange={(event) => onChange(choices[Number(event.target.value)] ?? null)}
        >
          {(field.isOptional || !choices.includes(value)) && <option value={-1}>–</option>}
          {choices.map((choice, position) => (
            <option key={position} value={position}>
              {plain(choice)}
            </option>
          ))}
        </select>
      );
    case "number":
      return <Amount {...{ id, title, field, value, onChange }} />;
    case "text":
      return (
        <input
          id={id}
          type="text"
          required={field.isRequired && !field.isOptional}
          value={typeof value === "string" ? value : ""}
          onChange={({ target }) => onChange(target.value || (field.isOptional ? null : ""))}
        />
      );
    default:
      return <Written {...{ id, field, value, onChange }} />;
  }
}

const LONGEST_SLIDER = 100;

function Amount({ id, title, field, value, onChange }: Props & { id: string; title: string }) {
  const { maximum: max, type } = field;
  const min = field.minimum ?? field.exclusiveMinimum;
  const shared = { min, max, value: typeof value === "number" ? value : "" };
  const change = (typed: string) => onChange(typed === "" ? null : Number(typed));
  return (
    <div className="amount">
      {min !== undefined && max !== undefined && max - min <= LONGEST_SLIDER && (
        <input
          type="range"
          aria-label={`${title} slider`}
          step={type === "integer" ? 1 : (max - min) / 100}
          onChange={(event) => change(event.target.value)}
          {...shared}
        />
      )}
      <input
        id={id}
        type="number"
        step={type === "integer" ? 1 : "any"}
        required={!field.isOptional}
        placeholder={field.isOptional ? "unset" : undefined}
        onChange={(event) => change(event.target.value)}
        {...shared}
      />
    </div>
  );
}

/** A list as one item a line, and anything else as JSON. */
function Written({ id, field, value, onChange }: Props & { id: string }) {
  const isList = field.kind === "lines";
  const [text, setText] = useState(() =>
    isList ? (Array.isArray(value) ? value.join("\n") : "") : JSON.stringify(value ?? null),
  );
  const lines = (typed: string) => typed.split("\n").flatMap((line) => line.trim() || []);
  return (
    <textarea
      id={id}
      className="mono"
      rows={text.split("\n").length}
      placeholder={isList ? "One on each line" : "JSON"}
      spellCheck={false}
      value={text}
      onChange={({ target }) => {
        setText(target.value);
        try {
          onChange(isList ? lines(target.value) : JSON.parse(target.value));
          target.setCustomValidity("");
        } catch {
          target.setCustomValidity('Write JSON here, such as {"name": 2}.');
        }
      }}
    />
  );
}
