package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
)

// These are the origins that lie in the provider. The object may well be as the new input says, and only its entry not.
var (
	newDefault = origin{
		remark: "The program does not set %s: the value is the provider's new default",
		advice: "If the object already has that value, record it in the state. " +
			"If it has another, set that one in the program, and record it instead.",
	}
	otherDefault = origin{
		remark: "The program does not set %s: the value is the provider's new default, and the object has another",
		advice: "To keep the object, set the property in the program to the old value shown.",
	}
	respelled = origin{
		remark: "In %s, a value only moves to another argument, which may be the new version's name for it",
		advice: "If the provider's upgrade guide says that the two arguments mean the same, record that in the state.",
	}
)

// providerOrigin returns the origin of a change that the provider brings, with the records that avoid it.
// Text shows too little of the inputs for that.
func (t *tracer) providerOrigin(step *preview.Step, change property.Difference) (origin, []record, bool) {
	if t.Form.IsText() {
		return origin{}, nil, false
	}
	if isNewDefault(step, change) {
		if stored := step.Old.Outputs.At(change.Path); stored.IsSet() && !property.Equal(stored, change.New) {
			return otherDefault, nil, true
		}
		return newDefault, []record{{inputsPath(change.Path), change.New}, {outputsPath(change.Path), change.New}}, true
	}
	if len(change.Path) > 1 || !t.versionChangeOf(step).exists() {
		return origin{}, nil, false
	}
	oldKey, newKey := movedArgument(step, change)
	if oldKey == "" {
		return origin{}, nil, false
	}
	o, value := respelled, step.New.Inputs.Get(newKey)
	was, is := property.Keys(oldKey), property.Keys(newKey)
	o.detail = ": from " + t.mask.PropertyPath(was) + " to " + t.mask.PropertyPath(is)
	records := []record{{inputsPath(is), value}, {outputsPath(is), value}}
	if isReason(step, oldKey) {
		records = append(records, record{path: inputsPath(was)}, record{path: outputsPath(was)})
	}
	return o, records, true
}

// isNewDefault reports whether the provider fills in an input that the program has never set, and that is no name.
func isNewDefault(step *preview.Step, change property.Difference) bool {
	path, last := change.Path, len(change.Path)-1
	isDefault := func(r *snapshot.Resource) bool {
		return slices.Contains(r.Inputs.At(path[:last]).Get(snapshot.Defaults).Texts(), path[last].Key)
	}
	isName := autoname.IsOwnName(step.New, path) || autoname.IsNameKey(path[last].Key)
	isNew := !change.Old.IsSet() || isDefault(step.Old) && !property.Equal(change.Old, change.New)
	return isDefault(step.New) && isNew && !isName && isPlain(change.New)
}

// movedArgument returns the two keys, if an input comes or goes and just one other, with the same value, does the
// reverse. The state must not have another value under the new key.
func movedArgument(step *preview.Step, change property.Difference) (oldKey, newKey string) {
	key := change.Path[0].Key
	switch {
	case !change.Old.IsSet() && change.New.IsSet():
		oldKey, newKey = onlyKeyWith(change.New, step.Old.Inputs, step.New.Inputs), key
	case change.Old.IsSet() && !change.New.IsSet():
		oldKey, newKey = key, onlyKeyWith(change.Old, step.New.Inputs, step.Old.Inputs)
	}
	value, stored := step.New.Inputs.Get(newKey), step.Old.Outputs.Get(newKey)
	isTelling := value.IsString() || value.IsObject() || value.IsArray() // any two switches or counts can be equal
	if newKey == "" || !isTelling || !isPlain(value) || stored.IsSet() && !property.Equal(stored, value) {
		return "", ""
	}
	return oldKey, newKey
}

// onlyKeyWith returns the one key that has a value in some inputs and is missing from others, or "".
func onlyKeyWith(value property.Value, inputs, others property.Map) string {
	var keys []string
	for key, own := range inputs.Members() {
		if !isInternal(key) && !others.Get(key).IsSet() && property.Equal(own, value) {
			keys = append(keys, key)
		}
	}
	if len(keys) != 1 {
		return ""
	}
	return keys[0]
}
