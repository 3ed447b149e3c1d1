import type { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";

/**
 * The bodies of a physics engine that are not the stream's. Nearly all of a large world's are, so only the end of the engine's list
 * is read, where Babylon adds bodies. The whole is searched again if its length shows that one of the others has left.
 */
export class OtherBodies {
  readonly #isOurs: (body: PhysicsBody) => boolean;
  #listed = new WeakSet<PhysicsBody>();
  #length = 0;
  #others: PhysicsBody[] = [];

  constructor(isOurs: (body: PhysicsBody) => boolean) {
    this.#isOurs = isOurs;
  }

  among(bodies: readonly PhysicsBody[]): PhysicsBody[] {
    let known = bodies.length;
    while (known > 0 && !this.#listed.has(bodies[known - 1])) known--;
    const isContinued = known === this.#length;
    if (isContinued && known === bodies.length) return this.#others;
    const added = bodies.slice(isContinued ? known : 0);
    for (const body of bodies.slice(known)) this.#listed.add(body);
    this.#length = bodies.length;
    this.#others = [...(isContinued ? this.#others : []), ...added.filter((body) => !this.#isOurs(body))];
    return this.#others;
  }

  /** One of the stream's own bodies leaves the list. */
  noteRemoved(body: PhysicsBody): void {
    if (this.#listed.delete(body)) this.#length--;
  }

  clear(): void {
    [this.#listed, this.#length, this.#others] = [new WeakSet(), 0, []];
  }
}
