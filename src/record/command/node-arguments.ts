/** Node's flags whose value may be the next word. V8's own take theirs only after `=`. */
export const FLAGS_WITH_VALUE = `
  -C -e -p -pe -r --allow-fs-read --allow-fs-write --build-snapshot-config --conditions
  --cpu-prof-dir --cpu-prof-interval --cpu-prof-name --diagnostic-dir --disable-proto
  --disable-warning --dns-result-order --env-file --env-file-if-exists --eval
  --experimental-config-file --experimental-default-type --experimental-loader
  --experimental-test-isolation --heap-prof-dir --heap-prof-interval --heap-prof-name
  --heapsnapshot-near-heap-limit --heapsnapshot-signal --icu-data-dir --import --input-type
  --inspect-port --loader --localstorage-file --max-http-header-size --openssl-config --print
  --redirect-warnings --report-dir --report-directory --report-filename --report-signal --require
  --run --snapshot-blob --test-concurrency --test-coverage-exclude --test-coverage-include
  --test-isolation --test-name-pattern --test-reporter --test-reporter-destination --test-shard
  --test-skip-pattern --test-timeout --title --unhandled-rejections --watch-kill-signal --watch-path`
  .trim()
  .split(/\s+/);

export interface NodeArguments {
  /** Each use of a flag. The value is empty if it has none. */
  flags: [name: string, value: string][];
  script: string | undefined;
}

/** Reads the words after `node`. In `-r x --watch app.js -v`, the `-v` is the script's. */
export function parseNodeArguments(args: string[]): NodeArguments {
  const flags: NodeArguments['flags'] = [];
  let index = 0;
  while (/^-./.test(args[index] ?? '')) {
    const word = args[index++];
    if (word === '--') {
      break;
    }
    const [name, ...value] = word.split('=');
    flags.push([name, FLAGS_WITH_VALUE.includes(word) ? (args[index++] ?? '') : value.join('=')]);
  }
  return { flags, script: args[index] };
}

export function valuesOf({ flags }: NodeArguments, names: string[]): string[] {
  return flags.filter(([name]) => names.includes(name)).map(([, value]) => value);
}

export function hasFlag(args: NodeArguments, names: string[]): boolean {
  return valuesOf(args, names).length > 0;
}
