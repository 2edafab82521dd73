package snapshot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// A Resource is one entry of a state. URNs repeat, so Index is what identifies it.
// A field of the wrong JSON type is left zero and recorded in Faults.
type Resource struct {
	// The fields that most checks look at come first, so that they share the processor's cache lines.

	Custom, Delete, External, Protect  bool
	PendingReplacement, RetainOnDelete bool
	Taint                              bool
	// Previewed marks an entry from a preview, where a plain string stands for each secret.
	Previewed bool

	Type  string
	pkg   string
	Links []Link
	// Marks are those in inputs, outputs and replacementTrigger, in the order of the text.
	Marks    []jsonscan.Mark
	Faults   []Fault
	first    *Resource
	nextCopy *Resource // the next entry with this URN

	Index int
	// Origin is the entry's Index before any edit, or -1 if an edit added it.
	Origin int
	Entry  property.Value
	// Operation is the type of the pending operation that holds this entry, if one does.
	Operation string

	URN      URN
	Parts    URNParts // of URN; zero if that is invalid
	ID       string
	Parent   URN
	Provider string
	// Extension is the extensionRef, a key in the deployment's extensions.
	Extension string

	Inputs, Outputs property.Map
	Trigger         property.Value // replacementTrigger
	InitErrors      property.Value
	SecretOutputs   property.Value // additionalSecretOutputs

	original *Resource // the entry, of the state before any edit, that this is a copy of
	live     *Resource // the first entry with this URN, from here on, that is not a delete copy
}

// A Fault is a place that Pulumi cannot load, or reads differently from other JSON tools.
type Fault struct {
	// Ambiguous is set for a duplicate key or one in the wrong letter case, which Pulumi does load.
	Ambiguous bool
	Path      property.Path
	Offset    int
	// Problem completes a sentence that starts with the path. It quotes no value.
	Problem string
}

// First returns the first entry with this one's URN, which is mostly itself.
func (r *Resource) First() *Resource { return cmp.Or(r.first, r) }

// HasCopies reports whether another entry has the same URN.
func (r *Resource) HasCopies() bool { return r.first != nil || r.nextCopy != nil }

// IsProvider reports whether the entry is a provider.
func (r *Resource) IsProvider() bool { return IsProviderType(r.Type) }

// IsDefaultProvider reports whether the entry is a provider that the engine made, not the program.
func (r *Resource) IsDefaultProvider() bool {
	return r.IsProvider() && strings.HasPrefix(r.Parts.Name, "default")
}

// IsManaged reports whether the entry stands for a cloud object that the stack owns.
func (r *Resource) IsManaged() bool { return r.Custom && !r.External && !r.IsProvider() }

// IsAmbiguous reports whether an edit could land on a key that Pulumi does not read.
func (r *Resource) IsAmbiguous() bool {
	return slices.ContainsFunc(r.Faults, func(f Fault) bool { return f.Ambiguous })
}

// Package returns the package of the entry's type.
func (r *Resource) Package() string { return r.pkg }

// Reference returns what other resources hold to name this provider.
func (r *Resource) Reference() string {
	return JoinReference(r.URN, cmp.Or(r.ID, sig.UnknownStringValue))
}

// At follows a path within the entry.
func (r *Resource) At(path property.Path) property.Value {
	switch {
	case len(path) > 0 && path[0].Key == "inputs":
		return r.Inputs.At(path[1:])
	case len(path) > 0 && path[0].Key == "outputs":
		return r.Outputs.At(path[1:])
	}
	return r.Entry.At(path)
}

// Modified returns when Pulumi last changed the entry. One that does not say is older than any other.
func (r *Resource) Modified() time.Time { return r.Entry.Get("modified").Time() }

// Marked returns the value that a mark spans.
func (r *Resource) Marked(mark jsonscan.Mark) property.Value {
	start := int(mark.Start) - r.Entry.Offset
	return property.Value{Raw: r.Entry.Raw[start : start+int(mark.End-mark.Start)], Offset: int(mark.Start)}
}

// A Place is a value with its path in a resource.
type Place struct {
	Path  property.Path
	Value property.Value
}

// Find returns the marked values of a kind that pass the test. Paths cost a pass over the entry,
// which is only taken if something passes.
func (r *Resource) Find(kind jsonscan.MarkKind, test func(property.Value) bool) []Place {
	var marks []jsonscan.Mark
	for _, mark := range r.Marks {
		if mark.Kind == kind && (test == nil || test(r.Marked(mark))) {
			marks = append(marks, mark)
		}
	}
	if marks == nil {
		return nil
	}
	places := make([]Place, len(marks))
	for i, path := range r.Entry.Locate(marks) {
		places[i] = Place{path, r.Marked(marks[i])}
	}
	return places
}
