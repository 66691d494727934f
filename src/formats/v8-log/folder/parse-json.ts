import * as v from 'valibot';

/** What a preload wrote as JSON. `undefined` if it is cut off, or is anything else. */
export function parseJsonAs<Schema extends v.GenericSchema>(
  schema: Schema,
  text: string,
): v.InferOutput<Schema> | undefined {
  try {
    return v.parse(schema, JSON.parse(text));
  } catch {
    return undefined;
  }
}
