// From a request's body to a model.
import { BacklotError, checkArgument } from "../base/errors.ts";
import { quote } from "../base/names.ts";
import { bundle } from "../batch/bundle.ts";
import type { ModelBytes } from "../data/asset.ts";
import { modelOf, UNNAMED } from "../data/bytes.ts";
import { checkLimit, limited, type Limits } from "../data/limits.ts";

async function filesIn(form: Response): Promise<File[]> {
  const entries = await form.formData().catch(() => {
    throw new BacklotError("INVALID_ARGUMENT", "the body is not the form that its Content-Type says it is");
  });
  return [...entries].map(([field, value]) => {
    checkArgument(value instanceof File, `the form's ${quote(field)} is not a file. Options go in the query.`);
    return value;
  });
}

/** Several files are read as a zip of them would be, which finds the model among them and its textures. */
export async function modelIn(
  request: Request,
  name: string | null,
  limits: Limits,
  signal: AbortSignal,
): Promise<ModelBytes> {
  checkLimit(limits, "fileBytes", Number(request.headers.get("content-length")));
  const bytes = request.body ? await limited(request.body, limits, signal).bytes() : new Uint8Array();
  checkArgument(bytes.length > 0, "the request has no body. Send the model as it is, or a form of its files.");
  const type = request.headers.get("content-type") ?? "";
  if (!/^multipart\/form-data/i.test(type)) return { name: name || UNNAMED, bytes };

  const files = await Promise.all(
    (await filesIn(new Response(bytes, { headers: { "content-type": type } }))).map(modelOf),
  );
  checkArgument(files.length > 0, "the form holds no file");
  const [twice] = [...Map.groupBy(files, ({ name }) => name)].find(([, { length }]) => length > 1) ?? [];
  checkArgument(twice === undefined, `the form holds two files called ${quote(twice)}`);
  return files.length === 1 ? { ...files[0], name: name || files[0].name } : bundle(files as never, name || UNNAMED);
}
