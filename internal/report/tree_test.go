package report

import (
	"context"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stack-doctor/stack-doctor/internal/change/edit"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func printed(t *testing.T, verbose bool, write func(*Printer)) string {
	t.Helper()
	var out strings.Builder
	p := NewPrinter(&out, false)
	p.Verbose = verbose
	write(p)
	if err := p.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func parse(t *testing.T, s *statetest.State) *snapshot.Snapshot {
	t.Helper()
	state, err := snapshot.Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	return state
}

// wantText compares whole texts. want starts with a line break, so that it can be written as it is printed.
func wantText(t *testing.T, got, want string) {
	t.Helper()
	if "\n"+got != want {
		t.Errorf("got:\n%s\nwant:%s", got, want)
	}
}

func wantCount(t *testing.T, text, part string, want int) {
	t.Helper()
	if got := strings.Count(text, part); got != want {
		t.Errorf("%q occurs %d times, want %d, in:\n%s", part, got, want, text)
	}
}

func TestAListDrawsItsBranches(t *testing.T) {
	s := statetest.New("dev")
	add := func(parent *statetest.Resource, name string) *statetest.Resource {
		return s.Add(parent, "a:b:C", name)
	}
	api, web := add(s.Root(), "api"), add(s.Root(), "web")
	add(add(api, "db"), "disk")
	add(web, "cdn")
	add(api, "cache")
	hen := add(s.Root(), "hen")
	hen.Parent = add(hen, "egg").URN
	add(s.Root(), "orphan").Parent = api.URN + "-lost"
	source := fleet.Source{Name: "state.json", Read: func(context.Context) ([]byte, error) { return s.Export(), nil }}
	list := List{States: []*fleet.Listing{fleet.List(t.Context(), source, edit.Selector{})}}
	wantText(t, printed(t, false, func(p *Printer) { p.ListTree(list) }), `
state.json: stack shop/dev, 10 resources
shop-dev (pulumi:pulumi:Stack)
├─ api (a:b:C)
│  ├─ db (a:b:C)
│  │  └─ disk (a:b:C)
│  └─ cache (a:b:C)
└─ web (a:b:C)
   └─ cdn (a:b:C)
orphan (a:b:C, parent missing)
hen (a:b:C)
└─ egg (a:b:C)
`)
}

func TestADeepTreeHasABoundedWidth(t *testing.T) {
	depths := make([]int, 100_000)
	for i := range depths {
		depths[i] = i
	}
	lines := branches(append(depths, 1))
	want := "│  " + strings.Repeat("   ", deepestIndent-2) + "└─ (level 99999) "
	if got := lines[len(depths)-1]; got != want {
		t.Errorf("the deepest line starts with %q, want %q", got, want)
	}
	for _, line := range lines {
		if utf8.RuneCountInString(line) > utf8.RuneCountInString(want) {
			t.Fatalf("%q is too wide", line)
		}
	}
}
