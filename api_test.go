package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// What the Go API exports has to be kept, so each function, constant and field must earn its place in an example.
// Types only exist to carry those.
func TestTheExamplesUseAllThatIsExported(t *testing.T) {
	for _, pkg := range []string{"state", "doctor", "repair"} {
		examples, err := os.ReadFile(filepath.Join(pkg, "example_test.go"))
		if err != nil {
			t.Fatal(err)
		}
		files, _ := filepath.Glob(filepath.Join(pkg, "*.go"))
		for _, path := range files {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			if strings.HasSuffix(path, "_test.go") || !ast.FileExports(file) {
				continue
			}
			for _, name := range declaredNames(file) {
				if name.IsExported() && !regexp.MustCompile(`\.`+name.Name+`\b|\b`+name.Name+`:`).Match(examples) {
					t.Errorf("%s exports %s, which no example uses", path, name)
				}
			}
		}
	}
}

func declaredNames(file *ast.File) (names []*ast.Ident) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			names = append(names, node.Name)
			return false
		case *ast.ValueSpec:
			names = append(names, node.Names...)
		case *ast.Field:
			names = append(names, node.Names...)
		}
		return true
	})
	return names
}
