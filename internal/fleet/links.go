package fleet

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/mask"
)

// A Link is one reason for which a resource needs another.
type Link struct {
	Kind string       `json:"kind"`
	URN  snapshot.URN `json:"urn"`
	// Property is the input that takes a value from the other.
	Property string `json:"property,omitempty"`
	// Missing is set if the state lacks the other.
	Missing bool `json:"missing,omitempty"`
}

// The kinds of link.
const (
	ParentLink      = "parent"
	ProviderLink    = "provider"
	DependencyLink  = "dependency"
	PropertyLink    = "property"
	DeletedWithLink = "deletedWith"
	ReplaceWithLink = "replaceWith"
)

var linkKinds = map[snapshot.LinkKind]string{
	snapshot.ParentLink: ParentLink, snapshot.ProviderLink: ProviderLink,
	snapshot.DependencyLink: DependencyLink, snapshot.PropertyLink: PropertyLink,
	snapshot.DeletedWithLink: DeletedWithLink, snapshot.ReplaceWithLink: ReplaceWithLink,
}

// LinkOf describes a verified link. The result does not keep the state in memory.
func LinkOf(l *snapshot.Link, masker *mask.Masker) Link {
	link := Link{Kind: linkKinds[l.Kind], URN: snapshot.URN(strings.Clone(string(l.URN))), Missing: l.Target == nil}
	if l.Kind == snapshot.PropertyLink {
		link.Property = strings.Clone(masker.PropertyPath(property.Keys(l.Key)))
	}
	return link
}

// linksOf leaves out a dependency that only repeats that of a property.
func linksOf(r *snapshot.Resource, masker *mask.Masker) []Link {
	isOfProperty := map[snapshot.URN]bool{}
	for _, l := range r.Links {
		if l.Kind == snapshot.PropertyLink {
			isOfProperty[l.URN] = true
		}
	}
	links := []Link{}
	for i, l := range r.Links {
		if l.Kind.Verified() && (l.Kind != snapshot.DependencyLink || !isOfProperty[l.URN]) {
			links = append(links, LinkOf(&r.Links[i], masker))
		}
	}
	slices.SortStableFunc(links, func(a, b Link) int { return strings.Compare(a.Kind, b.Kind) })
	return links
}
