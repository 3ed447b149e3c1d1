import { messageOf, WorldError } from "./errors.js";

/** Runs a dynamic `import()`. `subject` says what the module is for. */
export async function loadModule<Module>(subject: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (cause) {
    throw new WorldError(
      "load-failed",
      `The code for ${subject} could not be loaded (${messageOf(cause)}). ` +
        "Check the connection and that all of the build's files are deployed, and reload the page.",
      { cause },
    );
  }
}
