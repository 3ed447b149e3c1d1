/** GeoTIFF and plain TIFF heightmaps, read with geotiff.js: the first band of the first image. */
import { fromArrayBuffer, getDecoder, type BaseDecoder, type GeoTIFF, type GeoTIFFImage } from "geotiff";
import type { Decoded, Facts } from "./decoded.js";
import { checkSize, heightOrGap, inflateBlock, invalidFile } from "./file.js";
import type { Reading } from "./reading.js";
import {
  checkLzw,
  DEFLATE,
  LERC,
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
/** Of a further sample: premultiplied, or not. */
const ALPHAS = [1, 2];
const [OVERVIEW, MASK] = [1, 4];
/** A mask comes after the image and its overviews at the latest. */
const MOST_IMAGES = 64;
/** What LERC's blobs are packed with in turn. */
const [LERC_DEFLATE, LERC_ZSTANDARD] = [1, 2];
/** Of one strip or tile. A whole map of doubles fits. */
const MAX_BLOCK_BYTES = 8 * 8193 * 8193;
/** A tile may be larger than a small image. */
const WIDEST_SPARE_TILE = 4096;

async function createDecoder(image: GeoTIFFImage, name: string): Promise<BaseDecoder> {
  const { fileDirectory: tags, littleEndian: isLittle } = image;
  const compression = tags.getValue("Compression") ?? UNPACKED;
  if (![UNPACKED, LZW, PACK_BITS, LERC, ZSTANDARD, ...DEFLATE].includes(compression))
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
  const most = Math.ceil(shape.rowSamples * shape.sampleBytes) * tileHeight;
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
    if (compression === LERC) {
      const [, packing] = (tags.getValue("LercParameters") ?? []) as ArrayLike<number> & Iterable<number>;
      const [bytes, longest] = [new Uint8Array(packed), 2 * most + 1024];
      const blob =
        packing === LERC_DEFLATE
          ? inflateBlock(bytes, longest)
          : packing === LERC_ZSTANDARD
            ? await unpackZstandard(bytes, longest)
            : bytes;
      const noData = image.getGDALNoData() ?? 0;
      return (await import("./lerc.js")).unpackLerc(blob, name, {
        ...shape,
        columns: tileWidth,
        rows: tileHeight,
        noData,
      });
    }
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

/** Block by block, so that no more than one is unpacked at a time. `convert` makes what is stored of each sample. */
async function readBand<Samples extends Float32Array | Float64Array | Uint8Array>(
  image: GeoTIFFImage,
  name: string,
  band: number,
  Samples: new (length: number) => Samples,
  convert: (stored: number) => number,
): Promise<Samples> {
  const [width, height] = [image.getWidth(), image.getHeight()];
  const [blockWidth, blockHeight] = [image.getTileWidth(), image.getTileHeight()];
  const decoder = await createDecoder(image, name);
  const read = image.getReaderForSample(band);
  const isPlanar = image.planarConfiguration === 2;
  const pixelBytes = isPlanar ? image.getSampleByteSize(band) : image.getBytesPerPixel();
  const first = isPlanar ? 0 : band * image.getSampleByteSize(0);
  const lengths = await image.fileDirectory.loadValue(image.isTiled ? "TileByteCounts" : "StripByteCounts");
  const blocks = Math.ceil(width / blockWidth) * Math.ceil(height / blockHeight);
  let block = isPlanar ? band * blocks : 0;
  if (!lengths || lengths.length < block + blocks) throw new Error("it lists too few blocks");

  const data = new Samples(width * height);
  const blank = convert(image.getGDALNoData() ?? 0);
  for (let top = 0; top < height; top += blockHeight) {
    for (let left = 0; left < width; left += blockWidth, block++) {
      const [columns, rows] = [Math.min(blockWidth, width - left), Math.min(blockHeight, height - top)];
      // A sparse file leaves out the blocks that hold no data.
      const view =
        Number(lengths[block]) === 0
          ? undefined
          : new DataView(
              (await image.getTileOrStrip(left / blockWidth, top / blockHeight, band, decoder)).data,
            );
      for (let row = 0; row < rows; row++) {
        for (let column = 0, at = (top + row) * width + left; column < columns; column++, at++)
          data[at] = view
            ? convert(read.call(view, first + (row * blockWidth + column) * pixelBytes, image.littleEndian))
            : blank;
      }
    }
  }
  return data;
}

/** From a mask among the further images, or else from an alpha band. */
async function readMask(tiff: GeoTIFF, image: GeoTIFFImage, name: string): Promise<Uint8Array | undefined> {
  const isThere = (stored: number): number => Number(stored !== 0);
  for (
    let index = 1, other = image;
    index < MOST_IMAGES && other.fileDirectory.nextIFDByteOffset !== 0;
    index++
  ) {
    other = await tiff.getImage(index);
    const kind = Number(other.fileDirectory.getValue("NewSubfileType") ?? 0);
    if (
      (kind & (MASK | OVERVIEW)) === MASK &&
      other.getWidth() === image.getWidth() &&
      other.getHeight() === image.getHeight()
    )
      return readBand(other, name, 0, Uint8Array, isThere);
  }
  const extras = [...((await image.fileDirectory.loadValue("ExtraSamples")) ?? [])];
  const extra = extras.findIndex((kind) => ALPHAS.includes(kind));
  const band = image.getSamplesPerPixel() - extras.length + extra;
  return extra >= 0 && band > 0 ? readBand(image, name, band, Uint8Array, isThere) : undefined;
}

async function factsOf(image: GeoTIFFImage, { readAs }: Reading): Promise<Facts> {
  return readAs
    ? (await import("./first-release.js")).describeTiffAsFirstRelease(image)
    : (await import("./geo/tiff-facts.js")).describeTiff(image);
}

export async function readTiff(file: Uint8Array, name: string, reading: Reading): Promise<Decoded> {
  const isWhole = file.byteLength === file.buffer.byteLength;
  const tiff = await fromArrayBuffer((isWhole ? file : new Uint8Array(file)).buffer as ArrayBuffer);
  // The lists that it would leave for later it reads as little-endian, whatever the file is.
  tiff.parser.eager = true;
  const image = await tiff.getImage();
  const { fileDirectory: tags } = image;
  const [width, height, bits] = [image.getWidth(), image.getHeight(), image.getBitsPerSample()];
  checkSize(name, width, height);
  const colors = tags.getValue("PhotometricInterpretation");
  const format = image.getSampleFormat();
  if (bits % 8 !== 0 || (bits > 32 && format !== FLOAT) || colors === PALETTE)
    throw invalidFile(
      name,
      `is a ${colors === PALETTE ? "palette" : `${bits}-bit${format === FLOAT ? "" : " integer"}`} TIFF, which cannot be read. Save it as grey of 8, 16 or 32 bits.`,
    );

  const facts = await factsOf(image, reading);
  const isPlaced =
    facts.placing !== undefined || tags.hasTag("GeoKeyDirectory") || tags.hasTag("ModelTransformation");
  const unplacedUnit = format === UNSIGNED ? "normalized" : format === FLOAT ? "stored" : "metres";
  const Samples = bits > (format === FLOAT ? 32 : 16) ? Float64Array : Float32Array;
  return {
    width,
    height,
    // The sum turns −0 into 0, which a save's fingerprint tells apart.
    data: await readBand<Float32Array | Float64Array>(
      image,
      name,
      0,
      Samples,
      (stored) => 0 + heightOrGap(stored),
    ),
    mask: reading.readAs ? undefined : await readMask(tiff, image, name),
    unit: isPlaced ? "metres" : unplacedUnit,
    white: 256 * (bits > 8 ? 256 : 1) * (bits > 16 ? 65536 : 1) - 1,
    isZeroWhite: colors === WHITE_IS_ZERO,
    facts,
  };
}
