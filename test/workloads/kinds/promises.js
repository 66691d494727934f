const step = async (i) => i + 1;

require('./timed')(async () => {
  for (let i = 0; i < 3e6; i++) {
    await step(i);
    await new Promise((resolve) => resolve(i)).then(step);
  }
});
