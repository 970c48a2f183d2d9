version: "2"

run:
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gofmt

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  disable:
    - govet # make lint runs go vet itself
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - gocritic
    - godox
    - intrange
    - misspell
    - modernize
    - nolintlint
    - predeclared
    - revive
    - unconvert
    - unparam
    - usestdlibvars

  settings:
    depguard:
      rules:
        shipped:
          files: ["!$test", "!**/internal/lab/**", "!**/test/**"]
          deny:
            - pkg: tfrepair/internal/lab
              desc: the lab is for tests and the demo, and is never linked into tfrepair
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(runner|vaultapi)\.NewWriter$
          msg: only the executor in internal/fix writes
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    presets:
      - std-error-handling # Close, Flush, Remove and printing
    rules:
      - linters: [forbidigo]
        path: (^internal/(fix|terraform/runner|service/vaultapi)/|_test\.go$)
      - linters: [unparam]
        path: _test\.go$
