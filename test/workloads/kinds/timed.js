// Each program here does one kind of work, and prints its milliseconds as its last line.
module.exports = async function timed(work) {
  const start = performance.now();
  await work();
  console.log(performance.now() - start);
};
