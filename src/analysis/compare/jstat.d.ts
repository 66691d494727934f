/** The one function of jStat that Heatline uses. The package has no types of its own. */
declare module 'jstat' {
  const jStat: { studentt: { inv(probability: number, degreesOfFreedom: number): number } };
  export default jStat;
}
