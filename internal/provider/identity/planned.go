package identity

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// This file compares an entry with an object that does not exist yet. That has no ID, so its inputs must tell.

// IsNamedBy reports whether a name is what the cloud knows an entry's object by: its ARN, or else its ID, ends in it.
// Many objects have a name that is only a label, and those have an ID that is made up or ends in a revision.
func IsNamedBy(r *snapshot.Resource, name string) bool {
	rest, found := strings.CutSuffix(strings.ToLower(cmp.Or(ownARN(r), r.ID)), strings.ToLower(name))
	return found && name != "" && (rest == "" || strings.ContainsAny(rest[len(rest)-1:], "/:"))
}

// RelationKeys returns the inputs that name the ends of a relation, or nil if the entry is none.
func RelationKeys(r *snapshot.Resource) []string {
	if relationOf(r) == nil {
		return nil
	}
	return relations[packageTypeOf(r)]
}

// IgnoresCase reports whether two names that differ only in letter case are known to mean one object.
func IgnoresCase(r *snapshot.Resource) bool { return strings.HasPrefix(r.Package(), "azure") }

// IsRegionless reports whether every region of an account holds the entry's object.
func IsRegionless(r *snapshot.Resource) bool {
	parts := strings.SplitN(ownARN(r), ":", 4)
	return len(parts) == 4 && parts[2] == "iam" || slices.Contains(regionlessTypes, kindOf(r.Type))
}

// MayMove reports whether a change of an input may put an object of the same name in another place: a region, an
// account, a namespace or a parent object. was is the input's old value, if that is known.
func MayMove(r *snapshot.Resource, path property.Path, was property.Value) bool {
	if r.Package() == "kubernetes" {
		return path.HasPrefix(property.Keys("namespace")) || property.Keys("metadata", "namespace").HasPrefix(path)
	}
	key := path[0].Key
	fullName := cmp.Or(ownARN(r), r.ID)
	switch {
	case slices.Contains(placeKeys, key), slices.Contains(scopeKeys, key):
		return true
	case holdsWords(r.ID, was.Text()), holdsWords(fullName, was.Text()):
		return true
	}
	// A full name holds every scope that the object is in. Without one, any reference may be to a parent.
	showsScopes := isFullPath(fullName) && was.IsString() && was.Text() != property.Masked
	return !showsScopes && isReferenceKey(key)
}

// scopeKeys are more inputs that say where an object is, beside placeKeys.
var scopeKeys = []string{"parent", "scope", "owner", "instance", "server", "host", "schema", "service", "role", "user"}

func isReferenceKey(key string) bool {
	endsKey := func(ending string) bool { return strings.HasSuffix(key, ending) }
	return slices.ContainsFunc([]string{"Id", "Name", "Arn", "Identifier", "Zone"}, endsKey)
}

// holdsWords reports whether an ID holds a value, and not as a part of a longer word.
func holdsWords(id, value string) bool {
	spaced := func(text string) string {
		isBreak := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '-' }
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), isBreak), " ") + " "
	}
	return strings.TrimSpace(spaced(value)) != "" && strings.Contains(spaced(id), spaced(value))
}

// SameID reports whether two entries in one place have one ID.
func SameID(a, b *snapshot.Resource) bool { return a.ID != "" && plainID(a) == plainID(b) }

// ReachesAlike reports whether two providers are known to reach the same object under a name that r has.
func ReachesAlike(r, a, b *snapshot.Resource) bool {
	for _, change := range a.Inputs.Compare(nil, b.Inputs) {
		key := change.Path[0].Key
		if !isPluginSetting(key) && !tunesBehaviour(key) && (key != "region" || !IsRegionless(r)) {
			return false
		}
	}
	return !b.Inputs.HoldsUnknown()
}
