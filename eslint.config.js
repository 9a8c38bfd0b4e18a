import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    // These keep a line to one thought.
    rules: {
      "no-multi-assign": "error",
      "no-sequences": ["error", { allowInParentheses: false }],
      "no-unused-expressions": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "VariableDeclarator[id.type='ArrayPattern'][init.type='ArrayExpression']",
          message: "Declare each variable by itself.",
        },
        {
          selector: "AssignmentExpression[left.type='ArrayPattern'][right.type='ArrayExpression']",
          message: "Assign each variable by itself.",
        },
      ],
    },
  },
];
