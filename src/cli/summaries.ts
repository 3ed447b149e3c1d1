/** What the command says about a heightmap, a definition and the parts of an archive. */
import type { ArchivePart } from "../io/archives/archive.js";
import { resolveDefinition } from "../io/resolve-definition.js";
import type { WorldDefinition } from "../world/definition.js";
import { hashOf } from "../io/exports/job.js";
import { sourcesOf } from "../io/resolve-definition.js";
import { formatArea, ownAreaOf } from "./area.js";
import { tabulate, type Report } from "./command.js";
import type { MapFile } from "./heightmap-files.js";
import { formatBytes, formatNumber } from "./terminal.js";

/** NaN where there is no data at all, which JSON prints as null. */
function measure(data: Float32Array): Record<"min" | "max" | "mean" | "gaps", number> {
  let [min, max, sum, gaps] = [Infinity, -Infinity, 0, 0];
  for (let at = 0; at < data.length; at++) {
    const value = data[at];
    if (Number.isNaN(value)) gaps++;
    else sum += value;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return gaps === data.length
    ? { min: NaN, max: NaN, mean: NaN, gaps }
    : { min, max, mean: sum / (data.length - gaps), gaps };
}

function formatPair(x: number, z: number): string {
  return `${formatNumber(x)} × ${formatNumber(z)} m`;
}

export function summariseMap({ map, format, sidecar, companions }: MapFile): Report {
  const { width, height, unit, spacing, data } = map;
  const figures = measure(data);
  const [min, max, mean] = [figures.min, figures.max, figures.mean].map(formatNumber);
  return {
    facts: {
      format,
      sidecar,
      ...(companions.length > 0 && { companions }),
      width,
      height,
      unit,
      spacing,
      ...figures,
    },
    lines: tabulate([
      ["Format", format],
      ["Sidecar", sidecar],
      ["Companions", companions.join(", ") || undefined],
      ["Samples", `${width} × ${height}`],
      ["Unit", unit],
      ["Heights", figures.gaps < data.length ? `${min} to ${max}, mean ${mean}` : "none"],
      ["Gaps", String(figures.gaps)],
      ["Spacing", spacing ? formatPair(spacing.x, spacing.z) : "not stated"],
      ["Extent", spacing && formatPair(spacing.x * (width - 1), spacing.z * (height - 1))],
    ]),
  };
}

/** `first` are rows to put above the definition's. */
export function summariseDefinition(given: WorldDefinition, first: [string, string][] = []): Report {
  const definition = resolveDefinition(given);
  const { seed, cellSize, terrain, volumes, sites, roads, materials, scatter, water } = definition;
  const [sources, area, definitionHash] = [sourcesOf(definition), ownAreaOf(definition), hashOf(definition)];
  const listed = (names: readonly string[]): string | undefined => names.join(", ") || undefined;
  return {
    facts: { definitionHash, sources, area, definition },
    lines: tabulate([
      ...first,
      ["Seed", String(seed)],
      ["Cell size", `${cellSize} m`],
      ["Terrain", listed(terrain.map(({ op }) => op)) ?? "flat"],
      ["Area", area && formatArea(area)],
      ["Heightmaps", listed(sources)],
      ["Sea level", water.seaLevel === undefined ? undefined : `${water.seaLevel} m`],
      ["Volumes", listed(volumes.map(({ op }) => op))],
      ["Sites", sites && String(sites.length)],
      ["Roads", roads && String(roads.length)],
      ["Materials", listed(materials.map(({ name }) => name))],
      ["Scatter", listed(scatter.map(({ name }) => name))],
      ["Definition hash", definitionHash],
    ]),
  };
}

export function summariseParts(parts: readonly ArchivePart[]): Report {
  const rows = parts.map(({ name, width, height, tiles, byteLength, precision }): [string, string] => {
    const figures = [
      formatBytes(byteLength),
      tiles === 1 ? "1 tile" : `${tiles} tiles`,
      width && `${width} × ${height}`,
      precision && `steps of ${formatNumber(precision)}`,
    ];
    return [name, figures.filter(Boolean).join(", ")];
  });
  return { facts: { parts }, lines: tabulate(rows) };
}
