import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
  {ignores: ['build/', 'dist/']},
  js.configs.recommended,
  ...typescript.configs.strict.map((config) => ({...config, files: ['**/*.ts', '**/*.tsx']})),
  {rules: {'eqeqeq': 'error', 'no-var': 'error', 'prefer-const': 'error'}},
  {files: ['**/*.js'], languageOptions: {globals: globals.browser}},
  {files: ['tests/draw/browser/*.js'], languageOptions: {sourceType: 'script'}},
  {files: ['**/*.mjs'], languageOptions: {globals: globals.node}},
];
