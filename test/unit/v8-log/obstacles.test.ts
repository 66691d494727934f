import { expect, test } from 'vitest';
import {
  obstacleInFlags,
  obstacleInNode,
  obstacleInSystem,
  obstructingFlags,
} from '../../../src/record/launchers/precise/obstacles';
import { logFlagsFor } from '../../../src/record/logging/log-flags';
import { featuresOf, type NodeFeatures } from '../../../src/record/command/node-features';

const real = featuresOf(process.execPath, { env: process.env })!;
const withV8 = (...v8: NodeFeatures['v8']): NodeFeatures => ({ ...real, v8 });

test('a V8 is known up to that of Node 26', () => {
  expect(obstacleInNode(withV8(11, 3))).toBeUndefined();
  expect(obstacleInNode(withV8(14, 6))).toBeUndefined();
  expect(obstacleInNode(withV8(14, 7))).toContain('V8 14.7 is newer');
  expect(obstacleInNode(withV8(15, 0))).toContain('V8 15.0 is newer');
});

test('a newer V8 gets the flags only if precise was asked for by name', () => {
  const settings = { folder: '/recording', flags: [], keepAllTiers: false };
  expect(logFlagsFor(withV8(15, 0), settings)).toContain('--log-code');
  expect(logFlagsFor(withV8(15, 0), { ...settings, onlyKnownV8: true })).toBeUndefined();
});

test('a Node that does not answer, or lacks a flag, is an obstacle', () => {
  expect(obstacleInNode(undefined)).toContain('does not take');
  expect(obstacleInNode({ ...real, flags: new Map() })).toContain('does not take');
});

test('of the systems, only Windows is one', () => {
  expect((['linux', 'darwin', 'win32'] as const).filter(obstacleInSystem)).toEqual(['win32']);
});

test('a flag is one by its whole name, in either spelling', () => {
  expect(obstacleInFlags(['--inspect=9230'])).toMatch(/^--inspect /);
  expect(obstacleInFlags(['--max_opt=1'])).toMatch(/^--max-opt /);
  expect(obstacleInFlags(['--inspect-port=1', '--no-maglev', '--prof-process'])).toBeUndefined();
  expect(obstructingFlags(true)).toContain('--no-opt');
  expect(obstructingFlags(false)).not.toContain('--no-opt');
});
