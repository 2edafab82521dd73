package report

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
)

// tangledGroup returns causes whose trees share resources, in any order.
func tangledGroup(random *rand.Rand) (g explain.Group) {
	anyURN := func() snapshot.URN { return snapshot.URN(fmt.Sprint("urn:pulumi:d::p::a:b:C::r", random.IntN(14))) }
	for range 1 + random.IntN(3) {
		cause, depth := replaced(anyURN(), "it broke"), 0
		for range random.IntN(6) {
			depth = 1 + random.IntN(depth+1)
			cause.Affected = append(cause.Affected, below(anyURN(), depth))
		}
		g = append(g, cause)
	}
	return g
}

func TestBoxesLieApartAndWithinTheirDrawing(t *testing.T) {
	layouts := map[string]int{}
	for seed := range uint64(500) {
		for _, d := range graphOf(tangledGroup(rand.New(rand.NewPCG(seed, 0)))).drawings() {
			layouts[d.Layout]++
			var placed []image.Rectangle
			for _, box := range d.Boxes {
				area := image.Rect(box.X, box.Y, box.right(), box.Y+box.Height)
				isWithin := !area.Empty() && area.In(image.Rect(0, 0, d.Width, d.Height))
				if !isWithin || slices.ContainsFunc(placed, area.Overlaps) {
					t.Fatalf("seed %d: %v is misplaced in %+v", seed, area, d)
				}
				placed = append(placed, area)
			}
		}
	}
	if layouts["across"] == 0 || layouts["down"] <= layouts["across"] {
		t.Errorf("want both layouts, and some graphs with only the narrow one: %v", layouts)
	}
}

func TestAGraphTooLargeToReadIsAListThatKeepsWhatHoldsData(t *testing.T) {
	cause := replaced("root", "it broke")
	for i := range mostOnPage + 50 {
		cause.Affected = append(cause.Affected, below(snapshot.URN(fmt.Sprint("r", i)), 1))
	}
	cause.Affected[mostOnPage+49].HoldsData = true
	var out strings.Builder
	if err := ExplainHTML(&out, explanation(cause), PageOptions{}); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		"<svg": false, "<details open><summary>What it leads to": true, "And 50 more": true,
		"<code>r248<": false, `<code>r249</code> <span class="badge bad">holds data`: true,
	} {
		if strings.Contains(out.String(), text) != want {
			t.Errorf("%q in the page: want %v", text, want)
		}
	}
}
