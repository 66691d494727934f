import * as vscode from 'vscode';
import type { Repository } from '../../protocol/against';
import { plainLabel } from '../messages';
import { inputStep, pickStep } from '../prompts';

/** The likeliest baselines, which come first. */
const TRUNK = /^(origin\/)?(main|master|trunk|develop)$/;

interface BranchItem extends vscode.QuickPickItem {
  ref?: string;
}

export async function pickBranch({ branches }: Repository): Promise<string | undefined> {
  const items = branches
    .toSorted((a, b) => Number(TRUNK.test(b.name)) - Number(TRUNK.test(a.name)))
    .map(({ name, isCheckedOut, age, subject }): BranchItem => {
      const facts = [isCheckedOut && 'checked out', age, subject].filter(Boolean).join(' · ');
      return {
        ref: name,
        label: `$(git-branch) ${plainLabel(name)}`,
        description: plainLabel(facts),
      };
    });
  const other: BranchItem = { label: '$(git-commit) Commit or Folder…', alwaysShow: true };
  const title = 'Compare with Branch';
  const placeHolder = 'Choose the baseline that your working tree is compared with';
  const chosen = await pickStep([...items, other], { title, placeHolder });
  if (chosen !== other) {
    return chosen?.ref;
  }
  const prompt = 'A commit, such as HEAD~3, or the folder of another version';
  return (await inputStep({ title, prompt }))?.trim() || undefined;
}
