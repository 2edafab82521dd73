# Tools are built or installed under .tools. The first run takes long: it compiles Pulumi.
TOOLS := $(CURDIR)/.tools
MODULES := . e2e e2e/bridge e2e/kubernetes
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
DIST ?= dist
E2E = cd e2e && go test -count=1 -timeout 30m

.PHONY: build test test-unit test-cluster test-compat lint bench dist engine kubernetes-provider

build:
	go build -o "$(TOOLS)/bin/stack-doctor" .

# Needs only Go.
test: test-unit build engine
	$(E2E) ./oracle ./engine ./advice ./cloud ./release

test-unit:
	go test $(TESTFLAGS) ./...

# These three also need micromamba, for programs from conda-forge.
test-cluster: build engine kubernetes-provider .tools/cluster
	$(E2E) ./cluster

test-compat: build engine .tools/old-pulumi .tools/shells
	$(E2E) ./compat

# The linter's cache holds absolute paths, so one shared with another checkout gives false findings.
lint: export GOLANGCI_LINT_CACHE = $(TOOLS)/lint-cache
lint: .tools/lint
	@unformatted=$$(gofmt -l $$(git ls-files -co --exclude-standard '*.go')); [ -z "$$unformatted" ] || { echo "not gofmt-clean: $$unformatted"; exit 1; }
	for module in $(MODULES); do \
		(cd $$module && go vet ./... && "$(TOOLS)/lint/bin/golangci-lint" run --config "$(CURDIR)/.golangci.yml" ./...) || exit 1; \
	done
	go build ./...
	GOOS=windows go vet . ./internal/... ./tools/...
	.tools/lint/bin/shellcheck scripts/*.sh .ci/run
	.tools/lint/bin/actionlint -shellcheck .tools/lint/bin/shellcheck docs/github-actions.yml

bench: build .tools/jq
	go run ./tools/bench -binary .tools/bin/stack-doctor -jq .tools/jq/bin/jq $(BENCHFLAGS)

dist:
	go run ./tools/dist -version "$(VERSION)" -out "$(DIST)" $(PLATFORMS)

engine:
	cd e2e && go build -o "$(TOOLS)/bin/" \
		-ldflags "-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=$$(go list -m -f '{{.Version}}' github.com/pulumi/pulumi/pkg/v3)" \
		github.com/pulumi/pulumi/pkg/v3/cmd/pulumi
	cd e2e/bridge && go build -o "$(TOOLS)/bin/" ./... github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml

kubernetes-provider:
	cd e2e/kubernetes && go build -o "$(TOOLS)/bin/pulumi-resource-kubernetes" . && install -m 644 \
		"$$(go list -m -f '{{.Dir}}' github.com/pulumi/pulumi-kubernetes/provider/v4)/cmd/pulumi-resource-kubernetes/schema.json" \
		"$(TOOLS)/bin/kubernetes-schema.json"

.tools/cluster: PACKAGES = etcd=3.4.16 kubernetes-server=1.34.3 kubernetes-client=1.34.3
.tools/old-pulumi: PACKAGES = pulumi-core=3.125.0
.tools/shells: PACKAGES = zsh fish
.tools/lint: PACKAGES = golangci-lint=2.12.2 actionlint=1.7.12 shellcheck=0.11.0
.tools/jq: PACKAGES = jq=1.8
.tools/cluster .tools/old-pulumi .tools/shells .tools/lint .tools/jq:
	@command -v micromamba >/dev/null || { echo "micromamba is needed to install $(PACKAGES) from conda-forge"; exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/$@" --channel conda-forge $(PACKAGES) || { rm -rf $@; exit 1; }
