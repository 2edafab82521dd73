package identity

import (
	"fmt"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func TestOneIDInThousandsOfPlacesIsNotComparedPairwise(t *testing.T) {
	const count = 2000
	for name, c := range map[string]struct {
		least             Verdict
		settings, outputs string // the key that differs
	}{
		"regions in the outputs":   {Unsure, "", "region"},
		"regions of the providers": {Unsure, "region", ""},
		"buckets":                  {Same, "", "bucket"},
		"profiles":                 {Same, "profile", ""},
		"access keys":              {Same, "accessKey", ""},
	} {
		s := statetest.New("dev")
		for i := range count {
			text := fmt.Sprint("x", i)
			r := s.Custom(statetest.Role, text, "one", nil, statetest.Map{c.outputs: text})
			if c.settings != "" {
				r.Provider = statetest.Reference(s.Provider("aws", text, statetest.Map{c.settings: text}))
			}
		}
		parsed, err := snapshot.Parse(s.Export())
		if err != nil {
			t.Fatal(err)
		}
		index, candidates := NewIndex(c.least), 0
		for _, o := range Contested(parsed) {
			index.Add(o)
			for _, k := range o.keys(c.least) {
				for _, list := range index.buckets[k].near(o.place) {
					candidates += len(list)
				}
			}
		}
		if candidates < count || candidates > 5*count {
			t.Errorf("%s: %d comparisons for %d objects", name, candidates, count)
		}
	}
}
