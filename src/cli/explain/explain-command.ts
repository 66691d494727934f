import type { Command } from 'commander';
import { open, withSelectionOptions, type SelectionFlags } from '../options';
import { print } from '../output';
import { explanationOf } from './explanation';
import { explanationJson } from './explanation-json';
import { explanationText } from './explanation-text';

interface ExplainFlags extends SelectionFlags {
  json?: boolean;
}

export function addExplainCommand(program: Command): void {
  const command = program
    .command('explain')
    .description('say in one screen what a run spent, on which of your lines, and what to do next')
    .argument('<profile...>', 'a run, or profiles or a folder of them to open as one')
    .option('--json', 'print JSON');
  withSelectionOptions(command).action(explain);
}

async function explain(paths: string[], flags: ExplainFlags): Promise<void> {
  const run = await open(paths, flags);
  const explanation = explanationOf(run, paths, flags);
  print(flags.json ? explanationJson(explanation) : explanationText(explanation));
}
