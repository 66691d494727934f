/// <reference types="vscode-webview" />
import type { Shown } from '../../protocol/runs';

/** What the editor keeps for the page while the window reloads. */
export interface SavedState {
  shown?: Shown;
  /** Choices that carry over to the next run in the same tab, such as the view. */
  preferences: Record<string, unknown>;
  /** Where the user is in this run, such as the open nodes of a tree. */
  places: Record<string, unknown>;
}

/** The editor hands this out only once. */
export const editor = acquireVsCodeApi<SavedState>();
