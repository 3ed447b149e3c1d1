/** A lock among the tabs of one origin, which the browser frees when its page goes. */
import { LOCK_PATIENCE_MS } from "./store.js";

type Unlock = () => void;

function takeWebLock(name: string, options: LockOptions): Promise<Unlock | undefined> {
  return new Promise((resolve) => {
    navigator.locks
      .request(name, options, (lock) => (lock ? new Promise<void>(resolve) : resolve(undefined)))
      .catch(() => resolve(undefined));
  });
}

/** A database cannot be deleted while a page has it open. So the page that deletes it and makes it anew is alone with it. */
function takeDatabaseLock(name: string): Promise<Unlock | undefined> {
  return new Promise((resolve, reject) => {
    let [isNew, isLate] = [false, false];
    const timer = setTimeout(() => {
      isLate = true;
      resolve(undefined);
    }, 3 * LOCK_PATIENCE_MS);
    indexedDB.deleteDatabase(name);
    const request = indexedDB.open(name);
    request.onupgradeneeded = () => {
      clearTimeout(timer);
      isNew = true;
    };
    request.onerror = () => reject(request.error ?? new Error("The lock could not be opened."));
    request.onsuccess = () => {
      const database = request.result;
      if (isNew && !isLate) return resolve(() => database.close());
      database.close();
      resolve(undefined);
    };
  });
}

/** Returns the function that frees it, or undefined if another page keeps it. */
export async function lockSlot(slot: string): Promise<Unlock | undefined> {
  const name = `babylon-worldstream lock ${slot}`;
  // A page on plain HTTP, as when a phone plays from a developer's machine, has no Web Locks.
  if (!navigator.locks) return takeDatabaseLock(name);
  return (
    (await takeWebLock(name, { signal: AbortSignal.timeout(LOCK_PATIENCE_MS) })) ??
    // On a busy machine the time may have run out before the browser answered.
    takeWebLock(name, { ifAvailable: true })
  );
}
