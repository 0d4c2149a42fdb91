export default {
  // Relative addresses let the files be served from any folder.
  base: "./",
  worker: { format: "es" },
  build: { target: "es2023", modulePreload: { polyfill: false } },
};
