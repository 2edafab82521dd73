# Tools are built or installed under .tools. The first run takes long: it compiles Pulumi.
TOOLS := $(CURDIR)/.tools
MODULES := . e2e e2e/bridge e2e/kubernetes
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
DIST ?= dist
TERRAFORM_PROVIDERS := $(addprefix .tools/terraform/,tls-3.1.0 tls-4.3.0 random-3.1.0 random-3.9.0)
AWS_PROVIDERS := $(addprefix .tools/terraform/,aws-5.57.0 aws-5.100.0)
E2E = cd e2e && go test -count=1 -timeout 45m

.PHONY: build test test-unit test-cluster test-compat test-providers test-page test-aws lint bench dist
.PHONY: engine kubernetes-provider dynamic-provider

build:
	go build -o "$(TOOLS)/bin/stack-doctor" .

# Needs only Go.
test: test-unit build engine
	$(E2E) ./oracle ./engine ./advice ./cloud ./release

test-unit:
	go test $(TESTFLAGS) ./...

# Needs Chromium: `chromium` on the PATH, or the program that CHROMIUM names.
test-page: build
	$(E2E) ./page

# These five also need micromamba, for programs from conda-forge.
test-cluster: build engine kubernetes-provider .tools/cluster
	$(E2E) ./cluster

test-compat: build engine .tools/old-pulumi .tools/shells
	$(E2E) ./compat

test-providers: build engine dynamic-provider $(TERRAFORM_PROVIDERS)
	$(E2E) ./providers

# Too large for CI. It runs in a network namespace of its own, so that nothing can reach the real AWS.
test-aws: build engine dynamic-provider $(AWS_PROVIDERS) .tools/moto
	$(E2E) -exec "unshare --map-root-user --net" ./aws

# The linter's cache holds absolute paths, so one shared with another checkout gives false findings.
lint: export GOLANGCI_LINT_CACHE = $(TOOLS)/lint-cache
lint: .tools/lint
	@unformatted=$$(gofmt -l $$(git ls-files -co --exclude-standard '*.go')); [ -z "$$unformatted" ] || { echo "not gofmt-clean: $$unformatted"; exit 1; }
	for module in $(MODULES); do \
		(cd $$module && go vet ./... && "$(TOOLS)/lint/bin/golangci-lint" run --config "$(CURDIR)/.golangci.yml" ./...) || exit 1; \
	done
	go build ./...
	GOOS=windows go vet . ./internal/... ./tools/...
	.tools/lint/bin/shellcheck scripts/*.sh scripts/action/*.sh .ci/run
	.tools/lint/bin/actionlint -shellcheck .tools/lint/bin/shellcheck docs/github-actions*.yml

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

# The bridge's program that serves any of Terraform's providers. It is off the PATH: tests install it as a plugin.
dynamic-provider:
	cd e2e/bridge && go build -o "$(TOOLS)/dynamic/pulumi-resource-terraform-provider" \
		-ldflags "-X github.com/pulumi/pulumi-terraform-bridge/v3/dynamic/version.version=v1.0.0" \
		github.com/pulumi/pulumi-terraform-bridge/v3/dynamic

.tools/cluster: PACKAGES = etcd=3.4.16 kubernetes-server=1.34.3 kubernetes-client=1.34.3
.tools/old-pulumi: PACKAGES = pulumi-core=3.125.0
.tools/shells: PACKAGES = zsh fish
.tools/lint: PACKAGES = golangci-lint=2.12.2 actionlint=1.7.12 shellcheck=0.11.0
.tools/jq: PACKAGES = jq=1.8
.tools/moto: PACKAGES = moto=5.1.22 flask flask-cors
$(TERRAFORM_PROVIDERS) $(AWS_PROVIDERS): PACKAGES = terraform-provider-$(subst -,=,$(@F))
.tools/cluster .tools/old-pulumi .tools/shells .tools/lint .tools/jq .tools/moto $(TERRAFORM_PROVIDERS) $(AWS_PROVIDERS):
	@command -v micromamba >/dev/null || { echo "micromamba is needed to install $(PACKAGES) from conda-forge"; exit 1; }
	micromamba create --yes --quiet --prefix "$(CURDIR)/$@" --channel conda-forge $(PACKAGES) || { rm -rf $@; exit 1; }
