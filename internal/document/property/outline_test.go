package property

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// nested returns an object that goes down to a depth, with other values beside the way.
func nested(random *rand.Rand, depth int) statetest.Map {
	object := statetest.Map{}
	for range random.IntN(4) {
		object[statetest.Pick(random, []string{"", "a", `"`, "é.*", "\n"})] = statetest.Pick(random, []statetest.Map{
			nil, {}, {"n": 1.5, "s": `]}"`}, {"list": [][]bool{{}, {true}}},
		})
	}
	switch {
	case depth == 0 && random.IntN(2) == 0:
		object["end"] = statetest.Ciphertext("c")
	case depth > 0 && random.IntN(3) == 0:
		object["down"] = []statetest.Map{nil, nested(random, depth-1), {}}
	case depth > 0:
		object["down"] = nested(random, depth-1)
	}
	return object
}

func TestAnOutlinedValueReadsAsAPlainOne(t *testing.T) {
	type place struct {
		step          Step
		start, offset int
		raw           string
	}
	placesIn := func(v Value) (places []place) {
		v.eachItem(func(it item) bool {
			places = append(places, place{it.step, it.start, it.value.Offset, it.value.Raw})
			return true
		})
		return places
	}
	outlined := 0
	var compare func(walked Value)
	compare = func(walked Value) {
		plain := Value{Raw: walked.Raw, Offset: walked.Offset}
		if !slices.Equal(placesIn(walked), placesIn(plain)) || walked.Get("down").Raw != plain.Get("down").Raw ||
			walked.HoldsSecret() != plain.HoldsSecret() || walked.Signature() != plain.Signature() {
			t.Fatalf("the outline of %s is wrong", walked.Raw)
		}
		if walked.isOutlined() {
			outlined++
		}
		for _, child := range walked.Children() {
			compare(child)
		}
	}
	for seed := range 20 {
		for _, text := range statetest.Layouts(statetest.Encode(nested(statetest.Rand(seed), 2*shallowLevels))) {
			compare(Parse(string(text)))
		}
	}
	if outlined == 0 {
		t.Error("nothing was outlined")
	}
}
