version: "2"
run:
  timeout: 30m
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    misspell:
      ignore-rules: [colour]
    usetesting:
      context-background: false
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
