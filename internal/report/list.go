package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A List is a selection from some states.
type List struct {
	States []*fleet.Listing
	// Fleet is set for a directory or all stacks, even with one state.
	Fleet bool
}

func listingHeading(l *fleet.Listing) string {
	return Heading(l.Source, l.StackName, l.Project, l.Total)
}

// heading counts the matches in a fleet.
func (list List) heading() string {
	if !list.Fleet {
		return listingHeading(list.States[0])
	}
	resources, states := 0, 0
	for _, l := range list.States {
		resources, states = resources+len(l.Rows), states+min(len(l.Rows), 1)
	}
	return fmt.Sprintf("%s in %d of %s",
		words.Count(resources, "resource"), states, words.Count(len(list.States), "state"))
}

// ListTable writes a row for each resource. It has the versions where it has nothing but providers.
func (p *Printer) ListTable(list List) {
	p.Line(Bold, list.heading())
	const version = 3 // its column
	rows, hasOthers := [][]string{{"STACK", "TYPE", "NAME", "VERSION", "ID", "FLAGS", "SOURCE"}}, false
	for _, l := range list.States {
		for _, r := range l.Rows {
			hasOthers = hasOthers || !snapshot.IsProviderType(r.Type)
			rows = append(rows,
				[]string{l.FullName, r.Type, r.Name, cmp.Or(r.Version, "-"), r.ID, strings.Join(r.Flags, ","), l.Path})
		}
	}
	// A backend's files, like live stacks, have the names of their stacks.
	isExport := func(l *fleet.Listing) bool { return l.Path != "" && !l.Stored.InReach() }
	isOfFolder := slices.ContainsFunc(list.States, isExport)
	for i, row := range rows {
		if !list.Fleet || !isOfFolder {
			row = row[:len(row)-1]
		}
		if hasOthers {
			row = slices.Delete(row, version, version+1)
		}
		if !list.Fleet {
			row = row[1:]
		}
		rows[i] = row
	}
	p.table(rows)
}

// ListURNs writes the URNs alone, for scripts.
func (p *Printer) ListURNs(list List) {
	for _, l := range list.States {
		for _, r := range l.Rows {
			p.Line(Plain, string(r.URN))
		}
	}
}

// ListTree writes each resource under its parent, where that is in the selection too.
func (p *Printer) ListTree(list List) {
	for _, l := range list.States {
		if list.Fleet && len(l.Rows) == 0 {
			continue
		}
		p.Line(Bold, listingHeading(l))
		rows, depths := treeOrder(l.Rows)
		for i, branch := range branches(depths) {
			details := append([]string{rows[i].Type}, rows[i].Flags...)
			if rows[i].LacksParent {
				details = append(details, "parent missing")
			}
			p.Line(Plain, branch+rows[i].Name+" ("+strings.Join(details, ", ")+")")
		}
	}
}

// treeOrder returns the rows depth first, each once, and the depth of each.
func treeOrder(all []fleet.Row) (rows []fleet.Row, depths []int) {
	children, selected := map[snapshot.URN][]int{}, map[snapshot.URN]bool{}
	for i, r := range all {
		children[r.Parent] = append(children[r.Parent], i)
		selected[r.URN] = true
	}
	type visit struct{ row, depth int }
	// No root leads to a cycle of parents, so after the roots every resource gets a turn as one.
	var others, roots []visit
	for i, r := range slices.Backward(all) {
		if selected[r.Parent] {
			others = append(others, visit{i, 0})
		} else {
			roots = append(roots, visit{i, 0})
		}
	}
	visited := make([]bool, len(all))
	for stack := slices.Concat(others, roots); len(stack) > 0; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if visited[next.row] {
			continue
		}
		r := all[next.row]
		visited[next.row], rows, depths = true, append(rows, r), append(depths, next.depth)
		// Of the entries with one URN, the live one has the children.
		if r.URN == "" || r.HasLiveTwin {
			continue
		}
		for _, child := range slices.Backward(children[r.URN]) {
			stack = append(stack, visit{child, next.depth + 1})
		}
		delete(children, r.URN)
	}
	return rows, depths
}

// ListJSON writes the selection for programs.
func ListJSON(out io.Writer, list List) error {
	if !list.Fleet {
		return writeJSON(out, struct {
			SchemaVersion int         `json:"schemaVersion"`
			Source        string      `json:"source"`
			Resources     []fleet.Row `json:"resources"`
		}{schemaVersion, list.States[0].Name, orEmpty(list.States[0].Rows)})
	}
	type jsonListing struct {
		jsonState
		Resources []fleet.Row `json:"resources"`
	}
	states := []jsonListing{}
	for _, l := range list.States {
		if len(l.Rows) > 0 || l.Err != nil {
			states = append(states, jsonListing{newJSONState(l.Name, l.StackName, l.Project, l.Err), orEmpty(l.Rows)})
		}
	}
	return writeJSON(out, struct {
		SchemaVersion int           `json:"schemaVersion"`
		States        []jsonListing `json:"states"`
	}{schemaVersion, states})
}
