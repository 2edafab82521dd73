// Package rawstate judges whether the Terraform bridge can rebuild Terraform's state from an entry's outputs.
//
// The bridge keeps a delta beside the outputs. It is a tree that says what each value was in Terraform: an object, a
// map, a list, and so on. A value that the delta does not mention must be a scalar, or a list of such values.
// No schema is involved. What is encrypted or unknown is taken to fit.
package rawstate

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// Path is the place of the delta in an entry.
var Path = property.Keys("outputs", snapshot.RawStateDelta)

// A Misfit is an output that is not what the delta says.
type Misfit struct {
	Path property.Path // in the entry; it goes no deeper than a secret
	// Problem completes a sentence that starts with the path. It quotes no value.
	Problem string
}

// FindMisfit returns the first misfit in an entry, or nil if there is none or no delta.
func FindMisfit(r *snapshot.Resource) *Misfit {
	delta := r.Outputs.Get(snapshot.RawStateDelta).Reveal()
	if !r.Custom || !delta.IsSet() {
		return nil
	}
	var misfit *Misfit
	if kind, body := kindOf(delta); kind == objectKind && body.IsObject() {
		misfit = fitObject(body, r.Outputs.Members()) // the usual case, in which the index spares a pass
	} else {
		misfit = fit(delta, r.Outputs.Value)
	}
	return misfit.below(property.Step{Key: "outputs"})
}

// below returns the misfit as seen from one level up. A path is built only for a misfit, from its end.
func (m *Misfit) below(step property.Step) *Misfit {
	if m != nil {
		m.Path = slices.Insert(m.Path, 0, step)
	}
	return m
}

// The kinds of delta.
const (
	replaceKind = "replace" // holds the raw value itself
	pluralKind  = "plu"     // a list of at most one element, which Pulumi shows without the list
	mapKind     = "map"
	objectKind  = "obj"
	listKind    = "arr"
	assetKind   = "asset"
	numberKind  = "num" // a number that Pulumi holds as a string
)

// kinds is in the order in which the bridge looks for them.
var kinds = []string{replaceKind, pluralKind, mapKind, objectKind, listKind, assetKind, numberKind}

// kindOf returns "" for a delta that says nothing.
func kindOf(delta property.Value) (kind string, body property.Value) {
	first := len(kinds)
	for key, value := range delta.Members() {
		if i := slices.Index(kinds[:first], key); i >= 0 && value.IsSet() {
			first, kind, body = i, key, value
		}
	}
	return kind, body
}

func fit(delta, value property.Value) *Misfit {
	if !delta.IsSet() && !value.IsObject() && !value.IsArray() {
		return nil
	}
	kind, body := kindOf(delta)
	if kind == "" && delta.IsSecret() {
		if delta = delta.Plaintext(); !delta.Exists() {
			return nil
		}
		kind, body = kindOf(delta)
	}
	if body = body.Reveal(); kind != "" && !body.Exists() {
		return nil
	}
	if delta.IsSet() && !delta.IsObject() || kind != "" && !body.IsObject() {
		return &Misfit{Problem: "has a delta that the bridge cannot read"}
	}
	return fitKind(kind, body, value)
}

func fitKind(kind string, body, value property.Value) *Misfit {
	switch value.Signature() {
	case sig.Secret:
		return fitSecret(kind, body, value)
	case sig.AssetSig, sig.ArchiveSig:
		return fitAsset(kind, body, value)
	case "":
		return fitPlain(kind, body, value)
	}
	return nil // the engine turns the other special values into what the provider takes
}

func fitSecret(kind string, body, secret property.Value) *Misfit {
	if plain := secret.Plaintext(); plain.Exists() && fitKind(kind, body, plain) != nil {
		return &Misfit{Problem: "is a secret whose content does not fit the delta"}
	}
	return nil
}

func fitAsset(kind string, body, asset property.Value) *Misfit {
	switch kind {
	case replaceKind, assetKind:
		return nil
	case pluralKind:
		return fit(body.Get("i"), asset)
	}
	return &Misfit{Problem: "is an asset or an archive, but the delta does not say so"}
}

func fitPlain(kind string, body, value property.Value) *Misfit {
	switch {
	case kind == replaceKind, value.IsUnknown(), kind == pluralKind && !value.IsSet():
		return nil
	case kind == pluralKind:
		return fit(body.Get("i"), value)
	case kind == objectKind && value.IsObject():
		return fitObject(body, value.Members())
	case kind == mapKind && value.IsObject():
		return fitMap(body, value)
	case (kind == listKind || kind == "") && value.IsArray():
		return fitList(body, value)
	case kind == "" && value.IsObject():
		return &Misfit{Problem: "is an object, but the delta does not say so"}
	case kind == "", kind == numberKind && isNumberInString(value):
		return nil
	}
	return &Misfit{Problem: "is " + value.Kind() + ", but the delta says that it is " + expected[kind]}
}

func isNumberInString(value property.Value) bool {
	return value.Raw == `""` || property.Parse(value.Text()).IsNumber() // the bridge reads "" as 0
}

var expected = map[string]string{
	mapKind: "a map", objectKind: "an object", listKind: "an array", assetKind: "an asset or an archive",
	numberKind: "a number in a string",
}

// A part is the delta of one member or element.
type part struct {
	key   string
	delta property.Value
	used  bool
}

// parts are sorted by key.
type parts []part

// partsOf returns false if they are encrypted.
func partsOf(deltas property.Value) (all parts, readable bool) {
	if deltas.HoldsSecret() && deltas.IsSecret() {
		return nil, false
	}
	for key, delta := range deltas.Members() {
		all = append(all, part{key: key, delta: delta})
	}
	slices.SortFunc(all, func(a, b part) int { return strings.Compare(a.key, b.key) })
	return all, true
}

func (all parts) use(key string) property.Value {
	i, found := slices.BinarySearchFunc(all, key, func(p part, key string) int { return strings.Compare(p.key, key) })
	if !found {
		return property.Value{}
	}
	all[i].used = true
	return all[i].delta
}

// reserved are the keys in which the bridge keeps its own records.
var reserved = []string{"__meta", snapshot.Defaults, snapshot.RawStateDelta}

func fitObject(body property.Value, members iter.Seq2[string, property.Value]) *Misfit {
	deltas, readable := partsOf(body.Get("ps"))
	if !readable {
		return nil
	}
	var ignored map[string]bool
	for key, value := range members {
		delta := deltas.use(key)
		if slices.Contains(reserved, key) {
			continue
		}
		if misfit := fit(delta, value); misfit != nil {
			if ignored == nil {
				ignored = ignoredKeys(body)
			}
			if !ignored[key] {
				return misfit.below(property.Step{Key: key})
			}
		}
	}
	for _, absent := range deltas {
		if absent.used {
			continue
		}
		if misfit := fit(absent.delta, property.Value{}); misfit != nil {
			return misfit.below(property.Step{Key: absent.key})
		}
	}
	return nil
}

// ignoredKeys returns the members of an object that Terraform does not have.
func ignoredKeys(body property.Value) map[string]bool {
	ignored := map[string]bool{}
	for _, key := range body.Get("ignored").Texts() {
		ignored[key] = true
	}
	return ignored
}

// isPlainInside spares most maps and lists the walk: nothing in them has a delta, and nothing is an object.
func isPlainInside(body, container property.Value) bool {
	return body.IsEmpty() && !strings.Contains(container.Raw[1:], "{")
}

func fitMap(body, value property.Value) *Misfit {
	if isPlainInside(body, value) {
		return nil
	}
	deltas, readable := partsOf(body.Get("el"))
	for key, member := range value.Members() {
		if !readable || !member.IsSet() { // providers on Terraform's older SDK never see a null member
			continue
		}
		if misfit := fit(deltas.use(key), member); misfit != nil {
			return misfit.below(property.Step{Key: key})
		}
	}
	return nil
}

func fitList(body, value property.Value) *Misfit {
	if isPlainInside(body, value) {
		return nil
	}
	deltas, readable := partsOf(body.Get("el"))
	if !readable {
		return nil
	}
	for i, element := range value.Elements() {
		if misfit := fit(deltas.use(strconv.Itoa(i)), element); misfit != nil {
			return misfit.below(property.Step{Index: i, IsIndex: true})
		}
	}
	if slices.ContainsFunc(deltas, func(p part) bool { return !p.used }) {
		return &Misfit{Problem: "has fewer elements than the delta describes"}
	}
	return nil
}
