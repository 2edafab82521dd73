package snapshot

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func randomEdit(random *rand.Rand, s *Snapshot) Edit {
	r, other := statetest.Pick(random, s.Resources), statetest.Pick(random, s.Resources)
	return statetest.Pick(random, []Edit{
		SetText(r, property.Keys("inputs", "name"), strings.Repeat("n", random.IntN(20))),
		Set(r, property.Keys("outputs", "key"), string(bytes.TrimSpace(statetest.Encode(statetest.Ciphertext("c"))))),
		SetText(r, property.Keys("urn"), string(other.URN)),
		SetText(r, property.Keys("id"), "another"),
		Set(r, property.Keys("delete"), "true"),
		Unset(r, property.Keys("parent")),
		Remove(r),
		Add(r, other.Entry.Raw),
		SetSection("manifest", `{"time": "2026-01-01T00:00:00Z"}`),
		Sort(),
	})
}

// countCopies returns how many entries of an edit's result were not read, and fails unless the result is, in every
// field of every entry, what a fresh parse of its text gives.
func countCopies(t *testing.T, seed int, edited *Snapshot) (copies int) {
	t.Helper()
	fresh, err := Parse([]byte(edited.text))
	if err != nil || len(fresh.All) != len(edited.All) {
		t.Fatalf("seed %d: the result reads as %v, %v", seed, fresh, err)
	}
	for i, r := range edited.All {
		fresh.All[i].Origin, fresh.All[i].original = r.Origin, r.original // only these tell of the edit
		if r.original != nil {
			copies++
		}
	}
	if !reflect.DeepEqual(edited.All, fresh.All) || !reflect.DeepEqual(edited.Faults, fresh.Faults) ||
		!reflect.DeepEqual(edited.byURN, fresh.byURN) || !reflect.DeepEqual(edited.providers, fresh.providers) {
		t.Fatalf("seed %d: the result differs from a fresh parse of\n%s", seed, edited.text)
	}
	return copies
}

func TestTheResultOfEditsIsThatOfAFreshParse(t *testing.T) {
	copies := 0
	for seed := range 400 {
		random := statetest.Rand(seed)
		layouts := statetest.Layouts(statetest.Damage(random, statetest.Random(random)))
		s, err := Parse(layouts[statetest.Pick(random, slices.Sorted(maps.Keys(layouts)))])
		for round := 0; round < 4 && err == nil && len(s.Resources) > 0; round++ {
			if s, err = s.Apply([]Edit{randomEdit(random, s), randomEdit(random, s)}); err == nil {
				copies += countCopies(t, seed, s)
			}
		}
	}
	if copies < 1000 {
		t.Errorf("only %d entries were copied", copies)
	}
}

// The guard judges the result, so it must see a change that the editor has made by mistake and does not own up to.
func TestAnEntryIsOnlyCopiedIfItsTextIsTheSame(t *testing.T) {
	for seed := range 100 {
		random := statetest.Rand(seed)
		s, err := Parse(statetest.Random(random).Export())
		if err != nil {
			t.Fatal(err)
		}
		at := statetest.Pick(random, s.Resources).Entry.Offset
		text := s.text[:at] + strings.Replace(s.text[at:], "urn:pulumi:", "urn:PULUMI:", 1)
		edited, err := s.derive(text, nil, s.All, s.named)
		if err != nil {
			t.Fatal(err)
		}
		if copies := countCopies(t, seed, edited); copies != len(s.Resources)-1 {
			t.Errorf("seed %d: %d of %d entries were copied", seed, copies, len(s.Resources))
		}
	}
}
