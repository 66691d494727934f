import * as v from 'valibot';
import { COLLECTOR_NAMES, collectorsTaking, takesOption } from '../catalog/launchers';
import { MEASURE_NAMES } from '../catalog/measures';
import { CONSOLES, DEFAULT_COLLECTOR, RANGES, type Attributes } from '../protocol/debug';
import { TEST_RUNNERS } from '../protocol/tests';
import { withCapitalDrives } from './drive-letters';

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

const measure = v.picklist(MEASURE_NAMES, `one or more of ${MEASURE_NAMES.join(', ')}`);
/** A single name needs no brackets. */
const measures = v.pipe(
  v.unknown(),
  v.transform((value): unknown[] => (Array.isArray(value) ? value : [value])),
  v.array(measure),
);

const testChoice = v.object(
  {
    runner: v.picklist(TEST_RUNNERS, `one of ${TEST_RUNNERS.join(', ')}`),
    isSuite: v.boolean('true or false'),
    pattern: text,
    parentPatterns: words,
    entryPattern: text,
    hasNamesake: v.boolean('true or false'),
  },
  'left to the Profile lens above a test',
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
  measure: v.optional(measures),
  events: v.optional(words),
  keepAllTiers: v.optional(v.boolean('true or false')),
  vtunePath: v.optional(text),
  vtuneAnalysis: v.optional(text),
  repeat: v.optional(wholeNumber('repeat')),
  test: v.optional(testChoice),
});

const attachSchema = v.object({
  request: v.literal('attach'),
  name: v.optional(text, 'Run'),
  processId: v.optional(wholeNumber('processId')),
  port: v.optional(wholeNumber('port')),
  address: v.optional(text),
  measure: v.optional(measures),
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
  return withCapitalDrives(result.output);
}

function findConflict(attributes: Attributes): string | undefined {
  if (attributes.request === 'attach') {
    const hasOneTarget = (attributes.processId === undefined) !== (attributes.port === undefined);
    return hasOneTarget ? undefined : 'To attach, give either "processId" or "port".';
  }
  const { program, script, runtimeArgs, events, collector = DEFAULT_COLLECTOR } = attributes;
  if (program && script) {
    return 'Give either "program" or "script" in the configuration, not both.';
  }
  if (script && runtimeArgs?.length) {
    return '"runtimeArgs" cannot reach an npm script; put them in NODE_OPTIONS under "env".';
  }
  if (!program && !script && !runtimeArgs?.length && !attributes.runtimeExecutable) {
    return 'The configuration has nothing to run; give it a "program" or an npm "script".';
  }
  if (events?.length && !takesOption(collector, 'events')) {
    const [able] = collectorsTaking('events');
    return `"events" are sampled only by ${able}; add "collector": "${able}" to the configuration.`;
  }
  return undefined;
}
