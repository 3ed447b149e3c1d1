/** Figures as the page writes them. */

export function formatNumber(value: number, decimals = 0): string {
  return value.toLocaleString("en", { maximumFractionDigits: decimals }).replace(/^-0$/, "0");
}

export function formatLength(metres: number): string {
  return metres < 1000 ? `${formatNumber(metres)} m` : `${formatNumber(metres / 1000, 1)} km`;
}

export function formatArea(squareMetres: number): string {
  const rounded = Number(squareMetres.toPrecision(2));
  return rounded < 10_000 ? `${formatNumber(rounded)} m²` : `${formatNumber(rounded / 1e6, 3)} km²`;
}

export function formatShare(share: number): string {
  return `${formatNumber(100 * share, share < 0.01 ? 1 : 0)}%`;
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}
