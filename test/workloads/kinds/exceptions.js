function check(i) {
  throw new RangeError(`item ${i}`);
}

require('./timed')(() => {
  let caught = 0;
  for (let i = 0; i < 1.2e5; i++) {
    try {
      check(i);
    } catch {
      caught++;
    }
  }
  return caught;
});
