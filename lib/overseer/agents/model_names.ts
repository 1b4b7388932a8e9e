// How a Role's model and thinking level are put to an agent other than Pi.
import type { ThinkingLevel } from "../config/snapshot.ts";

/** A Role spells its model `provider/model`. An agent takes its own providers' models bare. */
export function bareModel(model: string, providers: readonly string[]): string {
  const provider = providers.find((name) => model.startsWith(`${name}/`));
  return provider === undefined ? model : model.slice(provider.length + 1);
}

/** The nearest of the three efforts that every reasoning model knows. */
export function effortOf(level: ThinkingLevel): "low" | "medium" | "high" {
  if (level === "medium") return level;
  return ["off", "minimal", "low"].includes(level) ? "low" : "high";
}
