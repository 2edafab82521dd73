package snapshot

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// A LinkKind is the field of a resource that holds another's URN.
type LinkKind uint8

// The kinds of link. Those before ViewLink must name an earlier entry.
const (
	noLink LinkKind = iota
	ParentLink
	ProviderLink
	DependencyLink
	PropertyLink
	DeletedWithLink
	ReplaceWithLink
	ViewLink
	AliasLink
)

// Verified reports whether Pulumi refuses a state in which such a link does not name an earlier entry.
func (k LinkKind) Verified() bool { return k < ViewLink }

// Droppable reports whether a verified link can go without changing what its resource is.
func (k LinkKind) Droppable() bool { return k.Verified() && k != ParentLink && k != ProviderLink }

func (k LinkKind) field() field {
	return fields[slices.IndexFunc(fields, func(f field) bool { return f.link == k })]
}

// A Link is one URN in a resource's own fields. Checks, sorting and renaming all work from this one list.
type Link struct {
	URN URN
	// Target is the first entry that the link names, or nil. A provider must match in its ID too.
	Target   *Resource
	Key      string // the input, for a PropertyLink
	Position int32  // in its list
	Offset   int32
	Kind     LinkKind
}

// shareURN has a resolved link, and its resource's field, use the target's copy of the URN. The checks then compare
// strings that are identical, and not ones that are strewn over a hundred megabytes.
func (l *Link) shareURN(r *Resource) {
	if l.Target == nil {
		return
	}
	if l.URN = l.Target.URN; l.Kind == ParentLink {
		r.Parent = l.URN
	}
}

// Path returns where the link is in its resource.
func (l *Link) Path() property.Path {
	f := l.Kind.field()
	switch f.shape {
	case textListMapShape:
		return property.Keys(f.name, l.Key).Index(int(l.Position))
	case textListShape:
		return property.Keys(f.name).Index(int(l.Position))
	default:
		return property.Keys(f.name)
	}
}

// Binds reports whether the link's target must exist and come before r.
func (r *Resource) Binds(link *Link) bool {
	return link.Kind.Verified() && (link.Kind != ProviderLink || !r.PendingReplacement)
}
