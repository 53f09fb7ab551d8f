const globals = require("globals");

module.exports = [
  require("@eslint/js").configs.recommended,
  { languageOptions: { sourceType: "script" } },
  { files: ["scenarios/**"], languageOptions: { globals: globals.browser } },
  { files: ["ci/**", "tests/**"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
];
