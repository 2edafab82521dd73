package report

import (
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/inspect"
)

// ShowMermaid writes one graph of the resources, what they depend on, and what a delete takes with them.
// Each arrow leads to a dependent.
func (p *Printer) ShowMermaid(show Show) {
	g := resourceGraph{places: map[snapshot.URN]int{}}
	g.labels = map[edge]string{}
	for _, v := range show.Views {
		selected := inspect.Affected{URN: v.URN, HoldsData: v.HoldsData, Protected: v.Has("protect")}
		g.place(selected).title += ", selected"
	}
	for _, v := range show.Views {
		if v.Impact != nil {
			g.addImpact(v.Impact)
		}
	}
	for _, v := range show.Views {
		for _, link := range v.Links {
			g.join(link, v.URN)
		}
	}
	for _, line := range g.mermaid() {
		p.Line(Plain, line)
	}
}

type resourceGraph struct {
	graph
	places map[snapshot.URN]int
}

// place returns a resource's box, which is valid until the next call.
func (g *resourceGraph) place(a inspect.Affected) *node {
	if _, isDrawn := g.places[a.URN]; !isDrawn {
		g.places[a.URN] = len(g.nodes)
		g.nodes = append(g.nodes, node{a.URN.Name(), a.URN.Parts().Type + marksOf(a), a.HoldsData || a.Protected})
	}
	return &g.nodes[g.places[a.URN]]
}

func (g *resourceGraph) join(link fleet.Link, dependent snapshot.URN) {
	g.place(inspect.Affected{URN: link.URN})
	if arrow := (edge{g.places[link.URN], g.places[dependent]}); g.labels[arrow] == "" {
		g.edges, g.labels[arrow] = append(g.edges, arrow), tieOf(link)
	}
}

func (g *resourceGraph) addImpact(impact *inspect.Impact) {
	for _, a := range impact.Replace {
		if _, isDrawn := g.places[a.URN]; !isDrawn {
			g.place(a).title += ", may be replaced"
		}
		g.join(a.Link, a.URN)
	}
	for _, a := range impact.Delete {
		g.place(a)
		g.join(a.Link, a.URN)
	}
}
