package identity

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func TestTheIndexFindsEveryProviderThatFits(t *testing.T) {
	fitting := 0
	for seed := range 200 {
		random, s := statetest.Rand(seed), statetest.New("dev")
		value := func() string { return statetest.Pick(random, []string{"", "", "a", "A", "b"}) }
		for i := range 12 {
			accounts := slices.DeleteFunc([]string{value(), value()}, func(id string) bool { return id == "" })
			settings := statetest.Map{"region": value(), "project": value(), "allowedAccountIds": accounts}
			s.Provider("aws", fmt.Sprint(i), settings)
		}
		parsed, err := snapshot.Parse(s.Export())
		if err != nil {
			t.Fatal(err)
		}
		a, b := Location{Region: value(), Account: value()}, Location{Region: value(), Project: value()}
		var providers Providers
		var got, want []int
		for _, r := range parsed.Resources[1:] {
			providers = providers.With(r)
			if a.Contradiction(r) == "" && b.Contradiction(r) == "" {
				want = append(want, r.Index)
			}
		}
		for p := range providers.Reaching(map[Location]bool{a: true, b: true}) {
			got = append(got, p.Index)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("seed %d: found %v, want %v", seed, got, want)
		}
		fitting += len(want)
	}
	if fitting == 0 || fitting == 200*12 {
		t.Errorf("%d providers fit", fitting)
	}
}
