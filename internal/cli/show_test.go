package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

type shownTree []struct {
	URN   string
	Depth int
	Link  struct{ Kind string }
}

func (tree shownTree) String() string {
	var lines []string
	for _, a := range tree {
		lines = append(lines, fmt.Sprint(a.Depth, " ", a.URN[strings.LastIndex(a.URN, ":")+1:], " ", a.Link.Kind))
	}
	return strings.Join(lines, ", ")
}

type showReport struct {
	Resources []struct {
		Inputs, Outputs object
		Sizes           map[string]int
		Impact          *struct{ Delete, Replace shownTree }
	}
}

func TestAnImpactHasDataFirstAndTellsItsLinks(t *testing.T) {
	s := statetest.New("dev")
	root := s.Role(s.Root(), "root")
	s.Role(root, "child")
	after := s.Role(s.Root(), "after")
	after.Dependencies = append(after.Dependencies, root.URN)
	s.Role(s.Root(), "with").DeletedWith = root.URN
	user := s.Role(s.Root(), "user")
	statetest.Depend(user, "path", root)
	statetest.Depend(s.Custom(statetest.Bucket, "store", "store", object{}, nil), "role", user)
	statetest.Depend(root, "path", user) // a cycle must end too
	s.Role(s.Root(), "apart")

	impact := decode[showReport](pipe(t, s.Export(), "show", "--name", "root", "--format", "json")).Resources[0].Impact
	same(t, "a delete", impact.Delete.String(),
		"1 user property, 2 store property, 1 child parent, 1 after dependency, 1 with deletedWith")
	same(t, "a replacement", impact.Replace.String(), "1 user property, 2 store property, 1 with deletedWith")
	pipe(t, s.Export(), "show", "--name", "root").exits(0).says("takes 5 resources with it, with the data in store")
	pipe(t, s.Export(), "show", "--name", "apart").says("Nothing in this stack depends on it")
	pipe(t, s.Export(), "show", "--name", "user", "--format", "mermaid").says(`n0 -->|"input role"| n1`, ":::grave")
	pipe(t, s.Export(), "list", "--name", "store", "--format", "json").says(`"kind": "property"`, `"property": "role"`)
}

func TestShowNarrowsAndMeasures(t *testing.T) {
	s := statetest.New("dev")
	long := strings.Repeat("a word ", 300)
	inputs := object{"policy": long, "tags": object{"team": "shop", "pin": statetest.Plaintext("correct-horse")}}
	s.Role(s.Root(), "small")
	s.Custom(statetest.Bucket, "big", "big", inputs, object{"tags": object{"team": "other"}})
	show := func(flags ...string) result {
		return pipe(t, s.Export(), append([]string{"show", "--name", "big"}, flags...)...)
	}
	if brief := show().says("2.1 kB policy"); strings.Contains(brief.stdout, long) {
		t.Errorf("a long value is shown whole: %s", brief)
	}
	show("--path", "inputs.policy").says(strings.TrimSpace(long))
	narrowed := show("--path", "tags.team", "--path", "inputs.tags.pin.plaintext", "--format", "json")
	r := decode[showReport](narrowed).Resources[0]
	same(t, "the values", fmt.Sprint(r.Inputs, r.Outputs),
		"map[tags.pin.plaintext:[secret] tags.team:shop] map[tags.team:other]")
	same(t, "a size", r.Sizes["inputs.tags.team"], len(`"shop"`))
	show("--path", "tags.nothing").refuses("tags.nothing")

	bySize := pipe(t, s.Export(), "list", "--sort", "size", "--format", "urns").stdout
	same(t, "the largest", strings.Fields(bySize)[0], "urn:pulumi:dev::shop::aws:s3/bucket:Bucket::big")
	pipe(t, s.Export(), "list", "--sort", "size").says("SIZE TYPE", "kB aws:s3/bucket:Bucket big")
}

func TestALargeSelectionHasNoImpacts(t *testing.T) {
	s := statetest.New("dev")
	for i := range 60 {
		s.Role(s.Root(), fmt.Sprint("r", i))
	}
	pipe(t, s.Export(), "show").exits(0).says("52 more", "select at most 50")
	if decode[showReport](pipe(t, s.Export(), "show", "--format", "json")).Resources[0].Impact != nil {
		t.Error("there is an impact")
	}
}
