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
	// BySize puts the largest resources first.
	BySize bool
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

// A listed is a row, with the state that it is from.
type listed struct {
	*fleet.Row
	of *fleet.Listing
}

// rows returns those of all states, in the order that is asked for.
func (list List) rows() (rows []listed) {
	for _, l := range list.States {
		for i := range l.Rows {
			rows = append(rows, listed{&l.Rows[i], l})
		}
	}
	if list.BySize {
		slices.SortStableFunc(rows, func(a, b listed) int { return b.Bytes - a.Bytes })
	}
	return rows
}

// ListTable writes a row for each resource. It has the versions where it has nothing but providers.
func (p *Printer) ListTable(list List) {
	p.Line(Bold, list.heading())
	rows := list.rows()
	hasOthers := slices.ContainsFunc(rows, func(r listed) bool { return !snapshot.IsProviderType(r.Type) })
	// A backend's files, like live stacks, have the names of their stacks.
	hasExports := slices.ContainsFunc(rows, func(r listed) bool { return r.of.Path != "" && !r.of.Stored.InReach() })
	table := make([][]string, len(rows)+1)
	column := func(isShown bool, heading string, cell func(listed) string) {
		if !isShown {
			return
		}
		table[0] = append(table[0], heading)
		for i, r := range rows {
			table[i+1] = append(table[i+1], cell(r))
		}
	}
	column(list.BySize, "SIZE", func(r listed) string { return words.Size(r.Bytes) })
	column(list.Fleet, "STACK", func(r listed) string { return r.of.FullName })
	column(true, "TYPE", func(r listed) string { return r.Type })
	column(true, "NAME", func(r listed) string { return r.Name })
	column(!hasOthers, "VERSION", func(r listed) string { return cmp.Or(r.Version, "-") })
	column(true, "ID", func(r listed) string { return r.ID })
	column(true, "FLAGS", func(r listed) string { return strings.Join(r.Flags, ",") })
	column(list.Fleet && hasExports, "SOURCE", func(r listed) string { return r.of.Path })
	p.table(table)
}

// ListURNs writes the URNs alone, for scripts.
func (p *Printer) ListURNs(list List) {
	for _, r := range list.rows() {
		p.Line(Plain, string(r.URN))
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
	for _, l := range list.States {
		if list.BySize {
			slices.SortStableFunc(l.Rows, func(a, b fleet.Row) int { return b.Bytes - a.Bytes })
		}
	}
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
