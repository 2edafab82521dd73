package snapshot

import "slices"

// A Cycle is a set of entries that all wait for each other.
type Cycle struct {
	// Loop is one way round: each entry links to the next, and the last to the first.
	Loop []*Resource
	// Cut are the links without which the entries can be sorted. The first is on the Loop.
	Cut []Dependent
}

// Breakable reports whether the cycle can be broken without touching a parent or a provider.
func (c Cycle) Breakable() bool {
	return !slices.ContainsFunc(c.Cut, func(d Dependent) bool { return !d.Link.Kind.Droppable() })
}

func (s *Snapshot) breakCycles(o *Order, placed placement) {
	all, fixed := make(graph, len(s.Resources)), make(graph, len(s.Resources))
	var unmet []Dependent
	for i, r := range s.Resources {
		for link := range o.bindings(r) {
			if placed.metBy[s.need(link)] != nil {
				continue
			}
			unmet, all[i] = append(unmet, Dependent{r, link}), append(all[i], link.Target.Index)
			if !link.Kind.Droppable() {
				fixed[i] = append(fixed[i], link.Target.Index)
			}
		}
	}
	// A loop of parents or providers is cut where it points forwards, so that sorting leaves it as it is.
	loops := fixed.components()
	for from := range fixed {
		fixed[from] = slices.DeleteFunc(fixed[from], func(to int) bool { return loops[to] == loops[from] && to >= from })
	}
	// Any ranking of the entries gives a cut: the links that point forwards in it. The state's own order
	// is the best witness of which link is the stray one, unless it is so shuffled that a search cuts fewer.
	component, written, searched := all.components(), fixed.ranks(), all.ranks()
	type cuts struct{ written, searched Cycle }
	byComponent := map[int]*cuts{}
	var found []*cuts
	for _, d := range unmet {
		from, to := d.Resource.Index, d.Link.Target.Index
		if component[from] != component[to] {
			continue
		}
		c := byComponent[component[from]]
		if c == nil {
			c = &cuts{}
			byComponent[component[from]], found = c, append(found, c)
		}
		if written[to] >= written[from] {
			c.written.Cut = append(c.written.Cut, d)
		}
		if searched[to] >= searched[from] {
			c.searched.Cut = append(c.searched.Cut, d)
		}
	}
	o.cut = map[*Link]bool{}
	for _, c := range found {
		cycle := c.written
		if c.searched.Breakable() && len(c.searched.Cut) < len(cycle.Cut) {
			cycle = c.searched
		}
		for _, d := range cycle.Cut {
			o.cut[d.Link] = true
		}
		first := cycle.Cut[0]
		route := all.route(first.Link.Target.Index, first.Resource.Index, component)
		cycle.Loop = []*Resource{first.Resource}
		for _, i := range route[:len(route)-1] {
			cycle.Loop = append(cycle.Loop, s.Resources[i])
		}
		o.Cycles = append(o.Cycles, cycle)
	}
}
