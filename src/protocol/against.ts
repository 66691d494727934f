/** The messages between the extension and the process that records two versions in turns. */
import type { Repository } from '../against/git';
import type { AgainstRequest, AgainstResult } from '../against/request';

export type { Repository };

export interface AgainstJob extends Pick<
  AgainstRequest,
  'against' | 'prepare' | 'share' | 'comparison' | 'earlier'
> {
  budget: Partial<AgainstRequest['budget']>;
  /** A launch configuration with its defaults filled in. */
  configuration: object;
  /** Where each side's runs are saved, as `runFileName` names them. */
  folders: { base: string; head: string };
}

export type AgainstOutcome = Omit<AgainstResult, 'comparison'>;

export type AgainstOrder =
  { kind: 'survey'; folder: string } | { kind: 'compare'; job: AgainstJob } | { kind: 'cancel' };

export type AgainstNews =
  | { kind: 'progress'; message: string; fraction?: number }
  | { kind: 'output'; text: string }
  | { kind: 'surveyed'; repository: Repository }
  | { kind: 'ended'; outcome: AgainstOutcome }
  /** `missingFile` is one that the baseline lacks, and that both sides could share. */
  | { kind: 'failed'; problem: string; missingFile?: string };
