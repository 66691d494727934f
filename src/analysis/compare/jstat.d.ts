/** What Heatline uses of jStat. The package has no types of its own. */
declare module 'jstat' {
  const jStat: {
    studentt: { inv(probability: number, degreesOfFreedom: number): number };
    normal: { inv(probability: number, mean: number, deviation: number): number };
  };
  export default jStat;
}
