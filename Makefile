# One set of flags for every build, so that all of them share the build cache.
export CGO_ENABLED := 0
# Without inlining, the AWS SDK compiles in half the time. Its calls wait on the network anyway.
export GOFLAGS := -buildvcs=false -trimpath -gcflags=github.com/aws/...=-l

# The compiler and the linters are short-lived, and need not collect garbage so often.
lint race soak test: export GOGC := 400

PKGS ?= ./...
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
LDFLAGS = -s -w -X main.version=$(VERSION)
TOOL := go run ./internal/lab/cmd/tool

.PHONY: build install test test-all race soak lint demo bench screenshot docs manual release

build:
	go build -ldflags='$(LDFLAGS)' -o bin/tfrepair ./cmd/tfrepair

install:
	go install -ldflags='$(LDFLAGS)' ./cmd/tfrepair

# The defaults run as many packages as there are cores, and as many tests in each,
# which covers the time that tests spend waiting. Vetting is left to lint.
# A package that does not use the lab has nothing left to run after `make race`.
test: TIMEOUT ?= 18m
test: race
	slow=$$(go list -f '{{.ImportPath}} {{.TestImports}} {{.XTestImports}}' $(PKGS) | \
		awk '/^tfrepair\/test\/|tfrepair\/internal\/lab/ { print $$1 }') && \
	{ test -z "$$slow" || go test -count=1 -vet=off -timeout=$(TIMEOUT) $(TESTFLAGS) $$slow; }

test-all:
	LAB_EXHAUSTIVE=1 $(MAKE) test TIMEOUT=2h

# The race detector needs cgo, and so a C compiler. The tests under test/ are left
# out: they run the built binary, which the detector cannot see into.
# Everything is compiled again for it, so nothing is inlined and no debugger is catered for.
race:
	units=$$(go list $(PKGS) | sed '\,^tfrepair/test/,d') && \
	{ test -z "$$units" || CGO_ENABLED=1 go test -race -gcflags='all=-l -dwarf=false' -short -count=1 -vet=off $(TESTFLAGS) $$units; }

# Without FROM, the search starts at a new seed, and prints it.
SEEDS ?= 20
soak:
	go test -count=1 -vet=off -timeout=0 -v -run '^TestSeeds$$' $(TESTFLAGS) ./test/soak -seeds=$(SEEDS) $(FROM:%=-from=%)

# The linter's cache holds absolute paths, and with -trimpath two checkouts share its
# keys: one would get the other's findings, which its exclusions do not match.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache
lint:
	@unformatted=$$(gofmt -l $$(go list -f '{{.Dir}}' $(PKGS))) && test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go vet $(PKGS)
	lint=$$($(TOOL) golangci-lint) && "$$lint" run $(PKGS)

# `go run` would stand between a signal and the program that has to clean up.
demo bench screenshot:
	@go build -o bin/lab/$@ ./internal/lab/cmd/$@
	@exec bin/lab/$@ $(ARGS)

docs:
	go generate ./...

# The completions and man pages that go into a release.
manual: build
	mkdir -p build/completions build/man
	for shell in bash zsh fish; do bin/tfrepair completion $$shell >build/completions/tfrepair.$$shell || exit; done
	go run ./internal/cli/gendoc man build/man

release:
	goreleaser=$$($(TOOL) goreleaser) && "$$goreleaser" release --clean $(ARGS)
