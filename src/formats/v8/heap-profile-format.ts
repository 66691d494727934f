import { basename } from 'node:path';
import * as v from 'valibot';
import { InputError } from '../../model/input-error';
import { knowledge, RETAINED_METRIC } from '../../model/measurements';
import { NONE, type StackIndex } from '../../model/profile';
import { SampleList } from '../../model/sample-list';
import type { Format } from '../format';
import { collectBytes } from '../io/collect-bytes';
import { addPlaceholder } from '../placeholders';
import { addFunction, NO_SCRIPT_ID } from './call-frame';
import { importedScripts } from './imported-scripts';
import { threadOfFile } from './v8-json-format';

/** It is parsed as one string. A real one has a few megabytes. */
const MOST_BYTES = 256 * 2 ** 20;

/** Children are checked one level at a time, so that no depth of the tree overflows the stack. */
const nodeSchema = v.object({
  callFrame: v.object({
    functionName: v.optional(v.string(), ''),
    scriptId: v.optional(
      v.pipe(v.union([v.string(), v.number()]), v.transform(String)),
      NO_SCRIPT_ID,
    ),
    url: v.optional(v.string(), ''),
    lineNumber: v.optional(v.number(), -1),
    columnNumber: v.optional(v.number(), -1),
  }),
  selfSize: v.pipe(v.number(), v.finite(), v.minValue(0)),
  children: v.optional(v.array(v.unknown()), []),
});
const treeSchema = v.object({ head: v.unknown() });
/** An inspector's reply that was saved whole has the tree under `profile`. */
const fileSchema = v.union([
  v.pipe(
    v.object({ profile: treeSchema }),
    v.transform(({ profile }) => profile),
  ),
  treeSchema,
]);

type HeapNode = v.InferOutput<typeof nodeSchema> & { parent: number };

/** What V8's sampling heap profiler gives, as `node --heap-prof` and Chrome save it. */
export const heapProfileFormat: Format = {
  name: '.heapprofile',
  recognises(head) {
    const text = new TextDecoder().decode(head);
    return [/^\s*\{/, /"head"\s*:\s*\{/, /"selfSize"\s*:/].every((sign) => sign.test(text));
  },

  async read(input, builder) {
    const { path } = input;
    const nodes = nodesIn(new TextDecoder().decode(await collectBytes(input, MOST_BYTES)));
    if (!nodes) {
      throw new InputError(
        `${path} is a heap profile that is incomplete or damaged; copy or record it again.`,
      );
    }
    const urls = nodes.map(({ callFrame }) => callFrame.url);
    const scriptOf = importedScripts(builder, { urls, source: path });
    const samples = new SampleList('events');
    const values = samples.valuesOf(builder.addMetric(RETAINED_METRIC));
    const stacks: StackIndex[] = [];
    for (const { callFrame, selfSize, parent } of nodes) {
      const func = addFunction(callFrame, builder, scriptOf);
      const caller = stacks[parent] ?? NONE;
      const stack = func === NONE ? caller : builder.stacks.add(builder.frames.add(func), caller);
      stacks.push(stack);
      if (selfSize > 0) {
        values.set(
          samples.add(stack === NONE ? addPlaceholder(builder, '(program)') : stack),
          selfSize,
        );
      }
    }
    builder.addThread(threadOfFile(path), knowledge({ time: false, sampleCounts: false }), samples);
    builder.warn(
      `${basename(path)} counts an inlined function as its caller, and has dead objects too if it was recorded with that option.`,
    );
  },
};

/** A node comes before its children. `undefined` if the text is no such tree. */
function nodesIn(text: string): HeapNode[] | undefined {
  const file = v.safeParse(v.pipe(v.string(), v.parseJson(), fileSchema), text);
  if (!file.success) {
    return undefined;
  }
  const nodes: HeapNode[] = [];
  const pending = [{ value: file.output.head, parent: NONE }];
  // The loop also visits the children that it adds.
  for (const { value, parent } of pending) {
    const node = v.safeParse(nodeSchema, value);
    if (!node.success) {
      return undefined;
    }
    node.output.children.forEach((child) => pending.push({ value: child, parent: nodes.length }));
    nodes.push({ ...node.output, parent });
  }
  return nodes;
}
