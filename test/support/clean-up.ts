// Runs for each test file. The files share their modules, so a hook in one of those would serve only the first.
import { afterAll } from 'vitest';
import { removeScratchFolders } from './cli';

afterAll(removeScratchFolders);
