package store

import (
	"cmp"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A Place is a stack and its project. Either is empty if it is not known.
type Place struct{ Project, Stack string }

// PlaceOfName reads a stack's name as a checkpoint has it: organization/project/stack, or the stack alone.
func PlaceOfName(name string) Place {
	project, stack := snapshot.SplitStackName(name)
	return Place{Project: project, Stack: stack}
}

// DIYPrefix starts the full name of every stack in a DIY backend that has projects: its one organization is fixed.
const DIYPrefix = "organization/"

// DIYName returns the full name that the stack has in a DIY backend.
func (p Place) DIYName() string {
	if p.Project == "" {
		return p.Stack
	}
	return DIYPrefix + p.String()
}

func (p Place) String() string { return strings.TrimPrefix(p.Project+"/"+p.Stack, "/") }

// OtherProject reports whether two places are known to be in different projects.
func (p Place) OtherProject(q Place) bool { return snapshot.NamesDiffer(p.Project, q.Project) }

// Other reports whether two places are known to be different stacks.
func (p Place) Other(q Place) bool {
	return p.OtherProject(q) || snapshot.NamesDiffer(p.Stack, q.Stack)
}

// IsLaterNameOf reports whether a state in this stack's history is from before the stack was renamed. One that was
// imported into the wrong stack has other URNs too, but its checkpoint then has this stack's name beside them.
func (p Place) IsLaterNameOf(s *snapshot.Snapshot) bool {
	own := PlaceOf(s)
	return own.Other(p) && !PlaceOfName(s.CheckpointName()).Other(own)
}

// PlaceOf returns the stack that a state's URNs name.
func PlaceOf(s *snapshot.Snapshot) Place { return Place{Project: s.Project, Stack: s.Stack} }

// Restack returns a state with the URNs of this stack.
func (p Place) Restack(s *snapshot.Snapshot) (*snapshot.Snapshot, error) {
	return s.Renamed(s.Restacking(cmp.Or(p.Project, s.Project), p.Stack))
}
