package report

import (
	"fmt"
	"slices"
)

// deepestIndent bounds the width of a tree, so that a long chain does not take quadratic space.
const deepestIndent = 12

// branches returns what goes before each line of a tree. depths are those of the lines, depth first, with 0 for a root.
// Lines below deepestIndent are drawn at that level, and state their own.
func branches(depths []int) []string {
	// Going up, a line has a later sibling if its level has been seen since the last line of a lower one.
	hasSibling := make([]bool, len(depths))
	var seen [deepestIndent + 1]bool
	for i, depth := range slices.Backward(depths) {
		level := min(depth, deepestIndent)
		hasSibling[i] = seen[level]
		seen[level] = true
		clear(seen[level+1:])
	}
	// Going down, each line leaves the indent of its children.
	prefixes := make([]string, len(depths))
	var indents [deepestIndent + 1]string
	for i, depth := range depths {
		if depth == 0 {
			continue
		}
		level := min(depth, deepestIndent)
		branch, below := "└─ ", "   "
		if hasSibling[i] {
			branch, below = "├─ ", "│  "
		}
		prefixes[i] = indents[level-1] + branch
		if depth > level {
			prefixes[i] += fmt.Sprintf("(level %d) ", depth)
		}
		if i+1 < len(depths) && depths[i+1] > depth {
			indents[level] = indents[level-1] + below
		}
	}
	return prefixes
}
