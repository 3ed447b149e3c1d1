export default {
  test: {
    include: ["tests/{unit,engine}/**/*.test.js"],
    setupFiles: ["tests/support/setup.js"],
    // By default one core is left free, which on two cores doubles the time.
    maxWorkers: "100%",
    testTimeout: 120_000,
  },
};
