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
	p.Line(Bold, Heading(list.Source, list.State.Stack, list.State.Project, len(list.State.Resources)))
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
	p.Line(Bold, Heading(list.Source, list.State.Stack, list.State.Project, len(list.State.Resources)))
	type node struct {
		resource *snapshot.Resource
		depth    int
	}
	children := map[snapshot.URN][]*snapshot.Resource{}
	selected := map[snapshot.URN]bool{}
	for _, r := range list.Resources {
		children[r.Parent], selected[r.URN] = append(children[r.Parent], r), true
	}
	written := map[*snapshot.Resource]bool{}
	write := func(top *snapshot.Resource) {
		for stack := []node{{top, 0}}; len(stack) > 0; {
			next := stack[len(stack)-1]
			r := next.resource
			if stack = stack[:len(stack)-1]; written[r] {
				continue
			}
			written[r] = true
			line := r.Parts.Name + " (" + strings.Join(append([]string{r.Type}, flagsOf(r)...), ", ") + ")"
			if next.depth > 0 {
				line = branch(next.depth) + line
			}
			p.Line(Plain, line)
			if r.URN != "" && (!r.Delete || list.State.Live(r.URN) == nil) {
				for _, child := range slices.Backward(children[r.URN]) {
					stack = append(stack, node{child, next.depth + 1})
				}
				delete(children, r.URN)
			}
		}
	}
	for _, r := range list.Resources {
		if !selected[r.Parent] {
			write(r)
		}
	}
	for _, r := range list.Resources { // those in a loop of parents
		write(r)
	}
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
		resources[i] = jsonResource{r.URN, r.Type, r.Parts.Name, masker.ID(r), r.Custom, r.Parent, r.Provider, flagsOf(r), list.State.Line(r.Entry.Offset)}
	}
	return writeJSON(out, struct {
		SchemaVersion int            `json:"schemaVersion"`
		Source        string         `json:"source"`
		Resources     []jsonResource `json:"resources"`
	}{schemaVersion, list.Source.Name, resources})
}
