package redact

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/diagnose"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

type object = statetest.Map

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func copyOf(export []byte, options Options) (*Copy, *snapshot.Snapshot) {
	c := must(Redact(must(snapshot.Parse(export)), options))
	return c, must(snapshot.Parse(c.State))
}

// findingsOf names resources by their place, which owes nothing to the stand-ins.
func findingsOf(s *snapshot.Snapshot) []string {
	var lines []string
	for _, f := range guard.Scan(s, doctor.Options{}) {
		at := slices.IndexFunc(s.All, func(r *snapshot.Resource) bool { return string(r.URN) == f.URN })
		fix := "no fix"
		if f.Fix != nil {
			fix = fmt.Sprint("safe: ", f.Fix.Safe)
		}
		lines = append(lines, fmt.Sprint(f.Check, " ", f.Severity, " at entry ", at, ", line ", f.Line, ", ", fix))
	}
	slices.Sort(lines)
	return lines
}

func wantSameFindings(t *testing.T, name string, export []byte) {
	t.Helper()
	want := findingsOf(must(snapshot.Parse(export)))
	for _, keepNames := range []bool{false, true} {
		c, redacted := copyOf(export, Options{KeepNames: keepNames})
		if got := findingsOf(redacted); !slices.Equal(got, want) || c.Differences != nil {
			t.Errorf("%s: the copy has\n%s\nwant\n%s\nit reports %v", name,
				strings.Join(got, "\n"), strings.Join(want, "\n"), c.Differences)
		}
	}
}

func glob(patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		paths = append(paths, must(filepath.Glob(filepath.Join("..", "..", pattern)))...)
	}
	return paths
}

// cannotSurvive are the checks that read a backend's files, the configuration, or the length of texts.
var cannotSurvive = []string{
	"checkpoint-unreadable", "ignore-unused", "lock-held", "lock-stale", "stack-mismatch", "state-large",
}

func TestEveryFixtureKeepsItsFindings(t *testing.T) {
	seen := set{}
	for _, path := range glob("fixtures/*/state.json", "fixtures/*/*.state.json", "fixtures/*/*/*.state.json") {
		export := must(os.ReadFile(path))
		wantSameFindings(t, path, export)
		_, redacted := copyOf(export, Options{})
		for _, f := range guard.Scan(redacted, doctor.Options{}) {
			seen[f.Check] = true
		}
	}
	for _, check := range doctor.Checks() {
		if seen[check.ID] == slices.Contains(cannotSurvive, check.ID) {
			t.Errorf("%s: found in a copy: %v", check.ID, seen[check.ID])
		}
	}
}

func TestRandomStatesKeepTheirFindings(t *testing.T) {
	for seed := range 500 {
		random := statetest.Rand(seed)
		s := statetest.Random(random)
		wantSameFindings(t, fmt.Sprint("healthy ", seed), s.Export())
		damaged := statetest.Damage(random, s)
		if _, err := snapshot.Parse(damaged); err == nil {
			wantSameFindings(t, fmt.Sprint("damaged ", seed), damaged)
		}
	}
}

func TestGeneratedNamesKeepTheirShapes(t *testing.T) {
	for _, c := range []struct{ typ, logical, key, name string }{
		{statetest.Role, "MyRole2", "name", "myrole2-0a1b2c3"},
		{statetest.Role, "my role (new)", "name", "my role (new)-1234567"},
		{statetest.Role, "rôle", "name", "rôle-abcdefa"},
		{statetest.Role, "default-policy", "name", "default-policy-0a1b2c3"},
		{"aws:sqs/queue:Queue", "jobs.fifo", "name", "jobs-0a1b2c3.fifo"},
		{"aws:kms/alias:Alias", "key", "name", "alias/key-0a1b2c3"},
		{"azure:storage/account:Account", "my-Store", "name", "mystore0a1b2c3d"},
		{"azure:core/resourceGroup:ResourceGroup", "my-group", "name", "my-group0a1b2c3d"},
		{"acme:index:Widget", "widget", "gadgetName", "widget-0a1b2c3"},
	} {
		for _, output := range []object{{c.key: c.name}, {c.key: statetest.Plaintext(c.name)}} {
			s := statetest.New("dev")
			s.Custom(c.typ, c.logical, "i-1", object{"__defaults": []string{}}, output)
			if found := findingsOf(must(snapshot.Parse(s.Export()))); !strings.HasPrefix(found[0], "autoname-missing") {
				t.Errorf("%s has %v", c.name, found)
			}
			wantSameFindings(t, c.name, s.Export())
		}
	}
}

func TestAFindingThatIsLostIsReported(t *testing.T) {
	s := statetest.New("dev")
	s.Provider("acme", "main", object{"adminpassword": "hunter2"})
	if c, _ := copyOf(s.Export(), Options{}); !slices.Equal(c.Differences, []string{"provider-credentials"}) {
		t.Errorf("the differences are %v", c.Differences)
	}
}

func TestNoFormOfACopyCanBeWritten(t *testing.T) {
	export := statetest.Random(statetest.Rand(1)).Export()
	forms := statetest.Layouts(export)
	forms["checkpoint"] = statetest.Checkpoint("organization/shop/dev", export)
	forms["bare"] = []byte(`{"stack":"dev","latest":` + must(snapshot.Parse(export)).Deployment.Raw + "}")
	forms["understated"] = []byte(`{"version":1,"deployment":` + must(snapshot.Parse(export)).Deployment.Raw + "}")
	for name, data := range forms {
		original := must(snapshot.Parse(data))
		_, redacted := copyOf(data, Options{})
		if redacted.Version != original.Version || len(redacted.All) != len(original.All) {
			t.Errorf("%s: version %d with %d entries", name, redacted.Version, len(redacted.All))
		}
		for _, s := range []*snapshot.Snapshot{redacted, must(redacted.AsExport())} {
			_, exportErr := s.Export()
			_, checkpointErr := s.AsCheckpoint("dev")
			if !errors.Is(exportErr, snapshot.ErrRedacted) || !errors.Is(checkpointErr, snapshot.ErrRedacted) {
				t.Errorf("%s: %v, %v", name, exportErr, checkpointErr)
			}
		}
	}
}

func TestEachCopyHasItsOwnKey(t *testing.T) {
	export := statetest.Random(statetest.Rand(1)).Export()
	first, _ := copyOf(export, Options{})
	if second, _ := copyOf(export, Options{}); bytes.Equal(first.State, second.State) {
		t.Error("two copies are equal")
	}
}

func TestDifferentWordsGetDifferentStandIns(t *testing.T) {
	table, originals := newWordTable([]string{"a", "a-b", "ab"}, false), map[string]string{}
	const alphabet = "0129abfgzABFGZ"
	for _, a := range alphabet {
		for _, b := range alphabet {
			for _, ending := range []string{"", "0", "123", "abc", "ABCDEF1234", "abcdef12"} {
				for _, word := range []string{string(a) + ending, string(a) + string(b) + ending} {
					standIn := table.word(word)
					if other, taken := originals[standIn]; taken && other != word || standIn == word {
						t.Fatalf("%q stands for %q and %q", standIn, word, other)
					}
					originals[standIn] = word
				}
			}
		}
	}
}

// causesOf names resources by the place of their step.
func causesOf(data []byte, state *snapshot.Snapshot) []string {
	run := must(must(ParsePreview(data)).log.For(state))
	stepOf := func(urn snapshot.URN) int { return slices.Index(run.Steps, run.Step(urn)) }
	lines := []string{fmt.Sprint(run.Blocked, run.CutShort, run.Failure != nil)}
	for _, c := range must(explain.Explain(run, state, explain.Options{})).Causes {
		line := fmt.Sprint(c.Kind, stepOf(c.URN), c.Verdict, c.HoldsData, c.HazardKinds(), len(c.Properties))
		for _, affected := range c.Affected {
			line += fmt.Sprint(" > ", stepOf(affected.URN))
		}
		lines = append(lines, line)
	}
	for _, c := range must(diagnose.Run(run, diagnose.Evidence{State: state})).Causes {
		lines = append(lines, fmt.Sprint(c.Kind, stepOf(c.URN), c.Verdict))
	}
	slices.Sort(lines) // renames are in the order of their names
	return lines
}

var previews = []string{
	"fixtures/*/*.preview.json", "fixtures/*/*/*.preview.json", "internal/*/testdata/*.preview.json",
	"internal/*/testdata/*/*.preview.json",
}

func TestEveryPreviewKeepsItsCauses(t *testing.T) {
	paths := glob(previews...)
	if len(paths) < 20 {
		t.Fatalf("only %d previews", len(paths))
	}
	for _, path := range paths {
		data := must(os.ReadFile(path))
		export, err := os.ReadFile(strings.Replace(path, ".preview.", ".state.", 1))
		if err != nil {
			export = statetest.New("dev").Export()
		}
		c, redacted := copyOf(export, Options{Preview: must(ParsePreview(data))})
		var original *snapshot.Snapshot
		if err == nil {
			original = must(snapshot.Parse(export))
		} else {
			redacted = nil
		}
		if got, want := causesOf(c.Preview, redacted), causesOf(data, original); !slices.Equal(got, want) {
			t.Errorf("%s: the copy has\n%s\nwant\n%s", path, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}
