/** What kind of control each field of a config's JSON Schema needs. */

export interface Schema {
  type?: string;
  title?: string;
  description?: string;
  enum?: unknown[];
  minimum?: number;
  exclusiveMinimum?: number;
  maximum?: number;
  readOnly?: boolean;
  items?: Schema;
  anyOf?: Schema[];
  $ref?: string;
  $defs?: Record<string, Schema>;
  required?: string[];
  properties?: Record<string, Schema>;
}

export type Config = Record<string, unknown>;

export interface Field extends Schema {
  name: string;
  kind: "switch" | "choice" | "choices" | "number" | "text" | "lines" | "json";
  /** Whether it has no default. */
  isRequired: boolean;
  /** Whether it may be null. */
  isOptional: boolean;
}

export function fieldsOf(config: Schema): Field[] {
  const resolved = (schema: Schema): Schema => {
    const [only, ...others] = schema.anyOf?.filter(({ type }) => type !== "null") ?? [];
    const target = config.$defs?.[schema.$ref?.split("/").at(-1) ?? ""];
    const inner = only && others.length === 0 ? resolved(only) : target;
    return { ...inner, title: undefined, ...schema };
  };
  return Object.entries(config.properties ?? {}).flatMap(([name, given]) => {
    const schema = resolved(given);
    if (schema.readOnly) return [];
    const items = schema.items && resolved(schema.items);
    const isOptional = given.anyOf?.some(({ type }) => type === "null") ?? false;
    const isRequired = config.required?.includes(name) ?? false;
    return [{ ...schema, items, name, isRequired, isOptional, kind: kindOf(schema, items) }];
  });
}

function kindOf({ type, enum: choices }: Schema, items: Schema | undefined): Field["kind"] {
  if (choices) return "choice";
  if (type === "boolean") return "switch";
  if (type === "number" || type === "integer") return "number";
  if (type === "string") return "text";
  if (type === "array" && items?.enum) return "choices";
  return type === "array" && items?.type === "string" ? "lines" : "json";
}

/** The values that differ from any of the others, which is what a swap has to name. */
export function differing(config: Config, ...others: Config[]): Config {
  const differs = (name: string) =>
    others.some((other) => JSON.stringify(other[name]) !== JSON.stringify(config[name]));
  return Object.fromEntries(Object.entries(config).filter(([name]) => differs(name)));
}
