package diagnose

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// failedStep matches one step of a path, as the bridge or Terraform's framework words it.
var failedStep = pattern.MustCompile(`failed on property "(\w+)"|AttributeName\("(\w+)"\)|could not read field (\w+)|` +
	`encoding element (\d{1,6})|ElementKeyInt\((\d{1,6})\)`)

// failedSteps returns the path, in Terraform's names, at which a provider could not decode a value.
func failedSteps(text string) property.Path {
	const deepest = 32
	var path property.Path
	for _, found := range failedStep.FindAllStringSubmatch(text, deepest) {
		if name := cmp.Or(found[1:4]...); name != "" {
			path = path.Key(name)
		} else if path != nil {
			index, _ := strconv.Atoi(cmp.Or(found[4:]...))
			path = path.Index(index)
		}
	}
	return path
}

// locate returns the path in stored properties that Terraform's path stands for, or nil if they have none.
// The bridge renames keys, makes the name of a list plural, and stores a list of at most one as its element.
// The path ends at a secret, which cannot be edited in part.
func locate(v property.Value, steps property.Path) property.Path {
	var path property.Path
	for _, step := range steps {
		switch {
		case v.IsSecret():
			return path
		case step.IsIndex && !v.IsArray():
			continue
		case !step.IsIndex:
			step.Key = storedKey(v, step.Key)
		}
		path, v = append(path, step), v.At(property.Path{step})
		if !v.Exists() {
			return nil
		}
	}
	// Without its last element a list would shift, and the next one would fail in the same way.
	for len(path) > 0 && path[len(path)-1].IsIndex {
		path = path[:len(path)-1]
	}
	return path
}

// storedKey returns the key of an object that a name of Terraform's stands for, or else the name.
func storedKey(object property.Value, name string) string {
	plain := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "_", "")) }
	stem := plain(name)
	for _, form := range []string{stem, stem + "s", stem + "es", strings.TrimSuffix(stem, "y") + "ies"} {
		for key := range object.Members() {
			if plain(key) == form {
				return key
			}
		}
	}
	return name
}
