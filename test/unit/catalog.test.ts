import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { CodedError, codeOf } from '../../src/catalog/errors';
import { COLLECTOR_NAMES, describeCollector } from '../../src/catalog/launchers';
import {
  canMeasure,
  commandOf,
  DEFAULT_MEASURE,
  MEASURE_NAMES,
  MEASURES,
  measuresFor,
} from '../../src/catalog/measures';
import { parseAttributes } from '../../src/debug/attributes';
import { DEFAULT_COLLECTOR } from '../../src/protocol/debug';

const { commands, configuration, debuggers, menus } = manifest.contributes;
const { launch, attach } = debuggers[0].configurationAttributes;

test.each([
  ['setting', configuration.properties['heatline.collector']],
  ['launch attribute', launch.properties.collector],
])('the %s in package.json has the collectors and the default of the source', (_, schema) => {
  expect(schema.default).toBe(DEFAULT_COLLECTOR);
  expect(schema.enum).toEqual(COLLECTOR_NAMES);
  expect(schema.enumDescriptions).toEqual(COLLECTOR_NAMES.map(describeCollector));
});

test.each([
  ['auto', launch],
  ['attach', attach],
] as const)('launch.json offers what %s can measure', (way, { properties }) => {
  const names = MEASURE_NAMES.filter((name) => canMeasure(way, name));
  expect(properties.measure.items.enum).toEqual(names);
  expect(properties.measure.items.enumDescriptions).toEqual(
    names.map((name) => MEASURES[name].description),
  );
});

test('every further measure has a command in the Analyze menu', () => {
  for (const name of MEASURE_NAMES.filter((name) => name !== DEFAULT_MEASURE)) {
    const command = `heatline.${commandOf(name)}`;
    const title = `Profile ${MEASURES[name].label}`;
    expect(commands).toContainEqual(expect.objectContaining({ command, title }));
    expect(menus['heatline.analyze']).toContainEqual(expect.objectContaining({ command }));
  }
});

test('time is measured unless something else is asked for, and once', () => {
  expect(measuresFor()).toEqual(['time']);
  expect(measuresFor(['time', 'time'])).toEqual(['time']);
});

test('launch.json takes one measure without brackets, and refuses an unknown one', () => {
  expect(parseAttributes('attach', { port: 1, measure: 'time' }).measure).toEqual(['time']);
  expect(() => parseAttributes('attach', { port: 1, measure: ['heat'] })).toThrow('"measure');
});

test("only Heatline's own codes are taken for codes", () => {
  expect(codeOf(new CodedError('', 'no-vtune'))).toBe('no-vtune');
  expect(codeOf({ code: 'ENOENT' })).toBeUndefined();
  expect(codeOf(undefined)).toBeUndefined();
});
