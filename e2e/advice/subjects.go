package advice

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/e2e/harness"
	"github.com/stack-doctor/stack-doctor/internal/explain/diagnose"
)

// A subject is a check or a kind of cause, with what the product itself shows of its advice.
type subject struct {
	check, cause string
	// commands is set if it prints a command, has a repair, or names a command in what it says to do.
	commands bool
	options  []string // their purposes
}

// A Suite is a package of tests that runs scenarios.
type Suite string

// The suites.
const (
	OnEngine    Suite = "advice"
	OnCluster   Suite = "cluster"
	OnProviders Suite = "providers"
)

// suite returns the one that must have the subject's scenario.
func (s subject) suite() Suite {
	switch {
	case s.needsCluster():
		return OnCluster
	case s.cause == "provider-upgraded", s.cause == "state-undecodable":
		return OnProviders
	}
	return OnEngine
}

func (s subject) needsCluster() bool {
	return strings.HasPrefix(s.check, "kubernetes-") || s.cause == "defaulted-selector" ||
		slices.Contains([]string{"cluster-unreachable", "release-exists", "secret-null"}, s.cause) ||
		s.cause == "provider-config-unknown" // a bridged provider is not replaced for an unknown setting
}

// needsPulumiCloud reports whether the advice is followed in package cloud, as a scenario has a DIY backend.
func (s subject) needsPulumiCloud() bool { return s.check == "secret-key-foreign" }

// WantCoverage fails the test for each check or cause that has commands and no scenario, and for each option that a
// fixture shows and no way takes. It looks at the subjects of one suite.
func WantCoverage(t *testing.T, scenarios []Scenario, suite Suite) {
	t.Helper()
	for _, s := range slices.Concat(checkSubjects(t), causeSubjects(t), messageSubjects()) {
		if s.commands && s.suite() == suite && !s.needsPulumiCloud() {
			for _, gap := range s.gaps(scenarios) {
				t.Errorf("%s%s: %s", s.check, s.cause, gap)
			}
		}
	}
}

func (s subject) gaps(scenarios []Scenario) (gaps []string) {
	var ways []Way
	for _, scenario := range scenarios {
		if scenario.Check == s.check && scenario.Cause == s.cause {
			ways = append(ways, orDefault(scenario.Ways, Way{})...)
		}
	}
	if ways == nil {
		return []string{"it has commands, and no scenario"}
	}
	for _, purpose := range s.options {
		takes := func(w Way) bool { return w.Option != "" && strings.HasPrefix(unnamed(purpose), unnamed(w.Option)) }
		if !slices.ContainsFunc(ways, takes) {
			gaps = append(gaps, "no way takes the option "+purpose)
		}
	}
	return gaps
}

var verbAndName = regexp.MustCompile(`^(use|keep) \S+$`)

// unnamed makes options such as "use east" and "use west" equal.
func unnamed(purpose string) string { return verbAndName.ReplaceAllString(purpose, "$1 NAME") }

var namesCommand = regexp.MustCompile("`(pulumi|stack-doctor) ")

// checkSubjects reads the list of checks, and the reports of all fixtures.
func checkSubjects(t *testing.T) (subjects []subject) {
	t.Helper()
	var reports harness.Lines
	for _, path := range glob(t, "fixtures", "*", "report.txt") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		reports = append(reports, harness.LinesOf(string(text)+"\n")...)
	}
	for _, check := range doctor.Checks() {
		shown := about(reports, check.ID)
		s := subject{check: check.ID, options: shown.Purposes()}
		s.commands = shown.Commands() != nil || instructions(shown).Quoted() != nil ||
			namesCommand.MatchString(check.Advice) || slices.ContainsFunc(shown, isRepair)
		subjects = append(subjects, s)
	}
	return subjects
}

func isRepair(line string) bool { return strings.HasPrefix(line, "Repair:") }

// causeSubjects reads the kinds of cause from the tracer's source. Each has a way out, so each needs a scenario.
func causeSubjects(t *testing.T) (subjects []subject) {
	t.Helper()
	for _, path := range glob(t, "internal", "explain", "*.go") {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if value := kindOfCause(node); value != nil && !strings.HasSuffix(path, "_test.go") {
				subjects = append(subjects, subject{cause: literal(t, path, value), commands: true})
			}
		}
	}
	if subjects == nil {
		t.Fatal("the source has no kinds of cause where they used to be")
	}
	return subjects
}

// messagesRunElsewhere are the kinds of message that have a test of their own, and no scenario.
var messagesRunElsewhere = []string{
	"stack-mismatch", "passphrase-incorrect", // in this package: they take more than one stack
	"ignore-path-missing",    // in package compat
	"dynamic-module-missing", // nowhere, as the docs say
}

func messageSubjects() (subjects []subject) {
	for _, e := range diagnose.Errors() {
		subjects = append(subjects, subject{cause: e.Kind, commands: !slices.Contains(messagesRunElsewhere, e.Kind)})
	}
	return subjects
}

// kindOfCause returns the value that a node gives to the Kind of a cause, or nil.
func kindOfCause(node ast.Node) ast.Expr {
	is := func(e ast.Expr, name string) bool {
		identifier, ok := e.(*ast.Ident)
		return ok && identifier.Name == name
	}
	switch node := node.(type) {
	case *ast.CompositeLit:
		for _, element := range node.Elts {
			if field, ok := element.(*ast.KeyValueExpr); ok && is(node.Type, "Cause") && is(field.Key, "Kind") {
				return field.Value
			}
		}
	case *ast.AssignStmt:
		for i, left := range node.Lhs {
			if field, ok := left.(*ast.SelectorExpr); ok && is(field.Sel, "Kind") {
				return node.Rhs[min(i, len(node.Rhs)-1)]
			}
		}
	}
	return nil
}

func literal(t *testing.T, path string, value ast.Expr) string {
	t.Helper()
	if basic, ok := value.(*ast.BasicLit); ok {
		if text, err := strconv.Unquote(basic.Value); err == nil {
			return text
		}
	}
	t.Fatalf("%s gives a cause a kind that is no literal, so its scenario cannot be looked for", path)
	return ""
}

func glob(t *testing.T, pattern ...string) []string {
	t.Helper()
	paths, err := filepath.Glob(harness.Repository(pattern...))
	if err != nil || paths == nil {
		t.Fatalf("nothing matches %s: %v", filepath.Join(pattern...), err)
	}
	return paths
}
