/** An edit of any kind near the ground. It uses exact arithmetic alone, so that every engine makes the same one. */
export function randomEdit(world, random, span) {
  const between = (low, high) => low + (high - low) * random();
  const { cellSize, materials } = world.definition;
  // A third of all points are round numbers, where samples lie exactly on a brush's surface.
  const snap = random() < 0.33 ? Math.round : (value) => value;
  const point = (x, z) => ({ x: snap(x), y: snap(world.heightAt(x, z) + between(-5, 2)), z: snap(z) });
  const center = point(between(-span, span), between(-span, span));
  const near = () => point(center.x + between(-4, 4), center.z + between(-4, 4));
  const radius = Math.max(snap(between(cellSize, 3)), cellSize);
  const breakable = materials.filter(({ unbreakable }) => !unbreakable);
  const material = breakable[Math.floor(random() * breakable.length)].name;
  const shape = [
    undefined,
    undefined,
    { type: "capsule", to: near() },
    { type: "box" },
    { type: "box", size: { x: 5, y: 2, z: 2.5 }, rotation: { x: random(), y: random(), z: random(), w: 1 } },
  ][Math.floor(random() * 5)];
  const edits = [
    ...Array(4).fill({ op: "dig", center, radius, shape }),
    ...Array(3).fill({ op: "fill", center, radius, shape, material }),
    { op: "dig", center, radius, work: between(0.1, 2) },
    { op: "dig", center, radius, only: [material] },
    { op: "paint", center, radius, shape, material },
    { op: "raise", center, radius, amount: between(0, 2) },
    { op: "lower", center, radius, amount: between(0, 2), falloff: 0 },
    { op: "flatten", center, radius, height: center.y },
    { op: "smooth", center, radius },
    { op: "impact", center: { ...center, y: world.heightAt(center.x, center.z) }, radius, scorch: material },
    { op: "stroke", brush: { op: "dig", radius }, paths: [[center, near(), near()]] },
  ];
  return edits[Math.floor(random() * edits.length)];
}
