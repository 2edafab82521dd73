package report

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// gatherRoutine joins the routine changes that differ only in their values, so that a few can stand for all.
func gatherRoutine(sets []*alikeChanges) []*alikeChanges {
	var gathered []*alikeChanges
	byPaths := map[string]*alikeChanges{}
	for _, alike := range sets {
		paths := routinePaths(alike.changes[0])
		if len(alike.changes) > 1 || paths == "" {
			gathered = append(gathered, alike)
			continue
		}
		if byPaths[paths] == nil {
			byPaths[paths] = &alikeChanges{}
			gathered = append(gathered, byPaths[paths])
		}
		byPaths[paths].changes = append(byPaths[paths].changes, alike.changes[0])
	}
	return gathered
}

// routinePaths returns the paths of a change as one text, or "" if any part of the change is not routine.
func routinePaths(change diff.Change) string {
	if !isRoutineChange(change) {
		return ""
	}
	var paths strings.Builder
	for _, difference := range change.Properties {
		paths.WriteString(difference.Path.String() + "\n")
	}
	return paths.String()
}

func isRoutineChange(change diff.Change) bool {
	isOther := func(d property.Difference) bool { return !isRoutine(d) }
	return change.Kind() == "changed" && !slices.ContainsFunc(change.Properties, isOther)
}

// findRepeated reports, for each change, whether another may have the same values.
func findRepeated(changes []diff.Change) []bool {
	isRepeated, first := make([]bool, len(changes)), make(map[uint64]int, len(changes))
	var hash maphash.Hash
	for i, change := range changes {
		hash.Reset()
		for _, d := range change.Properties {
			_, _ = hash.WriteString(d.Old.Raw) // a hash cannot fail
			_, _ = hash.WriteString(d.New.Raw)
		}
		if other, isKnown := first[hash.Sum64()]; isKnown {
			isRepeated[other], isRepeated[i] = true, true
		} else {
			first[hash.Sum64()] = i
		}
	}
	return isRepeated
}

// isRoutine reports whether a difference only adds an input or drops a dependency. Neither overwrites a value.
func isRoutine(d property.Difference) bool {
	if len(d.Path) == 0 {
		return false
	}
	switch d.Path[0].Key {
	case "inputs":
		return !d.Old.Exists()
	case "dependencies", "propertyDependencies":
		return !d.New.Exists()
	}
	return false
}
