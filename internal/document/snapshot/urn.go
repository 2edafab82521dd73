package snapshot

import (
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

// RootType is the type of a stack's root resource.
const RootType = string(tokens.RootStackType)

// ProviderTypePrefix comes before the package in a provider's type.
const ProviderTypePrefix = "pulumi:providers:"

// A URN names a resource. The SDK's own accessors panic on a damaged one; these return empty parts.
type URN string

// URNParts are the pieces of a URN.
type URNParts struct {
	Stack, Project string
	Ancestry       string // the types of the ancestors below the root, joined by $
	Type, Name     string
}

// Valid reports whether Pulumi can take the URN apart.
func (u URN) Valid() bool { return urn.URN(u).IsValid() }

// Parts takes the URN apart. The name is all that follows the third separator, and may hold more of them.
func (u URN) Parts() URNParts {
	rest, prefixed := strings.CutPrefix(string(u), urn.Prefix)
	stack, rest, _ := strings.Cut(rest, urn.NameDelimiter)
	project, rest, _ := strings.Cut(rest, urn.NameDelimiter)
	types, name, complete := strings.Cut(rest, urn.NameDelimiter)
	if !prefixed || !complete {
		return URNParts{}
	}
	last := strings.LastIndex(types, urn.TypeDelimiter)
	return URNParts{Stack: stack, Project: project, Ancestry: types[:max(last, 0)], Type: types[last+1:], Name: name}
}

// Name returns the logical name.
func (u URN) Name() string { return u.Parts().Name }

// IsRoot reports whether the URN is that of a stack's root.
func (u URN) IsRoot() bool {
	parts := u.Parts()
	return parts.Type == RootType && parts.Ancestry == ""
}

// ChildAncestry returns the Ancestry that a child of u has.
func (u URN) ChildAncestry() string {
	if types := u.Parts().qualifiedType(); types != RootType {
		return types
	}
	return ""
}

func (p URNParts) qualifiedType() string {
	if p.Ancestry == "" {
		return p.Type
	}
	return p.Ancestry + urn.TypeDelimiter + p.Type
}

// URN puts the parts together.
func (p URNParts) URN() URN {
	stack, project := tokens.QName(p.Stack), tokens.PackageName(p.Project)
	return URN(urn.New(stack, project, "", tokens.Type(p.qualifiedType()), p.Name))
}

// IsProviderType reports whether a type is that of a provider.
func IsProviderType(typ string) bool {
	return strings.HasPrefix(typ, ProviderTypePrefix) && typ != ProviderTypePrefix
}

// PackageOf returns the package that a type belongs to, or that a provider type provides.
func PackageOf(typ string) string {
	pkg, _, _ := strings.Cut(strings.TrimPrefix(typ, ProviderTypePrefix), ":")
	return pkg
}

// SplitReference splits a provider reference into its URN and ID, and reports whether Pulumi can.
func SplitReference(reference string) (provider URN, id string, ok bool) {
	last := strings.LastIndex(reference, urn.NameDelimiter)
	if last < 0 {
		return "", "", false
	}
	provider = URN(reference[:last])
	return provider, reference[last+len(urn.NameDelimiter):], IsProviderType(provider.Parts().Type)
}

// JoinReference is the inverse of SplitReference.
func JoinReference(provider URN, id string) string { return string(provider) + urn.NameDelimiter + id }
