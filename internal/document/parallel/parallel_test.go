package parallel

import (
	"slices"
	"testing"
)

func TestPartsComeInOrderAndCoverTheList(t *testing.T) {
	var list []int
	for n := range 50 {
		got := Parts(list, 7, slices.Clone)
		if want := slices.Collect(slices.Chunk(list, 7)); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("the parts of %d items are %v", n, got)
		}
		list = append(list, n)
	}
}
