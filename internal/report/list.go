package report

import (
	"io"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
)

// A List is a selection from a state.
type List struct {
	Source    fleet.Source
	State     *snapshot.Snapshot
	Resources []*snapshot.Resource
}

func (list List) heading() string {
	return Heading(list.Source, list.State.Stack, list.State.Project, len(list.State.Resources))
}

// flagsOf returns the names of the entry's boolean fields that are set.
func flagsOf(r *snapshot.Resource) []string {
	flags := []string{}
	for _, flag := range []struct {
		name string
		set  bool
	}{
		{"delete", r.Delete}, {"external", r.External}, {"protect", r.Protect},
		{"retainOnDelete", r.RetainOnDelete}, {"pendingReplacement", r.PendingReplacement}, {"taint", r.Taint},
	} {
		if flag.set {
			flags = append(flags, flag.name)
		}
	}
	return flags
}

// ListTable writes a row for each resource.
func (p *Printer) ListTable(list List) {
	p.Line(Bold, list.heading())
	masker := mask.New(list.State)
	rows := [][]string{{"TYPE", "NAME", "ID", "FLAGS"}}
	for _, r := range list.Resources {
		rows = append(rows, []string{r.Type, r.Parts.Name, masker.ID(r), strings.Join(flagsOf(r), ",")})
	}
	p.table(rows)
}

// ListURNs writes the URNs alone, for scripts.
func (p *Printer) ListURNs(list List) {
	for _, r := range list.Resources {
		p.Line(Plain, string(r.URN))
	}
}

// ListTree writes each resource under its parent, where that is in the selection too.
func (p *Printer) ListTree(list List) {
	p.Line(Bold, list.heading())
	resources, depths := list.treeOrder()
	for i, branch := range branches(depths) {
		r := resources[i]
		details := append([]string{r.Type}, flagsOf(r)...)
		if r.Parent != "" && list.State.First(r.Parent) == nil {
			details = append(details, "parent missing")
		}
		p.Line(Plain, branch+r.Parts.Name+" ("+strings.Join(details, ", ")+")")
	}
}

// treeOrder returns the resources depth first, each once, and the depth of each.
func (list List) treeOrder() (resources []*snapshot.Resource, depths []int) {
	children := map[snapshot.URN][]*snapshot.Resource{}
	selected := map[snapshot.URN]bool{}
	for _, r := range list.Resources {
		children[r.Parent] = append(children[r.Parent], r)
		selected[r.URN] = true
	}
	type node struct {
		resource *snapshot.Resource
		depth    int
	}
	roots := slices.DeleteFunc(slices.Clone(list.Resources), func(r *snapshot.Resource) bool {
		return selected[r.Parent]
	})
	// No root leads to a cycle of parents, so after the roots every resource gets a turn as one.
	var stack []node
	for _, r := range slices.Backward(slices.Concat(roots, list.Resources)) {
		stack = append(stack, node{r, 0})
	}
	visited := map[*snapshot.Resource]bool{}
	for len(stack) > 0 {
		r, depth := stack[len(stack)-1].resource, stack[len(stack)-1].depth
		stack = stack[:len(stack)-1]
		if visited[r] {
			continue
		}
		visited[r] = true
		resources = append(resources, r)
		depths = append(depths, depth)
		// Of the entries with one URN, the live one has the children.
		if hasLiveTwin := r.Delete && list.State.Live(r.URN) != nil; r.URN == "" || hasLiveTwin {
			continue
		}
		for _, child := range slices.Backward(children[r.URN]) {
			stack = append(stack, node{child, depth + 1})
		}
		delete(children, r.URN)
	}
	return resources, depths
}

// ListJSON writes the selection for programs. It has no inputs or outputs, so no secrets.
func ListJSON(out io.Writer, list List) error {
	type jsonResource struct {
		URN      snapshot.URN `json:"urn"`
		Type     string       `json:"type"`
		Name     string       `json:"name"`
		ID       string       `json:"id"`
		Custom   bool         `json:"custom"`
		Parent   snapshot.URN `json:"parent"`
		Provider string       `json:"provider"`
		Flags    []string     `json:"flags"`
		Line     int          `json:"line"`
	}
	masker := mask.New(list.State)
	resources := make([]jsonResource, len(list.Resources))
	for i, r := range list.Resources {
		resources[i] = jsonResource{
			URN:      r.URN,
			Type:     r.Type,
			Name:     r.Parts.Name,
			ID:       masker.ID(r),
			Custom:   r.Custom,
			Parent:   r.Parent,
			Provider: r.Provider,
			Flags:    flagsOf(r),
			Line:     list.State.Line(r.Entry.Offset),
		}
	}
	return writeJSON(out, struct {
		SchemaVersion int            `json:"schemaVersion"`
		Source        string         `json:"source"`
		Resources     []jsonResource `json:"resources"`
	}{schemaVersion, list.Source.Name, resources})
}
