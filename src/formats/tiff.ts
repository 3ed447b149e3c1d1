/** GeoTIFF and plain TIFF heightmaps, read with geotiff.js: the first band of the first image. */
import { fromArrayBuffer, getDecoder, type BaseDecoder, type GeoTIFFImage } from "geotiff";
import type { Heightmap } from "../raster/heightmap.js";
import { checkSize, heightOrGap, inflateBlock, invalidFile, spacingOfDegrees } from "./file.js";
import {
  checkLzw,
  DEFLATE,
  LZW,
  PACK_BITS,
  undoPredictor,
  unpackBits,
  unpackZstandard,
  ZSTANDARD,
} from "./tiff-blocks.js";

const UNPACKED = 1;
const [UNSIGNED, FLOAT] = [1, 3];
const [WHITE_IS_ZERO, PALETTE] = [0, 3];
const GEOGRAPHIC = 2;
/** By EPSG's codes: the foot, and the US survey foot. */
const METRES_PER_UNIT: Readonly<Partial<Record<number, number>>> = { 9002: 0.3048, 9003: 1200 / 3937 };
/** Of one strip or tile. A whole map of doubles fits. */
const MAX_BLOCK_BYTES = 8 * 8193 * 8193;
/** A tile may be larger than a small image. */
const WIDEST_SPARE_TILE = 4096;

async function createDecoder(image: GeoTIFFImage, name: string): Promise<BaseDecoder> {
  const { fileDirectory: tags, littleEndian: isLittle } = image;
  const compression = tags.getValue("Compression") ?? UNPACKED;
  if (![UNPACKED, LZW, PACK_BITS, ZSTANDARD, ...DEFLATE].includes(compression))
    throw invalidFile(
      name,
      `uses the TIFF compression ${compression}, which cannot be read. Save it with Deflate or LZW.`,
    );
  const [tileWidth, tileHeight, bits] = [
    image.getTileWidth(),
    image.getTileHeight(),
    image.getBitsPerSample(),
  ];
  const stride = image.planarConfiguration === 2 ? 1 : image.getSamplesPerPixel();
  const shape = { rowSamples: tileWidth * stride, stride, sampleBytes: bits / 8, isLittle };
  const most = shape.rowSamples * shape.sampleBytes * tileHeight;
  const isSane = (side: number, whole: number): boolean =>
    side >= 1 && side <= Math.max(2 * whole, WIDEST_SPARE_TILE);
  if (
    !isSane(tileWidth, image.getWidth()) ||
    !isSane(tileHeight, image.getHeight()) ||
    !(most > 0 && most <= MAX_BLOCK_BYTES)
  )
    throw new Error(`it claims blocks of ${tileWidth} × ${tileHeight} × ${stride} samples`);

  const predictor = (await tags.loadValue("Predictor")) ?? 1;
  const parameters = { tileWidth, tileHeight, planarConfiguration: 1, bitsPerSample: bits, predictor: 1 };
  const decoder = await getDecoder(compression === LZW ? LZW : UNPACKED, parameters);
  const unpack = async (packed: ArrayBufferLike): Promise<Uint8Array> => {
    if (DEFLATE.includes(compression)) return inflateBlock(new Uint8Array(packed), most);
    if (compression === PACK_BITS) return unpackBits(new Uint8Array(packed), most);
    if (compression === ZSTANDARD) return unpackZstandard(new Uint8Array(packed), most);
    if (compression === LZW) checkLzw(new Uint8Array(packed), most);
    return new Uint8Array(await decoder.decodeBlock(packed));
  };
  decoder.decode = async (packed) => {
    const block = await unpack(packed);
    undoPredictor(block, predictor, shape);
    return block.byteLength === block.buffer.byteLength ? block.buffer : block.slice().buffer;
  };
  return decoder;
}

/** Block by block, so that no more than one is unpacked at a time. */
async function readBand(
  image: GeoTIFFImage,
  name: string,
  heightOf: (stored: number) => number,
): Promise<Float32Array> {
  const [width, height] = [image.getWidth(), image.getHeight()];
  const [blockWidth, blockHeight] = [image.getTileWidth(), image.getTileHeight()];
  const decoder = await createDecoder(image, name);
  const read = image.getReaderForSample(0);
  const pixelBytes = image.planarConfiguration === 2 ? image.getSampleByteSize(0) : image.getBytesPerPixel();
  const lengths = await image.fileDirectory.loadValue(image.isTiled ? "TileByteCounts" : "StripByteCounts");
  const across = Math.ceil(width / blockWidth);
  if (!lengths || lengths.length < across * Math.ceil(height / blockHeight))
    throw new Error("it lists too few blocks");

  const data = new Float32Array(width * height);
  for (let top = 0, block = 0; top < height; top += blockHeight) {
    for (let left = 0; left < width; left += blockWidth, block++) {
      const [columns, rows] = [Math.min(blockWidth, width - left), Math.min(blockHeight, height - top)];
      // A sparse file leaves out the blocks that hold no data.
      const view =
        Number(lengths[block]) === 0
          ? undefined
          : new DataView((await image.getTileOrStrip(left / blockWidth, top / blockHeight, 0, decoder)).data);
      const blank = heightOf(image.getGDALNoData() ?? 0);
      for (let row = 0; row < rows; row++) {
        for (let column = 0, at = (top + row) * width + left; column < columns; column++, at++)
          data[at] = view
            ? heightOf(read.call(view, (row * blockWidth + column) * pixelBytes, image.littleEndian))
            : blank;
      }
    }
  }
  return data;
}

/** Undefined for an image that is not placed on the Earth. */
function spacingOf(image: GeoTIFFImage, keys: Readonly<Record<string, unknown>>): Heightmap["spacing"] {
  const { fileDirectory: tags } = image;
  if (!tags.hasTag("ModelPixelScale") && !tags.hasTag("ModelTransformation")) return undefined;
  const [x, z] = image.getResolution().map(Math.abs);
  if (!(x > 0 && z > 0 && Number.isFinite(x * z))) return undefined;
  if (keys.GTModelTypeGeoKey === GEOGRAPHIC) {
    const [, south, , north] = image.getBoundingBox();
    return spacingOfDegrees(x, z, (south + north) / 2);
  }
  const metres = METRES_PER_UNIT[Number(keys.ProjLinearUnitsGeoKey)] ?? 1;
  return { x: x * metres, z: z * metres };
}

export async function readTiff(file: Uint8Array, name: string): Promise<Heightmap> {
  const isWhole = file.byteLength === file.buffer.byteLength;
  const tiff = await fromArrayBuffer((isWhole ? file : new Uint8Array(file)).buffer as ArrayBuffer);
  // The lists that it would leave for later it reads as little-endian, whatever the file is.
  tiff.parser.eager = true;
  const image = await tiff.getImage();
  const [width, height, bits] = [image.getWidth(), image.getHeight(), image.getBitsPerSample()];
  checkSize(name, width, height);
  const colors = image.fileDirectory.getValue("PhotometricInterpretation");
  if (bits % 8 !== 0 || colors === PALETTE)
    throw invalidFile(
      name,
      `is a ${colors === PALETTE ? "palette" : `${bits}-bit`} TIFF, which cannot be read. Save it as grey of 8, 16 or 32 bits.`,
    );

  const keys: Readonly<Record<string, unknown>> = image.getGeoKeys() ?? {};
  const spacing = spacingOf(image, keys);
  const format = image.getSampleFormat();
  const isPlaced = spacing !== undefined || image.fileDirectory.hasTag("GeoKeyDirectory");
  const unit = isPlaced
    ? "metres"
    : format === UNSIGNED
      ? "normalized"
      : format === FLOAT
        ? "stored"
        : "metres";

  const { SCALE = 1, OFFSET = 0, UNITTYPE } = (await image.getGDALMetadata(0)) ?? {};
  const isInFeet = typeof UNITTYPE === "string" && /^(ft|foot|feet|us survey foot)$/i.test(UNITTYPE);
  const metres = METRES_PER_UNIT[Number(keys.VerticalUnitsGeoKey)] ?? (isInFeet ? 0.3048 : 1);
  const white = 256 * (bits > 8 ? 256 : 1) * (bits > 16 ? 65536 : 1) - 1;
  const normalizing = colors === WHITE_IS_ZERO ? [-1 / white, 1] : [1 / white, 0];
  const [scale, offset] =
    unit === "normalized" ? normalizing : [Number(SCALE) * metres, Number(OFFSET) * metres];
  const stated = image.getGDALNoData() ?? NaN;
  const noData = format === FLOAT && bits === 32 ? Math.fround(stated) : stated;
  const data = await readBand(image, name, (stored) =>
    stored === noData ? NaN : offset + scale * heightOrGap(stored),
  );
  return { width, height, data, unit, ...(spacing && { spacing }) };
}
