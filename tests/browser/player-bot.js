/**
 * A player for the level, which runs in the page. It acts through keyboard and pointer events alone, and steers by the
 * road and by the marker on the screen. Time passes in fixed ticks, and nothing is drawn but by `catchUp`.
 */
export function installBot() {
  const { level } = globalThis;
  const { stage, stream, player } = level;
  const { scene, camera } = stage;
  const { world } = stream;
  const canvas = document.getElementById("view");
  const marker = document.getElementById("marker");
  const TICK = 0.016;
  const RADIANS_PER_PIXEL = 0.0022;
  const MAX_TURN = 0.12;
  /** Heights above the feet. */
  const BODY = [0.15, 0.9, 1.65];
  const record = { ticks: 0, walked: 0, longestStride: 0, buried: [] };

  scene.useConstantAnimationDeltaTime = true;

  const channel = new MessageChannel();
  const letWorkersAnswer = () =>
    new Promise((resume) => {
      channel.port1.onmessage = resume;
      channel.port2.postMessage(0);
    });

  /** All that `scene.render()` does but the drawing. */
  async function tick() {
    const before = player.feet;
    scene.animate();
    scene.onBeforeRenderObservable.notifyObservers(scene);
    stage.adjustEyes(world, TICK);
    if (scene.particlesEnabled) for (const particles of scene.particleSystems) particles.animate(true);

    const { x, y, z } = player.feet;
    record.ticks++;
    record.walked += Math.hypot(x - before.x, z - before.z);
    record.longestStride = Math.max(record.longestStride, player.feet.subtract(before).length());
    if (BODY.some((height) => world.isSolid({ x, y: y + height, z }))) record.buried.push({ x, y, z });
    if (record.ticks % 4 === 0) await letWorkersAnswer();
  }

  /** `act` is called before each tick, until `isDone`. */
  async function until(isDone, seconds, act) {
    // It moves with each tick, and would have the page laid out and painted as often.
    marker.style.display = "none";
    for (let left = seconds; !isDone(); left -= TICK) {
      if (left < 0) throw new Error(`Stuck at ${player.feet}, told: ${text("hint")} Waiting for ${isDone}`);
      act?.();
      await tick();
    }
    marker.style.display = "";
  }

  const text = (id) => document.getElementById(id).textContent;
  const key = (code, isDown) =>
    canvas.dispatchEvent(new KeyboardEvent(isDown ? "keydown" : "keyup", { code, bubbles: true }));
  const pointer = (type, init) =>
    canvas.dispatchEvent(new PointerEvent(type, { pointerType: "mouse", bubbles: true, ...init }));

  /** Says whether the turn is made. */
  function turnBy(right, down) {
    const [movementX, movementY] = [right, down].map((angle) =>
      Math.round(Math.max(-MAX_TURN, Math.min(MAX_TURN, angle)) / RADIANS_PER_PIXEL),
    );
    pointer("pointermove", { movementX, movementY, buttons: 1 });
    return Math.hypot(right, down) < 0.02;
  }

  function face({ x, y, z }) {
    const [east, up, north] = [x - camera.position.x, y - camera.position.y, z - camera.position.z];
    const turn = Math.atan2(east, north) - camera.rotation.y;
    const pitch = -Math.atan2(up, Math.hypot(east, north));
    return turnBy(Math.atan2(Math.sin(turn), Math.cos(turn)), pitch - camera.rotation.x);
  }

  function faceMarker() {
    const { left, top } = marker.style;
    return turnBy((parseFloat(left) - 50) / 150, (parseFloat(top) - 50) / 250);
  }

  async function holding(codes, action) {
    const set = (code, isDown) =>
      code === "mouse" ? pointer(isDown ? "pointerdown" : "pointerup", { button: 0 }) : key(code, isDown);
    for (const code of codes) set(code, true);
    await action();
    for (const code of codes) set(code, false);
  }

  function wait(seconds, act) {
    const end = record.ticks + seconds / TICK;
    return until(() => record.ticks >= end, Infinity, act);
  }

  async function draw() {
    await scene.whenReadyAsync();
    await new Promise(requestAnimationFrame);
    scene.getEngine().beginFrame();
    level.frame();
    scene.getEngine().endFrame();
  }

  globalThis.bot = {
    record,
    text,
    until,
    wait,
    holding,
    face,
    faceMarker,
    /** To the marker, in whole metres. */
    range: () => parseInt(text("range")),
    isTold: (words) => () => `${text("title")} ${text("hint")}`.includes(words),
    tap: (code) => holding([code], tick),
    lookAt: (point) => wait(0.6, () => (point ? face(point) : faceMarker())),
    walk: (isDone, seconds, steer = faceMarker) => holding(["KeyW"], () => until(isDone, seconds, steer)),

    /** Runs along the middle of a road. */
    follow(name, isDone, seconds) {
      const { spline } = world.roads.find((road) => road.name === name);
      const steer = () => {
        const ahead = spline.pointAt(Math.min(spline.closestTo(player.feet).distance + 7, spline.length));
        face({ ...ahead, y: ahead.y + 1.5 });
      };
      return holding(["KeyW", "ShiftLeft"], () => until(isDone, seconds, steer));
    },

    /** Pushes north toward a point on the floor with the tool going, and works at whatever is nearest in the body's way. */
    digToward(goal, isDone, seconds) {
      const aim = () => {
        const { x, y, z } = player.feet;
        const hits = [-0.45, 0, 0.45].flatMap((side) =>
          [0.4, 0.9, 1.4, 1.9].map((height) =>
            world.raycast({ x: x + side, y: y + height, z }, { x: 0, y: 0, z: 1 }, 1),
          ),
        );
        const [nearest] = hits
          .filter((hit) => hit && hit.material !== "rock")
          .sort((a, b) => a.distance - b.distance);
        const underfoot = y > goal.y + 1 && { x, y, z: z + 0.8 };
        const turn = Math.floor(record.ticks / 60) % 3;
        face([nearest?.point, underfoot][turn] || { ...goal, y: goal.y + 1.6 });
      };
      return holding(["KeyW", "mouse"], () => until(isDone, seconds, aim));
    },

    /** Waits for the view to arrive, as it would have at a player's pace, and may draw it once. */
    async catchUp(isDrawn) {
      const wasSolid = scene.physicsEnabled;
      const budget = stream.frameBudgetMs;
      scene.physicsEnabled = false;
      stream.frameBudgetMs = 50;
      await stream.whenIdle();
      if (isDrawn) await draw();
      stream.frameBudgetMs = budget;
      scene.physicsEnabled = wasSolid;
    },
  };
}
