package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/stack-doctor/stack-doctor/"

// layers are the folders of the product, from the top. A package imports only from its own and those below.
var layers = []string{
	"internal/cli",
	"internal/report",
	"internal/redact",
	"internal/explain",
	"internal/unmanaged",
	"internal/recovery",
	"internal/inspect",
	"internal/fleet",
	"repair",
	"internal/change",
	"internal/store",
	"doctor",
	"state",
	"internal/text",
	"internal/provider",
	"internal/document",
}

// forTests are the packages that only tests and tools may import.
var forTests = []string{"internal/statetest", "internal/released"}

func indexOf(folders []string, pkg string) int {
	return slices.IndexFunc(folders, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
}

func TestImportsPointDown(t *testing.T) {
	for _, root := range []string{"internal", "doctor", "repair", "state"} {
		err := filepath.WalkDir(root, func(file string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") {
				checkImports(t, filepath.ToSlash(file))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func checkImports(t *testing.T, file string) {
	if indexOf(forTests, path.Dir(file)) >= 0 {
		return
	}
	own := indexOf(layers, path.Dir(file))
	if own < 0 {
		t.Errorf("%s is in no layer", file)
	}
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range parsed.Imports {
		imported, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
		if isOurs && indexOf(layers, imported) < own {
			t.Errorf("%s imports %s, which is not in its layer or below", file, imported)
		}
	}
}
