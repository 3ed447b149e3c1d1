/** AssemblyScript. A bicubic spline on rows of a grid, in doubles. `spline.ts` is its twin. */

const LINE_BYTES = 256 * 8;
// Four lines of nodes, read at the grid's columns.
const LINES = memory.data(4 * LINE_BYTES, 16);

function lineAt(line: i32): usize {
  return LINES + usize(line & 3) * LINE_BYTES;
}

/** Two columns at a time. */
function readLine(into: usize, nodes: usize, starts: usize, weights: usize, stride: i32): void {
  for (let column: usize = 0; column < usize(stride); column += 2) {
    const left = nodes + load<usize>(starts + column * 4) * 8;
    const right = nodes + load<usize>(starts + column * 4, 4) * 8;
    const own = weights + column * 32;
    const leftLow = f64x2.mul(v128.load(own), v128.load(left));
    const leftHigh = f64x2.mul(v128.load(own, 16), v128.load(left, 16));
    const rightLow = f64x2.mul(v128.load(own, 32), v128.load(right));
    const rightHigh = f64x2.mul(v128.load(own, 48), v128.load(right, 16));
    let sum = f64x2.add(f64x2.shuffle(leftLow, rightLow, 0, 2), f64x2.shuffle(leftLow, rightLow, 1, 3));
    sum = f64x2.add(sum, f64x2.shuffle(leftHigh, rightHigh, 0, 2));
    v128.store(into + column * 8, f64x2.add(sum, f64x2.shuffle(leftHigh, rightHigh, 1, 3)));
  }
}

function addProduct(sum: v128, weight: v128, values: usize): v128 {
  return f64x2.add(sum, f64x2.mul(weight, v128.load(values)));
}

/** Pointers are byte offsets. */
export function drawSpline(
  target: usize,
  nodes: usize,
  width: i32,
  columnStarts: usize,
  columnWeights: usize,
  rowStarts: usize,
  rowWeights: usize,
  stride: i32,
  firstRow: i32,
  endRow: i32,
): void {
  let held = -4;
  for (let row = firstRow; row < endRow; row++) {
    const start = load<i32>(rowStarts + row * 4);
    for (let line = start; line < start + 4; line++) {
      if (line < held || line >= held + 4)
        readLine(lineAt(line), nodes + line * width * 8, columnStarts, columnWeights, stride);
    }
    held = start;

    const a = lineAt(start);
    const b = lineAt(start + 1);
    const c = lineAt(start + 2);
    const d = lineAt(start + 3);
    const ofA = v128.load64_splat(rowWeights + row * 32);
    const ofB = v128.load64_splat(rowWeights + row * 32, 8);
    const ofC = v128.load64_splat(rowWeights + row * 32, 16);
    const ofD = v128.load64_splat(rowWeights + row * 32, 24);
    const targetRow = target + row * stride * 4;
    for (let at: usize = 0; at < usize(stride * 8); at += 16) {
      const near = addProduct(f64x2.mul(ofA, v128.load(a + at)), ofB, b + at);
      const sum = addProduct(addProduct(near, ofC, c + at), ofD, d + at);
      v128.store64_lane(targetRow + (at >> 1), f32x4.demote_f64x2_zero(sum), 0);
    }
  }
}
