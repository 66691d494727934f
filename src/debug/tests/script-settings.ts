/** The settings that a project gives its runner in a script of package.json. */
import { split } from 'shlex';
import type { TestRunner } from '../../protocol/tests';
import { FLAGS_WITH_VALUE } from '../../record/command/node-arguments';
import { fromCmdSyntax } from './cmd-syntax';

export interface ScriptSettings {
  variables: Record<string, string>;
  /** A command that loads the environment and then starts the runner, as `dotenv -e .env.test --`. */
  wrapper: string[];
  nodeFlags: string[];
  runnerOptions: string[];
}

interface KeptOptions {
  withValue: string[];
  switches: string[];
}

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Those that change how a test runs. The rest choose tests, watch, report or measure coverage. */
const KEPT: Record<Exclude<TestRunner, 'node:test'>, KeptOptions> = {
  vitest: {
    withValue: words(`-c --config -r --root --dir --mode --environment --pool --project
      --workspace --configLoader --testTimeout --hookTimeout --execArgv`),
    switches: words('--globals --dom --isolate --no-isolate'),
  },
  jest: {
    withValue: words(`-c --config --rootDir --roots --env --testEnvironment --preset --globals
      --testEnvironmentOptions --testTimeout --testMatch --testRegex --transform --setupFiles
      --setupFilesAfterEnv --globalSetup --globalTeardown --moduleNameMapper`),
    switches: words('--forceExit --clearMocks --resetMocks --restoreMocks --resetModules --silent'),
  },
  mocha: {
    withValue: words(`-r --require --import --loader --experimental-loader --config --package --file
      -u --ui -t --timeout --timeouts --extension -n --node-option --env-file --conditions`),
    switches: words('--exit --delay --no-config --no-timeouts --expose-gc --enable-source-maps'),
  },
};

/** The flags of Node's that stay are all but these. */
const CHOOSES_OR_REPORTS =
  /^--(test(?!-timeout|-force-exit|-global-setup)|experimental-test-(coverage|isolation)|watch|inspect)/;
const ENVIRONMENT_LOADERS = ['dotenv', 'dotenvx', 'env-cmd'];
const SEPARATORS = ['&&', '||', ';', '|', '&'];
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** Such a script may point at real servers, so only the files that name its kind get its settings. */
const SPECIAL_KIND = /e2e|integration|acceptance|smoke|system|staging|prod/;

/** From the script that runs the file, which is given from the package's folder with forward slashes. */
export function scriptSettings(
  runner: TestRunner,
  scripts: Record<string, string>,
  file: string,
  env: NodeJS.ProcessEnv,
): ScriptSettings {
  const commandOf = (name: string): string[] | undefined =>
    commandsIn(scripts[name]).find((command) => positionOf(runner, command) >= 0);
  const name = scriptFor(file, Object.keys(scripts).filter(commandOf), scripts.test ?? '');
  const command = name === undefined ? undefined : commandOf(name);
  if (!command) {
    return { variables: {}, wrapper: [], nodeFlags: [], runnerOptions: [] };
  }
  const at = positionOf(runner, command);
  return settingsIn(runner, command.slice(0, at), command.slice(at + 1), env);
}

/** `names` are the scripts that start the runner. None is better than one that is meant for other tests. */
function scriptFor(file: string, names: string[], testScript: string): string | undefined {
  const wordsOfFile = file.toLowerCase().split(/[^a-z\d]+/);
  const kindOf = (name: string): string => name.toLowerCase().replace(/^test[:-]/, '');
  const general = names.filter((name) => !SPECIAL_KIND.test(kindOf(name)));
  const calledByTest = commandsIn(testScript).flat();
  return (
    names.find((name) => name !== 'test' && wordsOfFile.includes(kindOf(name))) ??
    general.find((name) => name === 'test') ??
    general.find((name) => kindOf(name) === 'unit') ??
    general.find((name) => calledByTest.includes(name)) ??
    (general.length === 1 ? general[0] : undefined)
  );
}

function commandsIn(script: string): string[][] {
  const commands: string[][] = [[]];
  try {
    for (const word of split(process.platform === 'win32' ? fromCmdSyntax(script) : script)) {
      if (SEPARATORS.includes(word)) {
        commands.push([]);
      } else {
        commands[commands.length - 1].push(word);
      }
    }
  } catch {
    return []; // A quote is left open, so no shell would run it either.
  }
  return commands;
}

function programName(word: string): string {
  return word.replace(/^.*\/|\.[cm]?js$/g, '');
}

function positionOf(runner: TestRunner, command: string[]): number {
  const names = runner === 'node:test' ? ['node', 'tsx'] : [runner, `_${runner}`];
  const isForTests = runner !== 'node:test' || command.includes('--test');
  return isForTests ? command.findIndex((word) => names.includes(programName(word))) : -1;
}

function settingsIn(
  runner: TestRunner,
  before: string[],
  after: string[],
  env: NodeJS.ProcessEnv,
): ScriptSettings {
  const node = before.includes('node') ? before.indexOf('node') : before.length;
  const prefix = before.slice(0, node);
  const loader = prefix.findIndex((word) => ENVIRONMENT_LOADERS.includes(word));
  const wrapperEnd = prefix.includes('--') ? prefix.indexOf('--') + 1 : prefix.length;
  return {
    variables: variablesIn(prefix, env),
    wrapper: loader < 0 ? [] : prefix.slice(loader, wrapperEnd),
    nodeFlags: nodeFlagsIn(runner === 'node:test' ? after : before.slice(node + 1)),
    runnerOptions: runner === 'node:test' ? [] : keptOptions(after, KEPT[runner]),
  };
}

function variablesIn(prefix: string[], env: NodeJS.ProcessEnv): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const word of prefix) {
    const [, name, value] = ASSIGNMENT.exec(word) ?? [];
    if (name) {
      variables[name] = value.replace(/\$\{?(\w+)\}?/g, (_, used: string) => env[used] ?? '');
    }
  }
  return variables;
}

function nodeFlagsIn(args: string[]): string[] {
  const isKept = (name: string): boolean => !CHOOSES_OR_REPORTS.test(name);
  return optionsIn(args, FLAGS_WITH_VALUE, isKept);
}

function keptOptions(args: string[], { withValue, switches }: KeptOptions): string[] {
  return optionsIn(args, withValue, (name) => [...withValue, ...switches].includes(name));
}

/** A long option is joined to its value, so that one that takes a list does not take the file too. */
function optionsIn(
  args: string[],
  withValue: string[],
  isKept: (name: string) => boolean,
): string[] {
  return args.flatMap((word, index) => {
    if (!/^--?\w/.test(word) || !isKept(word.split('=')[0])) {
      return [];
    }
    const value = withValue.includes(word) ? args.at(index + 1) : undefined;
    if (value === undefined) {
      return word;
    }
    return word.startsWith('--') ? `${word}=${value}` : [word, value];
  });
}
