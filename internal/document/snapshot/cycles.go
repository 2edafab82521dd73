package snapshot

// The links that sorting could not satisfy form a graph, and each strongly connected component of it is a cycle.
// Any ranking of the entries breaks a cycle: cut the links that point forwards in that ranking. Finding the
// smallest cut is NP-hard, so two rankings are tried:
//
//   - The state's own order, corrected only for parents and providers, whose links cannot be dropped.
//     It is the best evidence of which link is the stray one.
//   - The order of a depth-first search. It is taken if it cuts fewer links, as in a state that is shuffled,
//     and only links that can be dropped.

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

// breakCycles records in o the cycles that keep entries from being placed, and the links to cut.
func (s *Snapshot) breakCycles(o *Order, placed placement) {
	unmet := s.unmetLinks(o, placed)
	waits := make(graph, len(s.Resources))
	for _, d := range unmet {
		waits.add(d.edge())
	}
	component := waits.components()
	stateRanks, searchRanks := s.undroppableGraph(unmet).ranks(), waits.ranks()
	o.cut = map[*Link]bool{}
	for _, links := range groupByComponent(unmet, component) {
		cycle := Cycle{Cut: forwardLinks(links, stateRanks)}
		searched := Cycle{Cut: forwardLinks(links, searchRanks)}
		if searched.Breakable() && len(searched.Cut) < len(cycle.Cut) {
			cycle = searched
		}
		for _, d := range cycle.Cut {
			o.cut[d.Link] = true
		}
		// The loop is the first link that is cut, and the shortest way back from its target.
		from, to := cycle.Cut[0].edge()
		wayBack := waits.route(to, from, component)
		cycle.Loop = []*Resource{s.Resources[from]}
		for _, i := range wayBack[:len(wayBack)-1] {
			cycle.Loop = append(cycle.Loop, s.Resources[i])
		}
		o.Cycles = append(o.Cycles, cycle)
	}
}

// edge returns the indexes of the two entries that the link joins.
func (d Dependent) edge() (from, to int) { return d.Resource.Index, d.Link.Target.Index }

// unmetLinks returns the links that no placed entry satisfies.
func (s *Snapshot) unmetLinks(o *Order, placed placement) []Dependent {
	var unmet []Dependent
	for _, r := range s.Resources {
		for link := range o.bindings(r) {
			if placed.metBy[s.need(link)] == nil {
				unmet = append(unmet, Dependent{r, link})
			}
		}
	}
	return unmet
}

// undroppableGraph returns the graph of the links to parents and providers. A loop of those is cut where it points
// forwards, so that sorting leaves it as it is.
func (s *Snapshot) undroppableGraph(links []Dependent) graph {
	g := make(graph, len(s.Resources))
	for _, d := range links {
		if !d.Link.Kind.Droppable() {
			g.add(d.edge())
		}
	}
	component := g.components()
	for from := range g {
		closesLoop := func(to int) bool { return component[to] == component[from] && to >= from }
		g[from] = slices.DeleteFunc(g[from], closesLoop)
	}
	return g
}

// groupByComponent returns the links inside each component that has any, in the order of their first links.
func groupByComponent(links []Dependent, component []int) [][]Dependent {
	var groups [][]Dependent
	positions := map[int]int{}
	for _, d := range links {
		from, to := d.edge()
		if component[from] != component[to] {
			continue
		}
		i, known := positions[component[from]]
		if !known {
			i = len(groups)
			positions[component[from]] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], d)
	}
	return groups
}

// forwardLinks returns the links whose target does not rank before their resource.
func forwardLinks(links []Dependent, ranks []int) []Dependent {
	var forward []Dependent
	for _, d := range links {
		if from, to := d.edge(); ranks[to] >= ranks[from] {
			forward = append(forward, d)
		}
	}
	return forward
}

// Knots numbers the entries, by Index. Two have the same number if their URNs lead to each other by verified links,
// whichever entries of those URNs hold the links.
func (s *Snapshot) Knots() []int {
	byURN := make(graph, len(s.Resources))
	for _, r := range s.Resources {
		for _, link := range r.Links {
			if target := s.First(link.URN); target != nil && link.Kind.Verified() {
				byURN.add(r.First().Index, target.Index)
			}
		}
	}
	knots := byURN.components()
	for _, r := range s.Resources {
		knots[r.Index] = knots[r.First().Index]
	}
	return knots
}
