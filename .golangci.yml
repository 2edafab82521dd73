version: "2"
run:
  timeout: 30m
linters:
  default: standard
  enable: [errorlint, gocognit, gocritic, gocyclo, lll, misspell, nilerr, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    gocognit:
      min-complexity: 20
    gocyclo:
      min-complexity: 15
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      ignore-rules: [colour]
    usetesting:
      context-background: false
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
  uniq-by-line: false
