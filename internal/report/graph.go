package report

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A graph is boxes, and arrows from each to what follows from it.
type graph struct {
	nodes []node
	edges []edge
	// labels may be nil.
	labels map[edge]string
}

type node struct {
	title, detail string
	// isGrave marks a resource that holds data or is protected.
	isGrave bool
}

// An edge joins two nodes, by their places in the graph.
type edge struct{ from, to int }

// graphOf draws a group as its cause, its resources, and the trees below those. Each resource is one box.
func graphOf(g explain.Group) graph {
	drawn := graph{nodes: []node{{title: g[0].Kind, detail: verdictOf(g)}}}
	places, joined := map[snapshot.URN]int{}, map[edge]bool{}
	join := func(from int, r explain.Affected) int {
		if _, isDrawn := places[r.URN]; !isDrawn {
			places[r.URN] = len(drawn.nodes)
			drawn.nodes = append(drawn.nodes, nodeOf(r))
		}
		if arrow := (edge{from, places[r.URN]}); !joined[arrow] {
			joined[arrow], drawn.edges = true, append(drawn.edges, arrow)
		}
		return places[r.URN]
	}
	for _, cause := range g {
		if cause.URN == "" {
			continue
		}
		own := explain.Affected{
			URN: cause.URN, Action: cause.Action, HoldsData: cause.RisksOwnData, Protected: cause.Protected,
		}
		above := []int{join(0, own)} // the last node at each depth
		for _, affected := range cause.Affected {
			above = above[:min(affected.Depth, len(above))]
			above = append(above, join(above[len(above)-1], affected))
		}
	}
	return drawn
}

func nodeOf(r explain.Affected) node {
	title := r.URN.Name()
	if r.Action != preview.Same && r.Action != "" {
		title = string(r.Action) + " " + title
	}
	return node{title, r.URN.Parts().Type + marks(r.HoldsData, r.Protected), r.HoldsData || r.Protected}
}

// mostDrawn is the most boxes that can be read at the width of a comment.
const mostDrawn = 16

// mermaid returns the lines of a Mermaid flowchart.
func (g graph) mermaid() []string {
	lines := []string{"flowchart LR"}
	for i, n := range g.nodes {
		line := fmt.Sprintf(`  n%d["%s<br>%s"]`, i, mermaidText(n.title), mermaidText(n.detail))
		if n.isGrave {
			line += ":::grave"
		}
		lines = append(lines, line)
	}
	for _, e := range g.edges {
		arrow := "-->"
		if label := g.labels[e]; label != "" {
			arrow += `|"` + mermaidText(label) + `"|`
		}
		lines = append(lines, fmt.Sprintf("  n%d %s n%d", e.from, arrow, e.to))
	}
	return append(lines, "  classDef grave stroke:#d1242f,stroke-width:3px")
}

// mermaidText shortens a label, and writes as an entity all that Mermaid, HTML or Markdown could act on.
func mermaidText(text string) string {
	const longest = 72
	var out strings.Builder
	for i, c := range []rune(words.Plain(text)) {
		switch {
		case i == longest:
			return out.String() + "..."
		case unicode.IsLetter(c), unicode.IsDigit(c), strings.ContainsRune(" ,-/", c):
			out.WriteRune(c)
		default:
			fmt.Fprintf(&out, "#%d;", c)
		}
	}
	return out.String()
}
