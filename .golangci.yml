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
    - lll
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
        # Imports point down the table in docs/architecture.md. Each of these rules
        # names a layer, and the packages above it, which alone may import it.
        cli:
          files: ["**/internal/**", "!$test", "!**/internal/{lab,cli}/**"]
          deny: [{pkg: tfrepair/internal/cli}]
        front-ends:
          files: ["**/internal/**", "!$test", "!**/internal/{lab,cli,ui}/**"]
          deny: [{pkg: tfrepair/internal/ui}, {pkg: tfrepair/internal/report}]
        repair:
          files: ["**/internal/**", "!$test", "!**/internal/{lab,cli,ui,report}/**"]
          deny: [{pkg: tfrepair/internal/repair}, {pkg: tfrepair/internal/discover}]
        executor:
          files: ["**/internal/**", "!$test", "!**/internal/{lab,cli,ui,report,repair,fix/executor}/**"]
          deny: [{pkg: tfrepair/internal/fix/executor}, {pkg: tfrepair/internal/fix/journal}]
        families:
          files: ["**/internal/**", "!$test", "!**/internal/{lab,repair}/**"]
          deny: [{pkg: tfrepair/internal/detect/}]
          # These packages are parts of the family adopt, and have no rules.
          list-mode: lax
          allow: [tfrepair/internal/detect/adopt/pki, tfrepair/internal/detect/adopt/stateonly]
        detect:
          files: ["**/internal/**", "!$test", "!**/internal/{lab,cli,ui,report,repair,detect}/**"]
          deny: [{pkg: tfrepair/internal/detect}]
        fix:
          files: ["**/internal/**", "!$test", "!**/internal/{lab,cli,ui,report,repair,detect,fix}/**"]
          deny: [{pkg: tfrepair/internal/fix}]
        runner:
          files: ["**/internal/**", "!$test", "!**/internal/{lab,cli,repair,discover,fix/executor,detect/detecttest}/**"]
          deny: [{pkg: tfrepair/internal/terraform/runner}]
        terraform:
          files: ["**/internal/**", "!$test", "!**/internal/{lab,cli,ui,report,repair,detect,fix,discover,terraform}/**"]
          deny: [{pkg: tfrepair/internal/terraform}]
        backend:
          files: ["**/internal/**", "!$test", "!**/internal/{lab,cli,ui,report,repair,detect,fix,discover,terraform,backend}/**"]
          deny: [{pkg: tfrepair/internal/backend}]
        service:
          files: ["**/internal/**", "!$test", "!**/internal/{lab,cli,ui,report,repair,detect,fix,discover,terraform,backend,service}/**"]
          deny: [{pkg: tfrepair/internal/service}]
        processes:
          files: ["**/internal/{terraform,fix,detect,repair}/**", "!$test", "!**/internal/terraform/runner/**"]
          deny:
            - pkg: os/exec
              desc: only internal/terraform/runner starts the engine
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(runner|vaultapi|kubeapi)\.NewWriter$
          msg: only internal/fix/executor writes
    lll:
      line-length: 120
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    presets:
      - std-error-handling # Close, Flush, Remove and printing
    rules:
      - linters: [forbidigo]
        path: (^internal/(fix/executor|terraform/runner|service/vaultapi)/|_test\.go$)
      # A test's data reads best as it would stand in a file or on a screen.
      - linters: [lll]
        path: _test\.go$
        source: '["`].{40,}["`]|^[^\t]'
      - linters: [unparam]
        path: _test\.go$
