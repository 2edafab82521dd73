package snapshot

// Pulumi needs each entry to come after those that it links to. Many orders do that, and a repair wants one that
// moves few entries, so that its diff is small. The analysis goes like this:
//
//  1. If no link points forwards, the order is right. This is all that a healthy state pays.
//  2. delay sorts by holding each entry back until what it needs is placed (Kahn's algorithm, lowest index first).
//  3. If that leaves entries over, there are cycles. Some links are cut (cycles.go), and delay runs again.
//  4. hoist sorts the other way, by pulling what an entry needs in front of it (a depth-first postorder).
//  5. fewerMoves takes, for each stretch in which the two differ, the one that moves fewer entries.

import (
	"container/heap"
	"iter"
	"slices"
	"sort"
)

// An Order is how the resources must be arranged so that each follows what it links to.
type Order struct {
	// Cycles are the loops that no arrangement satisfies.
	Cycles []Cycle

	sequence []int          // the sorted indexes; nil if the order is right already
	cut      map[*Link]bool // the links that sorting leaves out, to break the cycles
}

// Order analyses the order of the resources.
func (s *Snapshot) Order() *Order { return s.order() }

// Right reports whether every link that has a target points backwards.
func (o *Order) Right() bool { return o.sequence == nil }

// Misplaced yields the links of r that name only later entries, and that sorting would satisfy.
func (o *Order) Misplaced(r *Resource) iter.Seq[*Link] {
	return func(yield func(*Link) bool) {
		for link := range o.bindings(r) {
			if link.Target.Index >= r.Index && !yield(link) {
				return
			}
		}
	}
}

func (o *Order) isMisplaced(r *Resource) bool {
	for range o.Misplaced(r) {
		return true
	}
	return false
}

// bindings yields the links that constrain where r can go.
func (o *Order) bindings(r *Resource) iter.Seq[*Link] {
	return func(yield func(*Link) bool) {
		for i := range r.Links {
			link := &r.Links[i]
			constrains := link.Target != nil && r.Binds(link) && !o.cut[link]
			if constrains && !yield(link) {
				return
			}
		}
	}
}

func (s *Snapshot) analyseOrder() *Order {
	o := &Order{}
	if !slices.ContainsFunc(s.Resources, o.isMisplaced) {
		return o
	}
	delayed := s.delay(o)
	if len(delayed.sequence) < len(s.Resources) {
		s.breakCycles(o, delayed)
		delayed = s.delay(o)
	}
	o.sequence = fewerMoves(s.hoist(o, delayed), delayed.sequence)
	return o
}

// need numbers what a link waits for. That is not one entry: any with its URN will do, or for a provider link any
// with its URN and ID. A URN has the index of its first entry, and a provider's need comes after all of those.
func (s *Snapshot) need(link *Link) int {
	if link.Kind == ProviderLink {
		return len(s.Resources) + link.Target.Index
	}
	return link.Target.Index
}

// A placement is the result of delay.
type placement struct {
	sequence []int
	metBy    []*Resource // by need: the first entry placed that meets it
}

// delay sorts by holding each entry back until its needs are met. Entries in or behind a cycle are left out.
func (s *Snapshot) delay(o *Order) placement {
	count := len(s.Resources)
	p := placement{metBy: make([]*Resource, 2*count)}
	unmet, waiting := make([]int, count), make([][]int, 2*count)
	ready := &indexHeap{}
	for i, r := range s.Resources {
		for link := range o.bindings(r) {
			unmet[i]++
			waiting[s.need(link)] = append(waiting[s.need(link)], i)
		}
		if unmet[i] == 0 {
			heap.Push(ready, i)
		}
	}
	meet := func(need int, by *Resource) {
		if p.metBy[need] != nil {
			return
		}
		p.metBy[need] = by
		for _, i := range waiting[need] {
			unmet[i]--
			if unmet[i] == 0 {
				heap.Push(ready, i)
			}
		}
	}
	for ready.Len() > 0 {
		r := s.Resources[ready.IntSlice[0]]
		heap.Pop(ready)
		p.sequence = append(p.sequence, r.Index)
		if r.URN == "" {
			continue
		}
		meet(s.byURN[r.URN].Index, r)
		if r.IsProvider() {
			meet(count+s.providers[r.Reference()].Index, r)
		}
	}
	return p
}

// hoist sorts by pulling what an entry needs in front of it.
func (s *Snapshot) hoist(o *Order, delayed placement) []int {
	needs := make(graph, len(s.Resources))
	for i, r := range s.Resources {
		for link := range o.bindings(r) {
			needs[i] = append(needs[i], delayed.metBy[s.need(link)].Index)
		}
		slices.Sort(needs[i])
	}
	return needs.postorder()
}

// fewerMoves merges two valid orders. One entry too late is one move for hoisting and many for delaying,
// and one too early is the reverse, so each stretch in which they differ takes the cheaper.
func fewerMoves(a, b []int) []int {
	merged := make([]int, 0, len(a))
	highest := -1
	for i := range a {
		// A stretch ends where both orders have placed exactly the entries up to i.
		highest = max(highest, a[i], b[i])
		if highest > i {
			continue
		}
		fromA, fromB := a[len(merged):i+1], b[len(merged):i+1]
		if len(fromA) > 1 && len(Moved(fromB)) < len(Moved(fromA)) {
			fromA = fromB
		}
		merged = append(merged, fromA...)
	}
	return merged
}

// Moved returns the fewest indexes that must move to turn rising order into sequence:
// those outside its longest rising subsequence.
func Moved(sequence []int) []int {
	var tails []int // by length, the position that ends the best rising subsequence
	previous := make([]int, len(sequence))
	for i, index := range sequence {
		length, _ := slices.BinarySearchFunc(tails, index, func(tail, index int) int { return sequence[tail] - index })
		previous[i] = -1
		if length > 0 {
			previous[i] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, i)
		}
		tails[length] = i
	}
	if len(tails) == len(sequence) {
		return nil
	}
	var moved []int
	stays := tails[len(tails)-1]
	for i := len(sequence) - 1; i >= 0; i-- {
		if i == stays {
			stays = previous[i]
		} else {
			moved = append(moved, sequence[i])
		}
	}
	slices.Reverse(moved)
	return moved
}

// An indexHeap gives the lowest index first, so that entries keep their order where they can.
type indexHeap struct{ sort.IntSlice }

func (h *indexHeap) Push(index any) {
	if index, ok := index.(int); ok {
		h.IntSlice = append(h.IntSlice, index)
	}
}

func (h *indexHeap) Pop() any {
	h.IntSlice = h.IntSlice[:h.Len()-1]
	return nil // callers read the top first
}
