package doctor

import "testing"

func TestOnlyALongSearchIsCutShort(t *testing.T) {
	chainOf := func(length int) func([]int, int) []int {
		return func(next []int, node int) []int { return append(next, (node+1)%length) }
	}
	never := func(int) bool { return false }
	var b budget
	if reaches(&b, 0, chainOf(sharedLinks), never) {
		t.Error("a search within the budget has found what is not there")
	}
	if !reaches(&b, 0, chainOf(2*freeLinks), never) {
		t.Error("a search past the budget does not give the careful answer")
	}
	if reaches(&b, 0, chainOf(freeLinks), never) {
		t.Error("a short search was cut short")
	}
}
