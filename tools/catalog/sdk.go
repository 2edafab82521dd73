package main

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// sdk is one release of a provider.
type sdk struct {
	major     int
	rule      rule
	resources []resource // sorted by token
}

// resource is what the typings say about one custom resource type.
type resource struct {
	token  string
	doc    string
	args   arguments
	getter arguments // of the function get<Type>, or nil
}

func (r resource) typeName() string { return r.token[strings.LastIndexByte(r.token, ':')+1:] }

func (r resource) module() string { return strings.TrimSuffix(r.token, r.typeName()) }

func load(ctx context.Context, cache string, p provider, version string) (sdk, error) {
	majorText, _, _ := strings.Cut(version, ".")
	major, err := strconv.Atoi(majorText)
	if err != nil {
		return sdk{}, err
	}
	tarball, err := fetch(ctx, cache, p.name, version)
	if err != nil {
		return sdk{}, err
	}
	f, err := os.Open(tarball)
	if err != nil {
		return sdk{}, err
	}
	defer func() { _ = f.Close() }()
	resources, err := readResources(f)
	if err != nil {
		return sdk{}, fmt.Errorf("%s: %w", tarball, err)
	}
	return sdk{major: major, rule: p.rule, resources: resources}, nil
}

// fetch returns the path of the SDK's tarball. It leaves the choice of registry to npm's own settings.
func fetch(ctx context.Context, cache, pkg, version string) (string, error) {
	tarball := filepath.Join(cache, "pulumi-"+pkg+"-"+version+".tgz")
	if _, err := os.Stat(tarball); !errors.Is(err, fs.ErrNotExist) {
		return tarball, err
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, "npm", "pack", "--ignore-scripts", "--loglevel=error", "@pulumi/"+pkg+"@"+version)
	cmd.Dir = cache
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("npm pack: %w", err)
	}
	return tarball, nil
}

// readResources joins each class's token, which only the JavaScript has, with its typings.
func readResources(tarball io.Reader) ([]resource, error) {
	tokens := map[string]string{} // by path without the extension
	declared := map[string]typings{}
	getters := map[string]arguments{}
	err := eachSource(tarball, func(name, text string) {
		if stem, ok := strings.CutSuffix(name, ".d.ts"); ok {
			declared[stem] = parseTypings(text)
			for iface, args := range declared[stem].interfaces {
				getters[getterKey(stem, iface)] = args
			}
		} else if token := customResourceToken(text); token != "" {
			tokens[strings.TrimSuffix(name, ".js")] = token
		}
	})
	if err != nil {
		return nil, err
	}
	if len(tokens) == 0 {
		return nil, errors.New("no custom resources found")
	}

	var resources []resource
	for _, stem := range slices.Sorted(maps.Keys(tokens)) {
		t := declared[stem]
		args, ok := t.interfaces[t.class+"Args"]
		if !ok {
			return nil, fmt.Errorf("%s.d.ts does not declare the arguments of %s", stem, tokens[stem])
		}
		getter := getters[getterKey(stem, "Get"+t.class+"Args")]
		resources = append(resources, resource{token: tokens[stem], doc: t.classDoc, args: args, getter: getter})
	}
	slices.SortStableFunc(resources, func(a, b resource) int { return strings.Compare(a.token, b.token) })
	return resources, nil
}

// getterKey ignores letter case, in which some azure-native classes differ from their getters.
func getterKey(stem, iface string) string { return path.Join(path.Dir(stem), strings.ToLower(iface)) }

// eachSource streams the tarball's .js and .d.ts files, except the huge ones that hold only nested types.
func eachSource(tarball io.Reader, visit func(name, text string)) error {
	unzipped, err := gzip.NewReader(tarball)
	if err != nil {
		return err
	}
	files := tar.NewReader(unzipped)
	for {
		h, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		isSource := strings.HasSuffix(h.Name, ".js") || strings.HasSuffix(h.Name, ".d.ts")
		if !isSource || strings.HasPrefix(h.Name, "package/types/") {
			continue
		}
		text, err := io.ReadAll(files)
		if err != nil {
			return err
		}
		visit(h.Name, string(text))
	}
}
