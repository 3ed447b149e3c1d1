/** The benchmarks that also run in a page. They use the source, because they reach into the stream. */
import * as BABYLON from "@babylonjs/core";
import * as worldstream from "../../plugin/index.ts";
import { partsOfStream } from "../../plugin/world-stream.ts";
import * as digging from "./dig-session.js";
import * as flight from "./flight.js";
import * as loading from "./loading.js";
import * as saves from "./saves.js";

const kit = { BABYLON, ...worldstream, partsOfStream };

export const measureFlight = (settings) => flight.measureFlight(kit, settings);
export const measureLoading = (settings) => loading.measureLoading(kit, settings);
export const measureDigging = (settings) => digging.measureDigging(kit, settings);
export const measureSaves = () => saves.measureSaves(kit, kit.browserStore("bench"));
