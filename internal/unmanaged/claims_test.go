package unmanaged

import (
	"math/rand/v2"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

func TestFindTakesTheFirstSureClaimOrElseTheLast(t *testing.T) {
	random, namespaces := rand.New(rand.NewPCG(1, 2)), []string{"", "a", "b"}
	for round := range 1000 {
		filed, wanted := newClaims[string](), namespaces[random.IntN(3)]
		var want *snapshot.Resource
		for range random.IntN(6) {
			namespace, r := namespaces[random.IntN(3)], &snapshot.Resource{External: random.IntN(2) == 0}
			filed.add("name", namespace, r)
			matches := namespace == wanted || namespace == "" || wanted == ""
			if matches && (want == nil || want.External) {
				want = r
			}
		}
		if filed.find("name", wanted) != want {
			t.Fatalf("round %d finds another claim", round)
		}
	}
}
