export default {
  test: {
    include: ["tests/{unit,engine}/**/*.test.js"],
    setupFiles: ["tests/support/setup.js"],
    testTimeout: 120_000,
  },
};
