package fleet

import (
	"context"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/store"
)

// What a stack has lost may be in another now, after `pulumi state move` or `pulumi stack rename`. To bring it back
// would give its object two owners.

// tracesOf returns texts that an entry keeps in any stack, and that no other has.
func tracesOf(objects *identity.Reader, r *snapshot.Resource) []string {
	var traces []string
	if global := objects.Global(r); global != "" {
		traces = append(traces, "object\x00"+global)
	}
	// A move leaves a copy of the provider behind.
	if created := r.Entry.Get("created").Text(); created != "" && !r.IsProvider() {
		traces = append(traces, r.Type+"\x00"+r.ID+"\x00"+created)
	}
	return traces
}

// holders map traces to the stacks that have them.
type holders map[string]string

func (h holders) of(traces []string) string {
	if i := slices.IndexFunc(traces, func(trace string) bool { return h[trace] != "" }); i >= 0 {
		return h[traces[i]]
	}
	return ""
}

// findHolders looks for traces in the other stacks of a backend's directory.
func findHolders(own store.Stored, traces []string) holders {
	if !own.InReach() || len(traces) == 0 {
		return nil
	}
	found := holders{}
	for _, trace := range traces {
		found[trace] = ""
	}
	for _, stack := range store.StacksIn(own.Root) {
		if stack == own {
			continue
		}
		if s, err := File(stack.Checkpoint()).Load(context.Background()); err == nil { // or it shows nothing
			found.record(s, stack.String())
		}
	}
	return found
}

func (h holders) record(s *snapshot.Snapshot, stack string) {
	objects := identity.NewReader(s)
	for _, r := range s.Resources {
		for _, trace := range tracesOf(objects, r) {
			if _, isWanted := h[trace]; isWanted {
				h[trace] = stack
			}
		}
	}
}

// A Successor is another stack that has entries of a state.
type Successor struct {
	Stack string
	// HasAll is set if it is that very stack under another name, or has all its objects.
	HasAll bool
	// URNs are the entries of the state that other stacks have.
	URNs []string
}

// FindSuccessor looks for the entries of a stack's state in the other stacks of its backend. The result is zero if
// none has any.
func FindSuccessor(own store.Stored, s *snapshot.Snapshot) Successor {
	objects := identity.NewReader(s)
	var traces []string
	for _, r := range s.Resources {
		traces = append(traces, tracesOf(objects, r)...)
	}
	found := findHolders(own, traces)
	if root := s.Root(); root != nil && found.of(tracesOf(objects, root)) != "" {
		return Successor{Stack: found.of(tracesOf(objects, root)), HasAll: true}
	}
	successor := Successor{Stack: found.of(traces), HasAll: found.of(traces) != ""}
	for _, r := range s.Resources {
		if found.of(tracesOf(objects, r)) != "" {
			successor.URNs = append(successor.URNs, string(r.URN))
		} else if r.IsManaged() {
			successor.HasAll = false
		}
	}
	return successor
}
