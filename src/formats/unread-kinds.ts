/**
 * Files that a user may take for a profile but Heatline cannot read. The refusal names the kind.
 */

interface UnreadKind {
  /** Completes "The file is …". */
  name: string;
  wayOut: string;
  /** Each must match the start of the file, read as Latin-1. */
  signs: RegExp[];
}

const RECORD = 'record the program with `heatline record`';
const OPEN_ORIGINAL = `open the profile that it was made from, or ${RECORD}`;
const OPEN_MEMORY_PANEL = "open it in the Memory panel of Chrome's DevTools";
const UNPACK = 'unpack it and open what is inside';

const JSON_OBJECT = /^(\xef\xbb\xbf)?\s*\{/;
/**
 * JSON that is no `.cpuprofile` or trace. Those may contain any key, so they are ruled out first.
 */
const OTHER_JSON = /^(?![^]*"(callFrame|traceEvents|ph)"\s*:)(\xef\xbb\xbf)?\s*[[{]/;

/** These would pass for damaged files of a format that Heatline reads. */
const LOOK_ALIKES: UnreadKind[] = [
  {
    name: 'a Hermes profile',
    wayOut: 'open it in speedscope',
    signs: [
      JSON_OBJECT,
      /"samples"\s*:\s*\[\s*\{[^{}]*"sf"\s*:|"samples"\s*:\s*\[\s*\]\s*,\s*"stackFrames"/,
    ],
  },
  {
    name: 'a heap snapshot',
    wayOut: `${OPEN_MEMORY_PANEL}, or record the program with \`heatline record --measure retained\``,
    signs: [OTHER_JSON, /^[^{]*\{\s*"snapshot"\s*:\s*\{/],
  },
  {
    name: 'a speedscope file',
    wayOut: OPEN_ORIGINAL,
    signs: [
      OTHER_JSON,
      /speedscope\.app\\?\/file-format|"shared"\s*:\s*\{\s*"frames"|"type"\s*:\s*"(sampled|evented)"/,
    ],
  },
  {
    name: 'a Firefox Profiler file',
    wayOut: `open it in the Firefox Profiler, or ${RECORD}`,
    signs: [OTHER_JSON, /"(preprocessedProfileVersion|stackwalk|stackTable)"\s*:/],
  },
  {
    name: 'a profile from the JS Self-Profiling API',
    wayOut: "save a trace from the Performance panel of Chrome's DevTools instead",
    signs: [OTHER_JSON, /"resourceId"\s*:|"stackId"\s*:/],
  },
  {
    name: "a recording of Safari's Web Inspector",
    wayOut: `import it there, or ${RECORD}`,
    signs: [OTHER_JSON, /"recording"\s*:\s*\{\s*"displayName"/],
  },
  {
    name: 'a Perfetto trace',
    wayOut: 'record or convert it to a trace in JSON',
    // The start of the marker that Perfetto writes for readers to find their place by.
    signs: [/^\n/, /\x82Gzv\xb2\x8dB\xba/],
  },
  {
    name: 'a flame graph from Pyroscope',
    wayOut: 'export it as pprof instead',
    signs: [OTHER_JSON, /"flamebearer"\s*:/],
  },
  {
    name: 'a coverage report',
    wayOut: `it has no times, so ${RECORD}`,
    signs: [OTHER_JSON, /"(statementMap|isBlockCoverage)"\s*:/],
  },
  {
    name: 'the output of `node --prof-process`',
    wayOut: 'open the V8 log that it was made from',
    signs: [
      /^\s*\{\s*"code"\s*:\s*\[\s*\{\s*"name"|^(.*\r?\n){0,50}Statistical profiling result from /,
    ],
  },
  {
    name: 'a recording of perf',
    wayOut: 'record the program with `heatline record --collector perf`',
    signs: [/^PERFILE2/],
  },
];

/** These are looked for only in a file that no reader recognises. */
const OTHERS: UnreadKind[] = [
  { name: 'a ZIP archive', wayOut: UNPACK, signs: [/^PK\cC\cD/] },
  { name: 'a tar archive', wayOut: UNPACK, signs: [/^[^]{257}ustar/] },
  {
    name: 'a file packed with zstd, xz or bzip2',
    wayOut: UNPACK,
    signs: [/^(\(\xb5\/\xfd|\xfd7zXZ|BZh\d1AY)/],
  },
  {
    name: 'the output of `perf script`',
    wayOut: 'record the program with `heatline record --collector perf`',
    signs: [/^\S.{0,200} \d+\.\d{6,9}: .{0,200}\r?\n\s+[\da-f]+ /m],
  },
  {
    name: 'a coverage report',
    wayOut: `it has no times, so ${RECORD}`,
    signs: [/^(TN:.*\r?\n)?SF:/],
  },
  {
    name: 'a list of folded stacks',
    wayOut: OPEN_ORIGINAL,
    signs: [/^\S.* [\d.]+[ \t]*([\r\n]|$)/, /^\S[^;\r\n]*;.* [\d.]+[ \t]*$/m],
  },
  { name: 'a picture or a web page', wayOut: OPEN_ORIGINAL, signs: [/^\s*</, /<(svg|html)\b/i] },
  {
    name: 'a profile summed up as Markdown',
    wayOut: 'profile with `--cpu-prof`, and open the .cpuprofile',
    signs: [/^# CPU Profile/],
  },
];

/** Completes "The file …", if it is of a kind that a reader would take for one of its own. */
export function describeLookAlike(head: Uint8Array): string | undefined {
  return describe(LOOK_ALIKES, head);
}

export function describeOtherKind(head: Uint8Array): string | undefined {
  return describe(OTHERS, head);
}

function describe(kinds: UnreadKind[], head: Uint8Array): string | undefined {
  const text = Buffer.from(head).toString('latin1');
  const kind = kinds.find(({ signs }) => signs.every((sign) => sign.test(text)));
  return kind && `is ${kind.name}, which Heatline does not read; ${kind.wayOut}`;
}
