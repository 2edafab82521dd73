package unmanaged

import "github.com/stack-doctor/stack-doctor/internal/document/snapshot"

// A claim is a resource or release that names an object. The zero value is none.
type claim struct {
	order    int // from 1
	resource *snapshot.Resource
}

func (c claim) isSure() bool {
	return c.resource != nil && !c.resource.External && c.resource.Operation == ""
}

// surer returns the first claim that is sure, or else the last.
func surer(a, b claim) claim {
	if a.order > b.order {
		a, b = b, a
	}
	if a.isSure() {
		return a
	}
	return b
}

type namespaced[Name comparable] struct {
	name      Name
	namespace string
}

// claims keeps the surest claim to each name: in each namespace, and in any.
type claims[Name comparable] struct {
	count       int
	inNamespace map[namespaced[Name]]claim
	anywhere    map[Name]claim
}

func newClaims[Name comparable]() *claims[Name] {
	return &claims[Name]{inNamespace: map[namespaced[Name]]claim{}, anywhere: map[Name]claim{}}
}

// add files a claim. The namespace is "" if the state does not say.
func (c *claims[Name]) add(name Name, namespace string, r *snapshot.Resource) {
	c.count++
	added, key := claim{c.count, r}, namespaced[Name]{name, namespace}
	c.inNamespace[key] = surer(c.inNamespace[key], added)
	c.anywhere[name] = surer(c.anywhere[name], added)
}

// find returns the surest of the claims in a namespace, or nil. A namespace that is left open matches any.
func (c *claims[Name]) find(name Name, namespace string) *snapshot.Resource {
	if namespace == "" {
		return c.anywhere[name].resource
	}
	exact, open := c.inNamespace[namespaced[Name]{name, namespace}], c.inNamespace[namespaced[Name]{name, ""}]
	return surer(exact, open).resource
}
