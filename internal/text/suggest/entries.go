package suggest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
)

// UnknownID stands, in a printed command, for the ID of an object that the user has to look up.
const UnknownID = "ITS-ID"

// Select returns the flags that select exactly one entry, whatever others share its URN.
// showsID says that the flags may, and should, have its ID.
func Select(s *snapshot.Snapshot, r *snapshot.Resource, showsID bool) []string {
	flags := []string{"--urn", string(r.URN)}
	if r.Delete {
		flags = append(flags, "--pending-delete")
	}
	if showsID {
		flags = append(flags, "--id", r.ID)
	}
	alsoSelected := func(other *snapshot.Resource) bool {
		return (other.Delete || !r.Delete) && (other.ID == r.ID || !showsID)
	}
	if copies, complete := fewCopies(s, r); !complete || slices.ContainsFunc(copies, alsoSelected) {
		flags = append(flags, "--entry", identity.EntryDigest(r))
	}
	return flags
}

// Forget returns the dry run that forgets exactly one entry, whatever depends on it.
func Forget(s *snapshot.Snapshot, r *snapshot.Resource, showsID bool) Command {
	command := Doctor("edit", "forget").With(Select(s, r, showsID)...)
	if r.Protect {
		command = command.With("--include-protected")
	}
	if isNeeded(s, r) {
		command = command.With("--keep-dependents")
	}
	return command
}

// fewCopies returns the other entries with the URN of r. It stops at a few, so thousands are not quadratic.
func fewCopies(s *snapshot.Snapshot, r *snapshot.Resource) (copies []*snapshot.Resource, complete bool) {
	const most = 16
	for other := range s.Entries(r.URN) {
		if len(copies) == most {
			return copies, false
		}
		if other != r {
			copies = append(copies, other)
		}
	}
	return copies, true
}

// isNeeded reports whether a link would lead nowhere without r.
func isNeeded(s *snapshot.Snapshot, r *snapshot.Resource) bool {
	isUser := func(d snapshot.Dependent) bool { return d.Link.Kind == snapshot.ProviderLink }
	if r.IsProvider() && slices.ContainsFunc(s.Dependents(r), isUser) {
		return true
	}
	copies, _ := fewCopies(s, r)
	takesOverLinks := func(other *snapshot.Resource) bool { return r.Delete || !other.Delete }
	return len(s.Dependents(r.First())) > 0 && !slices.ContainsFunc(copies, takesOverLinks)
}

// Adopt returns the import of an object under the URN, parent, provider and protection of an entry. id may be empty.
func Adopt(r *snapshot.Resource, id string) Command {
	operands := []string{r.Type, r.Parts.Name, cmp.Or(id, UnknownID)}
	command := Pulumi("import").With(operands...)
	if slices.ContainsFunc(operands, func(operand string) bool { return strings.HasPrefix(operand, "-") }) {
		command.Args, command.operands = command.Args[:1], operands
	}
	if r.Parent != "" && !r.Parent.IsRoot() {
		command = command.With("--parent", "parent="+string(r.Parent))
	}
	// Without this an import makes a default provider of its own, whose version is not the program's.
	if provider, _, ok := snapshot.SplitReference(r.Provider); ok {
		command = command.With("--provider", "provider="+string(provider))
	}
	if !r.Protect {
		command = command.With("--protect=false")
	}
	return command.With("--generate-code=false")
}

// Restack returns the edit that gives a state another stack's name, and another project's if that is known.
func Restack(project, stack string) Command {
	command := Doctor("edit", "restack", "--to-stack", stack)
	if project != "" {
		command = command.With("--to-project", project)
	}
	return command
}
