// It has the base name and the lines of its sibling.
module.exports = function spin(n, x = 1) {
  for (let i = 0; i < n; i++) x = (Math.imul(x, 1103515245) + 12345) ^ (x >>> 7);
  return x;
};
