import { figure } from "../report/wording";

export { figure };

export function counted(number: number, one: string, many = `${one}s`): string {
  return `${figure(number)} ${number === 1 ? one : many}`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function duration(seconds: number): string {
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 59.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${twoDigits(whole % 60)} min`;
}

/** An unknown cost is not zero. */
export function dollars(cost: number | null): string {
  if (cost === null) return "$?";
  return cost === 0 ? "$0" : `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`;
}

export function bytes(size: number): string {
  if (size < 1e3) return `${size} B`;
  return size < 1e6 ? `${Math.round(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}

export function moment(iso: string): string {
  const at = new Date(iso);
  const time = `${twoDigits(at.getHours())}:${twoDigits(at.getMinutes())}`;
  return `${at.getFullYear()}-${twoDigits(at.getMonth() + 1)}-${twoDigits(at.getDate())} ${time}`;
}

export function twoDigits(number: number): string {
  return String(number).padStart(2, "0");
}

/** "thresholds_met" as "thresholds met". */
export function words(name: string): string {
  return name.replaceAll("_", " ").toLowerCase();
}

/** A file's or a module's name at the start keeps its case. */
export function sentence(text: string): string {
  return (
    text.replace(/^[a-z](?=[a-z']* )/, (first) => first.toUpperCase()) +
    (/[.?!]$/.test(text) ? "" : ".")
  );
}

/** Any JSON value on one line. */
export function plain(value: unknown): string {
  if (value === null || value === undefined) return "–";
  if (typeof value === "string") return value;
  return Array.isArray(value) ? value.map(plain).join(", ") : JSON.stringify(value);
}
