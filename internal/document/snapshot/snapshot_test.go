package snapshot

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func jsonName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return name
}

// If this fails after an upgrade of the SDK, decide whether the new field can hold a URN, and add it to fields.
func TestEveryFieldOfAResourceIsClassified(t *testing.T) {
	formats := []reflect.Type{
		reflect.TypeFor[apitype.ResourceV1](),
		reflect.TypeFor[apitype.ResourceV2](),
		reflect.TypeFor[apitype.ResourceV3](),
	}
	var got, want []string
	for _, f := range fields {
		got = append(got, fmt.Sprint(f.name, " since ", f.since, " links ", f.link != noLink))
	}
	for f := range formats[2].Fields() {
		since := 1 + slices.IndexFunc(formats, func(format reflect.Type) bool {
			_, has := format.FieldByName(f.Name)
			return has
		})
		links := strings.HasSuffix(f.Type.String(), "URN") && f.Name != "URN" || f.Name == "Provider"
		want = append(want, fmt.Sprint(jsonName(f), " since ", since, " links ", links))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the fields are\n%q\nand the SDK has\n%q", got, want)
	}
}

func TestReadingAheadChangesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	read := func(text string, smallestBatch int) string {
		rd := newReader(jsonscan.NewScanner(text, strings.Index(text, `[`)), text, LatestVersion)
		var entries []string
		for _, r := range rd.resources(smallestBatch) {
			entries = append(entries, fmt.Sprint(r.Entry.Offset, r.URN, r.Links, r.Faults, r.Marks))
		}
		if rd.Err() != nil {
			return rd.Err().Error()
		}
		return fmt.Sprint(entries, rd.Offset())
	}
	for seed := range 300 {
		random := statetest.Rand(seed)
		s := statetest.Random(random)
		// In a minified file these look just like the start of a resource.
		decoys := slices.Repeat([]statetest.Map{{"urn": "x"}}, 200)
		s.Resources[len(s.Resources)/2].Outputs = statetest.Map{"decoys": decoys}
		for layout, export := range statetest.Layouts(statetest.Damage(random, s)) {
			if seed%4 == 0 {
				export[len(export)/2+random.IntN(len(export)/2)] = '}'
			}
			if ahead, plain := read(string(export), 100), read(string(export), jsonscan.MaxSize); ahead != plain {
				t.Fatalf("seed %d, %s:\n%s\n%s", seed, layout, ahead, plain)
			}
		}
	}
}

func TestSortingMovesAsLittleAsItCan(t *testing.T) {
	s := statetest.New("dev")
	var roles []*statetest.Resource
	for _, name := range []string{"a", "b", "c", "d", "e", "f", "g", "h"} {
		roles = append(roles, s.Role(s.Root(), name))
	}
	// a comes too early for three, and h too late for three.
	statetest.Depend(roles[0], "x", roles[1:4]...)
	for _, r := range roles[4:7] {
		statetest.Depend(r, "x", roles[7])
	}
	before, err := Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	after, err := before.Apply([]Edit{Sort()})
	if err != nil {
		t.Fatal(err)
	}
	got := ""
	for _, r := range after.Resources[2:] {
		got += r.Parts.Name
	}
	if got != "bcdahefg" {
		t.Errorf("the order is %s", got)
	}
}

func TestOneLinkIsCutFromALongShuffledCycle(t *testing.T) {
	s := statetest.New("dev")
	first := s.Role(s.Root(), "first")
	last := first
	for i := range 1000 {
		next := s.Role(s.Root(), fmt.Sprint(i))
		last.Dependencies = append(last.Dependencies, next.URN)
		last = next
	}
	last.Dependencies = append(last.Dependencies, first.URN)
	parsed, err := Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	if cycles := parsed.Order().Cycles; len(cycles) != 1 || len(cycles[0].Cut) != 1 || len(cycles[0].Loop) != 1001 {
		t.Errorf("there are %d cycles, the first with %d links to cut", len(cycles), len(cycles[0].Cut))
	}
}

func TestAKnotHoldsTheURNsThatLeadToEachOther(t *testing.T) {
	s := statetest.New("dev")
	a, b, c := s.Role(s.Root(), "a"), s.Role(s.Root(), "b"), s.Role(s.Root(), "c")
	statetest.Depend(b, "x", a)
	statetest.Depend(c, "x", b)
	statetest.Depend(s.Copy(a), "x", b) // only the copy closes the loop
	parsed, err := Parse(s.Export())
	if err != nil {
		t.Fatal(err)
	}
	knots, got := parsed.Knots(), ""
	for _, r := range parsed.Resources {
		if knots[r.Index] == knots[parsed.First(URN(a.URN)).Index] {
			got += r.Parts.Name
		}
	}
	if got != "aba" {
		t.Errorf("the knot of a holds %q", got)
	}
}

func TestLinesAreThoseOfTheFile(t *testing.T) {
	text := slices.Concat([]byte("warning: one\n"), statetest.Random(statetest.Rand(1)).Export())
	s, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range s.All {
		got, want := s.Line(r.Entry.Offset), 1+bytes.Count(text[:r.Entry.Offset], []byte("\n"))
		if got != want || !json.Valid([]byte(r.Entry.Raw)) {
			t.Errorf("%s is at line %d, want %d", r.URN, got, want)
		}
	}
}
