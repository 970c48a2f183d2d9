# One set of flags for every build, so that all of them share the build cache.
export CGO_ENABLED := 0
export GOFLAGS := -buildvcs=false -trimpath

PKGS ?= ./...
TOOL := go run ./internal/lab/cmd/tool

.PHONY: build test lint

build:
	go build -o bin/tfrepair ./cmd/tfrepair

test:
	go test -count=1 -timeout=18m $(TESTFLAGS) $(PKGS)

lint:
	@unformatted=$$(gofmt -l $$(go list -f '{{.Dir}}' $(PKGS))) && test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go vet $(PKGS)
	lint=$$($(TOOL) golangci-lint) && "$$lint" run $(PKGS)
