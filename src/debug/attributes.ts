import * as v from 'valibot';
import { CONSOLES, RANGES, type Attributes } from '../protocol/debug';
import { COLLECTOR_NAMES } from '../record/collector';

const text = v.string('text');
const words = v.array(v.string('a list of strings'), 'a list of strings');

/** A variable such as `${input:port}` can only give a string, so digits are taken as well. */
function wholeNumber(attribute: keyof typeof RANGES): v.GenericSchema<unknown, number> {
  const [least, most] = RANGES[attribute];
  const expected = `a whole number from ${least} to ${most}`;
  return v.pipe(
    v.union([v.number(), v.string()], expected),
    v.transform(Number),
    v.check((value) => Number.isInteger(value) && value >= least && value <= most, expected),
  );
}

const variable = v.nullable(
  v.pipe(v.union([v.string(), v.number(), v.boolean()], 'text or null'), v.transform(String)),
);

const launchSchema = v.object({
  request: v.literal('launch'),
  name: v.optional(text, 'Run'),
  program: v.optional(text),
  script: v.optional(text),
  args: v.optional(words),
  cwd: v.optional(text),
  env: v.optional(v.record(v.string(), variable, 'an object of names and values')),
  port: v.optional(wholeNumber('port')),
  runtimeExecutable: v.optional(text),
  runtimeArgs: v.optional(words),
  console: v.optional(v.picklist(CONSOLES, `one of ${CONSOLES.join(', ')}`)),
  collector: v.optional(v.picklist(COLLECTOR_NAMES, `one of ${COLLECTOR_NAMES.join(', ')}`)),
  interval: v.optional(wholeNumber('interval')),
  events: v.optional(words),
  keepAllTiers: v.optional(v.boolean('true or false')),
  vtunePath: v.optional(text),
  vtuneAnalysis: v.optional(text),
  repeat: v.optional(wholeNumber('repeat')),
});

const attachSchema = v.object({
  request: v.literal('attach'),
  name: v.optional(text, 'Run'),
  processId: v.optional(wholeNumber('processId')),
  port: v.optional(wholeNumber('port')),
  address: v.optional(text),
  interval: v.optional(wholeNumber('interval')),
});

/** Throws one sentence that names the attribute at fault. */
export function parseAttributes(request: Attributes['request'], configuration: object): Attributes {
  const schema = request === 'launch' ? launchSchema : attachSchema;
  const result = v.safeParse(schema, { ...configuration, request });
  if (!result.success) {
    const [issue] = result.issues;
    throw new Error(`"${v.getDotPath(issue)}" in the configuration must be ${issue.message}.`);
  }
  const conflict = findConflict(result.output);
  if (conflict) {
    throw new Error(conflict);
  }
  return result.output;
}

function findConflict(attributes: Attributes): string | undefined {
  if (attributes.request === 'attach') {
    const hasOneTarget = (attributes.processId === undefined) !== (attributes.port === undefined);
    return hasOneTarget ? undefined : 'To attach, give either "processId" or "port".';
  }
  const { program, script, runtimeArgs, events, collector } = attributes;
  if (program && script) {
    return 'Give either "program" or "script" in the configuration, not both.';
  }
  if (script && runtimeArgs?.length) {
    return '"runtimeArgs" cannot reach an npm script; put them in NODE_OPTIONS under "env".';
  }
  if (!program && !script && !runtimeArgs?.length && !attributes.runtimeExecutable) {
    return 'The configuration has nothing to run; give it a "program" or an npm "script".';
  }
  if (events?.length && collector !== 'perf') {
    return '"events" are sampled only by perf; add "collector": "perf" to the configuration.';
  }
  return undefined;
}
