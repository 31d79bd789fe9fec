# `make run` and `make test` do all the set-up that a machine with Go needs.

export CGO_ENABLED := 0
export PATH := $(PATH):$(CURDIR)/.tools/bin

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

.PHONY: build run test test-report test-editors test-install lint bench dist clean z3 chromium jdk

build:
	go build -o bin/clprove ./cmd/clprove

run: build z3
	bin/clprove check proofs

test: z3 jdk
	go test ./...

# Goes through a report and the workbench in headless Chromium.
test-report: z3 chromium
	go test -count=1 -tags browser -run Browser ./internal/ui/report ./internal/ui/serve

# Needs Neovim 0.10 or later, and npm.
test-editors: build
	PATH="$(CURDIR)/bin:$$PATH" nvim --clean -l editors/nvim/test.lua
	cd editors/vscode && npm install --no-audit --no-fund && npm test

# Installs from a git URL, and tries that binary and the one of `make dist` in an empty folder.
test-install: dist
	scripts/test-install

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet -tags browser ./...
	go tool staticcheck -tags browser ./...

# For example: make bench BENCH='replay --runs 5'
bench: build z3
	go run ./cmd/clbench $(BENCH)

dist:
	@set -e; for platform in $(PLATFORMS); do \
		export GOOS=$${platform%/*} GOARCH=$${platform#*/}; \
		echo "dist/$$GOOS-$$GOARCH"; \
		go build -trimpath -ldflags='-s -w' -o dist/$$GOOS-$$GOARCH/ ./cmd/clprove; \
	done

clean:
	rm -rf bin dist

z3:
	@scripts/install-z3

chromium:
	@scripts/install-chromium

jdk:
	@scripts/install-jdk
