# `make run` and `make test` do all the set-up that a machine with Go needs.

export CGO_ENABLED := 0
export PATH := $(PATH):$(CURDIR)/.tools/bin

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

.PHONY: build run test lint bench dist clean z3

build:
	go build -o bin/clprove ./cmd/clprove

run: build z3
	bin/clprove check proofs

test: z3
	go test ./...

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	go tool staticcheck ./...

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
