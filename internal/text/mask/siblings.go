package mask

import (
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// labelledChildren returns the children of v that a sibling shows to be credentials: the value beside the name
// DB_PASSWORD, the data beside the kind Secret, and the argument after --password.
func labelledChildren(v property.Value) []property.Step {
	var found, values, data []property.Step
	hasLabel, isSecret, followsFlag := false, false, false
	for step, child := range v.Children() {
		switch {
		case step.IsIndex:
			if followsFlag {
				found = append(found, step)
			}
			followsFlag = isCredentialFlag(child.Text())
		case isValueKey(step.Key):
			values = append(values, step)
		case isSecretData(step.Key):
			data = append(data, step)
		case step.Key == "kind":
			isSecret = child.Text() == "Secret"
		case isLabelKey(step.Key):
			hasLabel = hasLabel || isSensitiveLabel(child.Reveal().Text())
		}
	}
	if hasLabel {
		found = append(found, values...)
	}
	if isSecret {
		found = append(found, data...)
	}
	return found
}

// labelledPaths returns the property paths of all such children in a resource. A diff leads straight to a value,
// past its siblings, and looking for them once for each difference would take quadratic time.
func labelledPaths(r *snapshot.Resource) pathSet {
	paths := pathSet{}
	var collect func(property.Path, property.Value)
	collect = func(path property.Path, v property.Value) {
		for _, step := range labelledChildren(v) {
			paths[append(path, step).String()] = true
		}
		for step, child := range v.Children() {
			if child.IsObject() || child.IsArray() {
				collect(append(path, step), child)
			}
		}
	}
	for _, properties := range propertyCopies(r) {
		collect(nil, properties)
	}
	return paths
}

// mayBeLabelled reports whether labelledChildren could return the step.
func mayBeLabelled(step property.Step) bool {
	return step.IsIndex || isValueKey(step.Key) || isSecretData(step.Key)
}
