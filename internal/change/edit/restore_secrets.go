package edit

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A secretKeeper keeps what is a secret in the current state from coming back readable from an older one.
//
// It works in two passes. learn walks an older entry beside the current one that it replaces, marks the places that
// are secrets now, and collects the strings there. edits then makes a secret of each marked place, and of each copy
// of those strings, in any restored entry.
type secretKeeper struct {
	// marked holds the offsets of the places in each older entry whose property is a secret now.
	marked map[*snapshot.Resource]map[int]bool
	// texts holds the strings at those places.
	texts map[*snapshot.Resource][]string
	// anyText holds the texts of all entries.
	anyText map[string]bool
}

func newSecretKeeper() *secretKeeper {
	return &secretKeeper{
		marked:  map[*snapshot.Resource]map[int]bool{},
		texts:   map[*snapshot.Resource][]string{},
		anyText: map[string]bool{},
	}
}

// shortestCopy is the length from which an equal text is taken for a copy of a secret, and not for chance.
const shortestCopy = 6

// sidesOf returns the places of an entry that hold the same properties.
func sidesOf(r *snapshot.Resource) []property.Value {
	return []property.Value{r.Inputs.Value, r.Outputs.Value, r.Outputs.Get(snapshot.InputsCopy)}
}

// learn marks what is readable in an older entry and a secret in the current one, on any of its sides.
func (k *secretKeeper) learn(older, current *snapshot.Resource) {
	k.marked[older] = map[int]bool{}
	m := marking{k, older, current}
	for i, side := range sidesOf(older) {
		for j, secrets := range sidesOf(current) {
			// Some providers encrypt their whole copy of the inputs, which says nothing about any one of them.
			if !secrets.IsSecret() {
				m.walk(side, secrets, sidesOf(current)[i], i == j)
			}
		}
	}
	if current.Outputs.Get(snapshot.InputsCopy).IsSecret() {
		k.marked[older][older.Outputs.Get(snapshot.InputsCopy).Offset] = true
	}
	m.walk(older.Trigger, current.Trigger, current.Trigger, true)
	for _, key := range current.SecretOutputs.Texts() {
		m.mark(older.Outputs.Get(key))
	}
}

// A marking compares one older entry with the current one.
type marking struct {
	*secretKeeper
	older, current *snapshot.Resource
}

// walk marks the parts of old at which secrets has a secret. now is the current value at the place of old.
func (m marking) walk(old, secrets, now property.Value, sameSide bool) {
	if !old.IsSet() || old.IsSecret() || !secrets.HoldsSecret() {
		return
	}
	isMapWithSecrets := now.IsObject() && !now.IsSecret() && now.HoldsSecret()
	switch {
	case secrets.IsSecret() && !sameSide && isMapWithSecrets:
		// A provider wrapped the whole map for one secret in it, and this side shows which.
	case secrets.IsSecret() || old.Kind() != secrets.Kind() || old.Signature() != "":
		m.mark(old)
	case old.IsObject():
		olds, nows := old.ByStep(), now.ByStep()
		for step, child := range secrets.Children() {
			if step.Key != snapshot.InputsCopy {
				m.walk(olds[step], child, nows[step], sameSide)
			}
		}
	default:
		m.walkElements(old, secrets, sameSide)
	}
}

// walkElements does not trust positions, as lists get reordered. An element that is in the current list is readable
// anyway. Any other may be the older form of one that holds a secret.
func (m marking) walkElements(old, secrets property.Value, sameSide bool) {
	readable, shapes := map[string]bool{}, map[string]property.Value{}
	for _, element := range secrets.Elements() {
		if element.HoldsSecret() {
			shapes[secretShape(element)] = element
		} else {
			readable[element.Canonical()] = true
		}
	}
	for _, element := range old.Elements() {
		if readable[element.Canonical()] {
			continue
		}
		for _, shape := range shapes {
			m.walk(element, shape, property.Value{}, sameSide)
		}
	}
}

// secretShape returns a text that is equal for values with secrets in the same places.
func secretShape(v property.Value) string {
	if v.IsSecret() {
		return "!"
	}
	var shape strings.Builder
	for step, child := range v.Children() {
		if child.HoldsSecret() {
			shape.WriteString("(" + step.Key + secretShape(child) + ")")
		}
	}
	return shape.String()
}

func (m marking) mark(old property.Value) {
	if old.IsSet() {
		m.marked[m.older][old.Offset] = true
		m.collectTexts(old)
	}
}

// collectTexts records the strings in a marked value, but for those that the current entry shows anyway.
func (m marking) collectTexts(v property.Value) {
	if v.Signature() != "" {
		return
	}
	for step, child := range v.Children() {
		if step.Key != snapshot.Defaults {
			m.collectTexts(child)
		}
	}
	text := v.Text()
	if len(text) >= shortestCopy && !v.IsUnknown() && !strings.Contains(m.current.Entry.Raw, v.Raw) {
		escaped := v.Raw[1 : len(v.Raw)-1] // as JSON inside a string has it
		m.texts[m.older] = append(m.texts[m.older], slices.Compact([]string{text, escaped})...)
		m.anyText[text] = true
	}
}

// edits makes secrets of the marked places of an older entry, and of copies of their texts. current may be nil.
func (k *secretKeeper) edits(older, current *snapshot.Resource) []snapshot.Edit {
	var edits []snapshot.Edit
	if len(k.marked[older]) > 0 || len(k.anyText) > 0 {
		edits = k.hideMembers(older, "outputs", older.Outputs)
		edits = append(edits, k.hideMembers(older, "inputs", older.Inputs)...)
		edits = append(edits, k.hide(older, property.Keys("replacementTrigger"), older.Trigger, false)...)
	}
	if len(edits) > 0 { // the delta may hold a copy, and no longer fits the outputs
		edits = append(edits, snapshot.DropRawStateDelta(older)...)
	}
	if current == nil {
		return edits
	}
	had := older.SecretOutputs.Texts()
	keys := slices.Compact(slices.Sorted(slices.Values(slices.Concat(had, current.SecretOutputs.Texts()))))
	if len(keys) > len(had) {
		for i, key := range keys {
			keys[i] = jsonscan.Quote(key)
		}
		list := "[" + strings.Join(keys, ",") + "]"
		edits = append(edits, snapshot.Set(older, property.Keys("additionalSecretOutputs"), list))
	}
	return edits
}

func (k *secretKeeper) hideMembers(r *snapshot.Resource, field string, members property.Map) []snapshot.Edit {
	var edits []snapshot.Edit
	for key, value := range members.Members() {
		if key != snapshot.Defaults && key != snapshot.RawStateDelta {
			edits = append(edits, k.hide(r, property.Keys(field, key), value, false)...)
		}
	}
	return edits
}

// hide returns the edits for a value and all below it. marked is set below a marked place.
func (k *secretKeeper) hide(r *snapshot.Resource, path property.Path, v property.Value, marked bool) []snapshot.Edit {
	if !v.IsSet() || v.IsSecret() || v.IsUnknown() {
		return nil
	}
	marked = marked || k.marked[r][v.Offset]
	// A plaintext cannot hold a ciphertext, so around one each part becomes a secret of its own.
	if marked && !v.HoldsSecret() || k.isCopy(r, v) {
		return []snapshot.Edit{snapshot.Set(r, path, property.PlaintextSecret(v.Raw))}
	}
	if v.Signature() != "" { // an asset or the like, which has no parts
		return nil
	}
	var edits []snapshot.Edit
	for step, child := range v.Children() {
		if step.Key != snapshot.Defaults {
			edits = append(edits, k.hide(r, path.Join(property.Path{step}), child, marked)...)
		}
	}
	return edits
}

// isCopy reports whether a string or an asset is a secret of any entry, or holds one of this entry, as a URL may.
func (k *secretKeeper) isCopy(r *snapshot.Resource, v property.Value) bool {
	text := v.Text()
	if v.Signature() != "" {
		text = v.Get("text").Text()
	}
	isInText := func(secret string) bool { return strings.Contains(text, secret) }
	return text != "" && (k.anyText[text] || slices.ContainsFunc(k.texts[r], isInText))
}
