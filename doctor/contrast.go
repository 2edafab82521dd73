package doctor

import (
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
)

// contrast says how the user can tell apart two entries that have one URN and different objects.
func (p *pass) contrast(r, other *snapshot.Resource) string {
	if r.ID != other.ID {
		return fmt.Sprintf("this entry has the ID %s, and the one at %s has %s",
			p.mask.QuotedID(r), p.urnPosition(other), p.mask.QuotedID(other))
	}
	both := fmt.Sprintf("this entry and the one at %s both have the ID %s", p.urnPosition(other), p.mask.QuotedID(r))
	var here, there string
	if r.Provider != other.Provider {
		here, there = p.describeProvider(r, other), p.describeProvider(other, r)
	} else if key := identity.DifferingPlace(r, other); key != "" {
		here, there = p.describeValue(r, "outputs", key), p.describeValue(other, "outputs", key)
	} else {
		return both + ", but their objects are in different places"
	}
	return fmt.Sprintf("%s, but this one has %s, and that one has %s", both, here, there)
}

// describeProvider names the provider of r, in full only if its name is also that of the other entry's provider.
func (p *pass) describeProvider(r, other *snapshot.Resource) string {
	if r.Provider == "" {
		return "no provider"
	}
	urn, _, _ := snapshot.SplitReference(r.Provider)
	otherURN, _, _ := snapshot.SplitReference(other.Provider)
	name := urn.Name()
	if name == "" || name == otherURN.Name() {
		name = r.Provider
	}
	if provider := p.Provider(r.Provider); provider != nil && provider.Inputs.Get("region").IsSet() {
		name += " with " + p.describeValue(provider, "inputs", "region")
	}
	return "the provider " + name
}

// describeValue returns a text such as: the region "eu-west-1".
func (p *pass) describeValue(r *snapshot.Resource, section, key string) string {
	path := property.Keys(section, key)
	return "the " + key + " " + p.mask.Value(path, r.At(path), r)
}
