package autoname

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

// This file holds the rules for the text of a preview. Text shows a name before and after, but not who chose it.

// CanGenerate reports whether the provider of r may fill in a generated name at path of the inputs.
func CanGenerate(r *snapshot.Resource, path property.Path) bool {
	if IsKubernetesObject(r) {
		return slices.Equal(path, objectName)
	}
	if len(path) != 1 {
		return false
	}
	if isWrapped(r) {
		return path[0].Key == wrappedName
	}
	_, known := catalog.Lookup(r.Type)
	return IsOwnName(r, path) || !known && IsNameKey(path[0].Key)
}

// IsOwnName reports whether path is known to hold the name of r itself, and not that of a resource that r refers to.
func IsOwnName(r *snapshot.Resource, path property.Path) bool {
	if IsKubernetesObject(r) {
		return slices.Equal(path, objectName)
	}
	_, catalogued := fieldAt(r, path)
	return catalogued || slices.Equal(path, property.Keys("name"))
}

func fieldAt(r *snapshot.Resource, path property.Path) (catalog.Field, bool) {
	fields, _ := catalog.Lookup(r.Type)
	i := slices.IndexFunc(fields, func(f catalog.Field) bool { return len(path) == 1 && f.Input == path[0].Key })
	if i < 0 {
		return catalog.Field{}, false
	}
	return fields[i], true
}

// JudgeRenewal says how sure it is that a name which changes from was to is has been generated anew.
// It is zero if the change does not look like that. was is the object's ID where the text shows no old name.
func JudgeRenewal(r *snapshot.Resource, path property.Path, was, is string) Confidence {
	if !CanGenerate(r, path) || was == is {
		return 0
	}
	field, _ := fieldAt(r, path)
	isGenerated := func(name string) bool {
		if IsKubernetesObject(r) {
			return GeneratedByKubernetes(r.URN.Name(), name)
		}
		return Generated(r.URN.Name(), name, field.Shape) || Generated(r.URN.Name(), name, catalog.Hex)
	}
	switch {
	case isGenerated(is) && (isGenerated(was) || isGenerated(LastSegment(was))):
		if hasNumberAtEnd(was) && hasNumberAtEnd(is) {
			return Doubtful // as a date or a build's number has
		}
		if field.Shape == catalog.UUID || field.Shape == catalog.ResizedHex && !Exact(r.URN.Name(), is) {
			return Doubtful // anyone can write a UUID or a short suffix
		}
		return Certain
	case IsOwnName(r, path) && differInRandomPart(r.URN.Name(), was, is):
		return Doubtful
	}
	return 0
}

// hasNumberAtEnd reports whether a name's suffix is all digits, which few random ones are.
func hasNumberAtEnd(name string) bool {
	const suffix = 7
	return len(name)-len(strings.TrimRight(name, digits)) >= suffix
}

// differInRandomPart recognises two names from one naming pattern. They have the logical name and one length, and
// they differ in a single word, at most of its places.
func differInRandomPart(logical, a, b string) bool {
	const shortest = 4
	if len(a) != len(b) || !strings.Contains(strings.ToLower(a), strings.ToLower(logical)) {
		return false
	}
	first, last, count := -1, -1, 0
	for i := range len(a) {
		if a[i] != b[i] {
			if first < 0 {
				first = i
			}
			last, count = i, count+1
		}
	}
	if count < shortest || 2*count < last+1-first {
		return false
	}
	parts := strings.ToLower(a[first:last+1] + b[first:last+1])
	return strings.Trim(parts, digits+letters) == "" && strings.ContainsAny(parts, digits)
}

// JudgeStored gives the verdict on the entry of a resource whose name at path a preview generates anew.
func JudgeStored(r *snapshot.Resource, path property.Path) Verdict {
	return judge(plannedName{r, path})
}

// Stem returns the logical name from which a name of the usual generated shape was made, or "".
func Stem(name string) string {
	stem := name[:max(0, strings.LastIndexAny(name, "-_"))]
	if stem == "" || !Exact(stem, name) && !GeneratedByKubernetes(stem, name) {
		return ""
	}
	return stem
}
