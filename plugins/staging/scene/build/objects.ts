// Builds each kind of object.
import { about, Node, quote } from "../../../../plugin.ts";
import type { FetchedObject } from "../file/script.ts";
import { buildScatter } from "../scatter/build.ts";
import { FITTED_SLOT, SLOT } from "../stage/slots.ts";
import { Actor, type Workshop } from "./actor.ts";
import { place } from "./labels.ts";
import { buildModel } from "./models.ts";
import { buildCamera, buildLight } from "./optics.ts";
import { buildSurface } from "./surfaces.ts";

function fill(actor: Actor, object: FetchedObject): void {
  switch (object.type) {
    case "group":
      return place(actor, new Node({ name: object.name }), object);
    case "model":
      actor.model = buildModel(actor, object);
      return;
    case "scatter":
      return buildScatter(actor, object);
    case "light":
      return buildLight(actor, object);
    case "camera":
      return buildCamera(actor, object);
    case "input": {
      const slot = new Node(object.fit ? { name: FITTED_SLOT, scale: object.fit } : { name: SLOT });
      // The film shows it on the product, and lasts until its last key.
      actor.motion.follow(object.variant, () => {});
      return place(actor, new Node().add(slot).parent!, object);
    }
    default:
      return buildSurface(actor, object);
  }
}

/** A group comes empty. `path` names the object in errors. */
export function buildObject(workshop: Workshop, object: FetchedObject, path: string): Actor {
  const actor = new Actor(workshop);
  try {
    fill(actor, object);
    return actor;
  } catch (error) {
    actor[Symbol.dispose]();
    throw about(quote(path), error, "INVALID_INPUT");
  }
}
