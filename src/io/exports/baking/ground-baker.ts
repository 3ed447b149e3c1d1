import type { MeshGeometry } from "../../../base/mesh-geometry.js";
import { asPart, type Progress } from "../../../base/steps.js";
import type { Ground } from "../../../ground/ground.js";
import type { SampleGrid } from "../../../kernels/workspace.js";
import type { FileMaterial } from "../../formats/mesh.js";
import { createSrgbEncoder } from "../../formats/srgb.js";
import type { Canopy } from "../canopy.js";
import type { GroundMesh } from "../joined-mesh.js";
import type { MeshPlan } from "../triangles.js";
import { Coverage } from "./coverage.js";
import { GroundShader, NORMAL, type GroundLookOptions } from "./ground-shader.js";
import { Painter } from "./paint.js";
import { bakeImages, OPENNESS, ROUGHNESS } from "./projection.js";
import { SplatMaps } from "./splat-maps.js";
import { unwrap } from "./unwrap.js";

/** A piece of ground with UVs, and the one material that they lead into. */
export interface BakedGround {
  readonly mesh: MeshGeometry;
  readonly material: FileMaterial & {
    readonly size: number;
    readonly rows: number;
    readonly albedo: Uint8Array;
  };
}

/** Bakes pieces of one world's ground into textures with pixels of one size. */
export class GroundBaker {
  readonly #ground: Ground;
  readonly #pixelSize: number;
  readonly #look: GroundLookOptions;
  #shader: GroundShader | undefined;

  constructor(ground: Ground, pixelSize: number, look: GroundLookOptions) {
    this.#ground = ground;
    this.#pixelSize = pixelSize;
    this.#look = look;
  }

  /** `mesh` is that of the plan, and `coverage` has its triangles. */
  *painterOf(mesh: Omit<GroundMesh, "colors">, plan: MeshPlan, coverage: Coverage): Progress<Painter> {
    const { materials } = this.#ground.terrain.recipe;
    this.#shader ??= new GroundShader(materials, yield* bakeImages(materials), this.#pixelSize, this.#look);
    const maps = yield* asPart(SplatMaps.under(this.#ground, plan, this.#pixelSize), 0, 3);
    yield* asPart(coverage.draw(mesh.positions), 1, 3);
    yield* asPart(coverage.bleed(), 2, 3);
    return new Painter(mesh, coverage, this.#shader, maps);
  }

  /** `drawOverlay` paints over the view from above. */
  *bake(
    whole: GroundMesh,
    plan: MeshPlan,
    drawOverlay?: (grid: SampleGrid) => Progress<Canopy>,
  ): Progress<BakedGround> {
    const { length } = this.#ground.terrain.recipe.materials;
    const { mesh, places, width, height, top } = yield* asPart(
      unwrap(whole, plan, this.#pixelSize, length),
      0,
      4,
    );
    const coverage = new Coverage(width, height, places, mesh.indices);
    const painter = yield* asPart(this.painterOf(mesh, plan, coverage), 1, 4);
    const grid = { x: plan.area.minX, z: plan.area.minZ, spacing: this.#pixelSize, ...top };
    const overlay = drawOverlay && (yield* asPart(drawOverlay(grid), 2, 4));

    const [albedo, normal, surface] = [0, 1, 2].map(() => new Uint8Array(4 * width * height).fill(255));
    const toSrgb = createSrgbEncoder();
    const put = (look: Float64Array, column: number, row: number): void => {
      const at = 4 * (row * width + column);
      const over =
        overlay && row < top.rows && column < top.columns
          ? 4 * ((top.rows - 1 - row) * top.columns + column)
          : -1;
      for (let part = 0; part < 3; part++) {
        const color =
          overlay && over >= 0 ? overlay[over + part] + (1 - overlay[over + 3]) * look[part] : look[part];
        albedo[at + part] = toSrgb(color);
        normal[at + part] = 128 + 127.5 * look[NORMAL + part];
      }
      surface[at] = 0.5 + 255 * look[OPENNESS];
      surface[at + 1] = 0.5 + 255 * look[ROUGHNESS];
    };
    yield* asPart(painter.paint(put), overlay ? 3 : 1, overlay ? 4 : 2);
    const uvs = places.map((place, at) => (place + 0.5) / (at % 2 === 0 ? width : height));
    const { origin, positions, normals, indices } = mesh;
    return {
      mesh: { origin, positions, normals, uvs, indices },
      material: { size: width, rows: height, albedo, normal, surface, roughness: 1, isClamped: true },
    };
  }
}
