package snapshot

import "slices"

// A graph lists, for each node, the nodes that it points to.
type graph [][]int

func (g graph) add(from, to int) { g[from] = append(g[from], to) }

// walk appends the nodes that root reaches and seen lacks, each after those it points to.
// It keeps its own stack, because a chain can be as long as the state.
func (g graph) walk(root int, seen []bool, done []int) []int {
	if seen[root] {
		return done
	}
	type frame struct{ node, edge int }
	seen[root] = true
	for stack := []frame{{root, 0}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.edge == len(g[top.node]) {
			done = append(done, top.node)
			stack = stack[:len(stack)-1]
			continue
		}
		next := g[top.node][top.edge]
		top.edge++
		if !seen[next] {
			seen[next] = true
			stack = append(stack, frame{next, 0})
		}
	}
	return done
}

// postorder returns all nodes in their own order, except that each follows those it points to, cycles apart.
func (g graph) postorder() []int {
	seen, done := make([]bool, len(g)), make([]int, 0, len(g))
	for node := range g {
		done = g.walk(node, seen, done)
	}
	return done
}

// ranks returns each node's place in the postorder.
func (g graph) ranks() []int {
	ranks := make([]int, len(g))
	for rank, node := range g.postorder() {
		ranks[node] = rank
	}
	return ranks
}

// components gives nodes the same number exactly when they reach each other (Kosaraju).
func (g graph) components() []int {
	reversed := make(graph, len(g))
	for from, edges := range g {
		for _, to := range edges {
			reversed.add(to, from)
		}
	}
	component, seen := make([]int, len(g)), make([]bool, len(g))
	for _, root := range slices.Backward(g.postorder()) {
		for _, node := range reversed.walk(root, seen, nil) {
			component[node] = root
		}
	}
	return component
}

// route returns a shortest path between two nodes of one component, both included.
func (g graph) route(from, to int, component []int) []int {
	cameFrom := map[int]int{from: from}
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range g[queue[0]] {
			if _, seen := cameFrom[next]; !seen && component[next] == component[from] {
				cameFrom[next] = queue[0]
				queue = append(queue, next)
			}
		}
	}
	route := []int{to}
	for to != from {
		to = cameFrom[to]
		route = append(route, to)
	}
	slices.Reverse(route)
	return route
}
