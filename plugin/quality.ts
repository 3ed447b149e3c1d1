/** The settings that trade looks for speed: as the game chose them, and as the governor has lowered them. */
import { checkNumber, invalidArgument } from "../src/base/arguments.js";
import { quoted } from "../src/base/spelling.js";
import { Governor, GOVERNOR_STEPS } from "../src/streaming/governor.js";
import { SETTING_LIMITS } from "../src/streaming/settings.js";

export interface QualitySettings {
  maxScreenError: number;
  foliageDensity: number;
  foliageDistanceScale: number;
  detailDistance: number;
}

/** A set of values for `maxScreenError`, `foliageDensity`, `foliageDistanceScale` and `detailDistance`. */
export type QualityLevel = "low" | "medium" | "high";

const LEVELS: Record<QualityLevel, QualitySettings> = {
  low: { maxScreenError: 14, foliageDensity: 0.6, foliageDistanceScale: 0.6, detailDistance: 70 },
  medium: { maxScreenError: 8, foliageDensity: 1, foliageDistanceScale: 1, detailDistance: 160 },
  high: { maxScreenError: 5, foliageDensity: 1, foliageDistanceScale: 1.5, detailDistance: 300 },
};
/** Where the governor's last step leads, unless the game has chosen less. */
const LEAST: QualitySettings = {
  maxScreenError: 24,
  foliageDensity: 0.35,
  foliageDistanceScale: 0.35,
  detailDistance: 30,
};
const LIMITS = { ...SETTING_LIMITS, detailDistance: [0, 10_000] } as const;
const KEYS = Object.keys(LEAST) as (keyof QualitySettings)[];

export interface QualityOptions extends Partial<QualitySettings> {
  quality?: QualityLevel;
  targetFrameRate?: number;
}

export class Quality {
  readonly chosen: QualitySettings = { ...LEVELS.medium };
  #apply: ((settings: QualitySettings) => void) | undefined;
  #targetFrameRate = 0;
  #governor: Governor | undefined;
  #lastFrameAt = -Infinity;

  constructor(options: QualityOptions) {
    if (options.quality !== undefined) this.level = options.quality;
    for (const key of KEYS) this.set(key, options[key] ?? this.chosen[key]);
    this.targetFrameRate = options.targetFrameRate ?? 0;
  }

  /** `apply` is told of the settings in force whenever they may have changed. */
  follow(apply: (settings: QualitySettings) => void): void {
    this.#apply = apply;
    this.#update();
  }

  get level(): QualityLevel | "custom" {
    const levels = Object.keys(LEVELS) as QualityLevel[];
    return levels.find((level) => KEYS.every((key) => LEVELS[level][key] === this.chosen[key])) ?? "custom";
  }

  set level(level: QualityLevel | "custom") {
    if (level === "custom") return;
    if (!Object.hasOwn(LEVELS, level))
      throw invalidArgument("quality", `one of ${quoted(Object.keys(LEVELS))}`, level);
    Object.assign(this.chosen, LEVELS[level]);
    this.#update();
  }

  get targetFrameRate(): number {
    return this.#targetFrameRate;
  }

  set targetFrameRate(rate: number) {
    if (checkNumber("targetFrameRate", rate, 0, 1000) === this.#targetFrameRate) return;
    this.#targetFrameRate = rate;
    this.#governor = rate > 0 ? new Governor(rate) : undefined;
    this.#update();
  }

  /** From 1, the chosen settings, down to 0. */
  get share(): number {
    return 1 - (this.#governor?.step ?? 0) / GOVERNOR_STEPS;
  }

  set(key: keyof QualitySettings, value: number): void {
    this.chosen[key] = checkNumber(key, value, LIMITS[key][0], LIMITS[key][1]);
    this.#update();
  }

  /** Call once for each frame that is drawn. */
  onFrame(): void {
    if (!this.#governor) return;
    const now = performance.now();
    if (this.#governor.addFrame(now - this.#lastFrameAt)) this.#update();
    this.#lastFrameAt = now;
  }

  #update(): void {
    const settings = { ...this.chosen };
    for (const key of KEYS) {
      const least = (key === "maxScreenError" ? Math.max : Math.min)(LEAST[key], settings[key]);
      if (least !== settings[key]) settings[key] *= (least / settings[key]) ** (1 - this.share);
    }
    this.#apply?.(settings);
  }
}
