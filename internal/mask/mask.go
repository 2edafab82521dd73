// Package mask renders values from a state for people. Every value and ID in any output comes through it,
// so that no secret or credential is printed, even where the state holds it unencrypted.
package mask

import (
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/catalog"
	"github.com/stack-doctor/stack-doctor/internal/jsontext"
	"github.com/stack-doctor/stack-doctor/internal/property"
	"github.com/stack-doctor/stack-doctor/internal/snapshot"
)

// Hidden stands for a value that is not marked secret but may well be one.
const Hidden = "[hidden]"

// width is about how much of a value is shown.
const width = 160

// A Masker knows the secrets of some states. It is safe for concurrent use.
type Masker struct {
	plaintexts func() *plaintexts

	mu          sync.Mutex
	secretPaths map[*snapshot.Resource]map[string]bool
}

// New returns a masker for values from the given states. Nil states are passed over.
func New(states ...*snapshot.Snapshot) *Masker {
	return &Masker{
		plaintexts:  sync.OnceValue(func() *plaintexts { return collectPlaintexts(states) }),
		secretPaths: map[*snapshot.Resource]map[string]bool{},
	}
}

// Value renders the value at a path in a resource as one short line. The holders are the entries that
// the path is in, such as the old and the new one: what is secret in any of them is masked.
func (m *Masker) Value(path property.Path, v property.Value, holders ...*snapshot.Resource) string {
	w := writer{Masker: m}
	for _, r := range holders {
		if r != nil {
			w.holders = append(w.holders, r)
		}
	}
	w.write(path, v)
	text := w.out.String()
	if len(text) <= width {
		return text
	}
	end := width
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "..."
}

// ID returns a resource's ID, or a mask if that would give a secret away: an ID is often the name.
func (m *Masker) ID(r *snapshot.Resource) string {
	if r.ID != "" && (m.hasSecretName(r) || m.plaintexts().occursIn(r.ID) || HoldsCredential(r.ID)) {
		return property.Masked
	}
	return r.ID
}

// Text returns free text, such as a message of Pulumi's, or a mask if it holds a known secret or a credential.
func (m *Masker) Text(text string) string {
	if m.plaintexts().occursIn(text) || HoldsCredential(text) {
		return Hidden
	}
	return text
}

// IsSecret reports whether the property at a path below inputs or outputs is secret anywhere in the resource.
func (m *Masker) IsSecret(r *snapshot.Resource, path property.Path) bool {
	secret := m.secretsOf(r)
	path = propertyPath(path)
	for end := 1; end <= len(path) && len(secret) > 0; end++ {
		if secret[path[:end].String()] {
			return true
		}
	}
	return false
}

// propertyPath drops what only says which copy of a property a path leads to.
func propertyPath(path property.Path) property.Path {
	if len(path) > 2 && path[1].Key == "__inputs" {
		return path[2:]
	}
	return path[1:]
}

func (m *Masker) hasSecretName(r *snapshot.Resource) bool {
	secret := m.secretsOf(r)
	if len(secret) == 0 {
		return false
	}
	fields, _ := catalog.Lookup(r.Type)
	for _, field := range fields {
		if secret[field.Input] {
			return true
		}
	}
	return secret["id"] || secret["name"] || secret["metadata.name"] || secret["metadata"] && r.Package() == "kubernetes" ||
		secret["result"] && r.Type != "random:index/randomPassword:RandomPassword"
}

// secretsOf returns the property paths that are secret in the inputs, the outputs or the copy of the inputs.
func (m *Masker) secretsOf(r *snapshot.Resource) map[string]bool {
	mayHold := func(v property.Value) bool {
		return v.HoldsSecret() || strings.Contains(v.Raw, `"`+property.Masked+`"`)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	paths, known := m.secretPaths[r]
	if known {
		return paths
	}
	if len(r.Marks) > 0 || r.Previewed || !r.SecretOutputs.IsEmpty() {
		paths = map[string]bool{}
		var collect func(property.Path, property.Value)
		collect = func(path property.Path, v property.Value) {
			if v.IsSecret() || v.Text() == property.Masked {
				paths[path.String()] = true
				return
			}
			for step, child := range v.Children() {
				if mayHold(child) {
					collect(path.Join(property.Path{step}), child)
				}
			}
		}
		collect(nil, r.Inputs.Value)
		collect(nil, r.Outputs.Value)
		collect(nil, r.Outputs.Get("__inputs").Reveal())
		for _, name := range r.SecretOutputs.Texts() {
			paths[property.Keys(name).String()] = true
		}
	}
	m.secretPaths[r] = paths
	return paths
}

type writer struct {
	*Masker
	holders []*snapshot.Resource
	out     strings.Builder
}

func (w *writer) write(path property.Path, v property.Value) {
	if stand := w.standIn(path, v); stand != "" {
		w.out.WriteString(stand)
		return
	}
	if !v.IsObject() && !v.IsArray() {
		if v.IsString() {
			v.Raw = strconv.Quote(v.Text()[:min(len(v.Text()), 2*width)])
		}
		w.out.WriteString(v.Raw)
		return
	}
	w.out.WriteByte(v.Raw[0])
	separator := ""
	for step, child := range v.Children() {
		if w.out.Len() > width {
			return
		}
		if w.out.WriteString(separator); !step.IsIndex {
			w.out.WriteString(jsontext.Quote(step.Key) + ": ")
		}
		w.write(path.Join(property.Path{step}), child)
		separator = ", "
	}
	w.out.WriteByte(v.Raw[len(v.Raw)-1])
}

// standIn returns what to show in place of v, or "" to show it.
func (w *writer) standIn(path property.Path, v property.Value) string {
	switch {
	case !v.Exists():
		return "(absent)"
	case v.IsUnknown():
		return "[unknown]"
	case v.Text() == property.Masked:
		return property.Masked
	}
	switch v.Signature() {
	case sig.Secret:
		return property.Masked
	case sig.AssetSig:
		return "[asset]"
	case sig.ArchiveSig:
		return "[archive]"
	case sig.ResourceReference:
	default:
		if v.Get(sig.Key).Exists() {
			return Hidden
		}
	}
	if len(path) > 0 && (path[0].Key == "urn" || path[0].Key == "type" || strings.HasPrefix(v.Text(), "urn:pulumi:") && !isProperty(path)) {
		return ""
	}
	for _, r := range w.holders {
		if stand := w.standInFor(r, path, v); stand != "" {
			return stand
		}
	}
	if v.IsString() && w.plaintexts().occursIn(v.Text()) {
		return property.Masked
	}
	if HoldsCredential(v.Text()) || sensitivePath(path) && !isFlag(v) {
		return Hidden
	}
	return ""
}

func isProperty(path property.Path) bool { return path[0].Key == "inputs" || path[0].Key == "outputs" }

func isFlag(v property.Value) bool {
	return v.IsEmpty() || v.IsTrue() || v.Text() == "true" || v.Text() == "false"
}

func (w *writer) standInFor(r *snapshot.Resource, path property.Path, v property.Value) string {
	if len(path) == 0 {
		return ""
	}
	switch path[len(path)-1].Key {
	case "id", "importID", "arn", "selfLink":
		if w.hasSecretName(r) {
			return property.Masked
		}
	}
	if path[0].Key == "replacementTrigger" && r.Trigger.HoldsSecret() {
		return property.Masked
	}
	if !isProperty(path) || len(path) == 1 {
		return ""
	}
	if w.IsSecret(r, path) {
		return property.Masked
	}
	key := propertyPath(path)[0].Key
	switch {
	case strings.HasPrefix(r.Type, "kubernetes:core/v1:Secret") && (key == "data" || key == "stringData"):
		return property.Masked
	case r.IsProvider() && !plainSettings[key] && !isFlag(v):
		return Hidden // a provider's credentials go by any name
	}
	return ""
}
