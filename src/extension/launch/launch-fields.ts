/** The rows of the Launch dialog. */
import { takesOption } from '../../catalog/launchers';
import { RANGES, type ConsoleKind, type LaunchAttributes } from '../../protocol/debug';
import { inputStep, pickStep } from '../prompts';
import { pickCollector } from './collectors';
import { measuresText, pickMeasure, withMeasure } from './measures';
import { notify } from '../messages';
import { placeOf } from './target-picker';
import { quoteWord, splitWords } from './words';

export type Options = Partial<LaunchAttributes>;

export interface Field {
  label: string;
  icon: string;
  /** The value as the row shows it. Undefined hides a row that does not apply. */
  text(options: Options): string | undefined;
  /** Asks for a new value. Undefined if the user cancels. */
  edit(options: Options): Promise<Options | undefined>;
}

interface TextField {
  label: string;
  icon: string;
  prompt: string;
  /** Shown in place of an empty value. */
  unset: string;
  format(options: Options): string | undefined;
  parse(text: string): Options;
  validate?(text: string): string | undefined;
}

const CONSOLE_NAMES: Record<ConsoleKind, string> = {
  internalConsole: 'Debug Console',
  integratedTerminal: 'Terminal, where the program can read input',
  externalTerminal: 'External terminal',
};

export function whyNotInRange(attribute: keyof typeof RANGES, text: string): string | undefined {
  const [least, most] = RANGES[attribute];
  const isValid = /^\s*\d+\s*$/.test(text) && Number(text) >= least && Number(text) <= most;
  return isValid ? undefined : `Give a whole number from ${least} to ${most}.`;
}

function textField({ label, icon, prompt, unset, ...field }: TextField): Field {
  return {
    label,
    icon,
    text: (options) => field.format(options) || unset,
    async edit(options) {
      const text = await inputStep({
        title: label,
        prompt,
        value: field.format(options),
        placeHolder: unset,
        validateInput: (text) => (text.trim() ? field.validate?.(text) : undefined),
      });
      return text === undefined ? undefined : field.parse(text.trim());
    },
  };
}

function numberField(
  attribute: 'port' | 'interval' | 'repeat',
  words: Pick<TextField, 'label' | 'icon' | 'prompt' | 'unset'>,
): Field {
  return textField({
    ...words,
    format: (options) => options[attribute]?.toString(),
    parse: (text) => ({ [attribute]: text ? Number(text) : undefined }),
    validate: (text) => whyNotInRange(attribute, text),
  });
}

const argumentsField = textField({
  label: 'Arguments',
  icon: 'symbol-parameter',
  prompt: 'Put quotes around an argument that holds a space',
  unset: 'none',
  format: ({ args }) => args?.map(quoteWord).join(' '),
  parse: (text) => ({ args: text ? splitWords(text) : undefined }),
});

const anyFolderField = textField({
  label: 'Working Folder',
  icon: 'folder',
  prompt: 'A relative path starts at the workspace folder',
  unset: 'the workspace folder',
  format: ({ cwd }) => cwd,
  parse: (text) => ({ cwd: text || undefined }),
});

const folderField: Field = {
  ...anyFolderField,
  text(options) {
    const place = options.cwd ? placeOf(options.cwd) : 'the workspace folder';
    return options.script ? `${place}, fixed for a script` : anyFolderField.text(options);
  },
  async edit(options) {
    if (!options.script) {
      return anyFolderField.edit(options);
    }
    notify(
      'information',
      'A script always runs beside its package.json. To run in another folder, profile its file.',
    );
    return undefined;
  },
};

const environmentField = textField({
  label: 'Environment',
  icon: 'symbol-variable',
  prompt: 'Variables to add, such as NODE_ENV=production GREETING="good day"',
  unset: 'no changes',
  format: ({ env = {} }) =>
    Object.entries(env)
      .map(([name, value]) => `${name}=${quoteWord(value ?? '')}`)
      .join(' '),
  parse: (text) => {
    const pairs = splitWords(text).map((word) => word.split(/=(.*)/s, 2) as [string, string]);
    return { env: text ? Object.fromEntries(pairs) : undefined };
  },
  validate: (text) => {
    const stray = splitWords(text).find((word) => !/^[^=]+=/.test(word));
    return stray === undefined ? undefined : `"${stray}" is not of the form NAME=value.`;
  },
});

const nodeField = textField({
  label: 'Node Executable',
  icon: 'file-binary',
  prompt: 'The path of the Node.js to run the program with',
  unset: 'node, from PATH',
  format: ({ runtimeExecutable }) => runtimeExecutable,
  parse: (text) => ({ runtimeExecutable: text || undefined }),
});

const measureField: Field = {
  label: 'Measure',
  icon: 'symbol-ruler',
  text: ({ measure }) => measuresText(measure),
  async edit(options) {
    const measure = await pickMeasure();
    return measure && withMeasure(measure, options);
  },
};

const collectorField: Field = {
  label: 'Collector',
  icon: 'dashboard',
  text: ({ collector, events, vtuneAnalysis }) =>
    [collector, events?.join(', '), vtuneAnalysis].filter(Boolean).join(': '),
  edit: pickCollector,
};

const tiersField: Field = {
  label: 'Compiler Tiers',
  icon: 'gear',
  text({ collector, keepAllTiers }) {
    const tiers = keepAllTiers ? 'all, though some give no lines' : 'those that give lines';
    return collector && takesOption(collector, 'keepAllTiers') ? tiers : undefined;
  },
  edit: ({ keepAllTiers }) => Promise.resolve({ keepAllTiers: keepAllTiers ? undefined : true }),
};

const consoleField: Field = {
  label: 'Output',
  icon: 'terminal',
  text: ({ console = 'internalConsole' }) => CONSOLE_NAMES[console],
  async edit() {
    const items = Object.entries(CONSOLE_NAMES).map(([console, label]) => ({ label, console }));
    const item = await pickStep(items, { title: 'Output' });
    return item && { console: item.console as ConsoleKind };
  },
};

export const repeatField = numberField('repeat', {
  label: 'Runs',
  icon: 'layers',
  prompt: 'How many times to run it. With 5 a side, a comparison can tell a change from noise',
  unset: '1',
});

export const LAUNCH_FIELDS: Field[] = [
  argumentsField,
  folderField,
  environmentField,
  numberField('port', {
    label: 'Port',
    icon: 'globe',
    prompt: 'For a server: passed to it as PORT',
    unset: 'none',
  }),
  nodeField,
  measureField,
  collectorField,
  tiersField,
  numberField('interval', {
    label: 'Sampling Interval (µs)',
    icon: 'watch',
    prompt: 'Microseconds between samples. A short program needs a short interval',
    unset: '1000',
  }),
  repeatField,
  consoleField,
];
