package mask

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A writer renders one value.
type writer struct {
	*Masker
	holders []*snapshot.Resource
	out     strings.Builder
}

func (w *writer) write(path property.Path, v property.Value, isLabelled bool) {
	stand := w.standIn(path, v)
	if stand == "" && isLabelled && !isFlag(v) {
		stand = Hidden
	}
	if stand != "" {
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
	separator, labelled := "", labelledChildren(v)
	for step, child := range v.Children() {
		if w.out.Len() > width {
			return
		}
		w.out.WriteString(separator)
		if !step.IsIndex {
			w.out.WriteString(jsonscan.Quote(w.key(step.Key, len(path) <= 1)) + ": ")
		}
		w.write(path.Join(property.Path{step}), child, slices.Contains(labelled, step))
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
	if len(path) > 0 && isLink(path, v) {
		return ""
	}
	for _, r := range w.holders {
		if stand := w.standInFor(r, path, v); stand != "" {
			return stand
		}
	}
	text := v.Text()
	if v.IsNumber() && len(v.Raw) >= shortestPart {
		text = v.Raw
	}
	if stand := w.standInForText(text); stand != "" {
		return stand
	}
	if sensitivePath(path) && !isFlag(v) {
		return Hidden
	}
	return ""
}

// isLink reports whether a value is a URN or a type in one of the entry's own fields.
func isLink(path property.Path, v property.Value) bool {
	isURN := strings.HasPrefix(v.Text(), "urn:pulumi:")
	return path[0].Key == "urn" || path[0].Key == "type" || isURN && !isProperty(path)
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
	case "id", "arn", "selfLink":
		if w.hasSecretID(r) {
			return property.Masked
		}
	case "importID", "importId", "result", "bcryptHash", "base64", "hex":
		if isGeneratedSecret(r) || !isProperty(path) && w.hasSecretID(r) {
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
	path = propertyPath(path)
	switch {
	case isInKubernetesSecret(r, path):
		return property.Masked
	case isFlag(v):
		return ""
	case r.IsProvider() && !plainSettings[path[0].Key]:
		return Hidden // a provider's credentials go by any name
	case path[0].Key == snapshot.Defaults: // the names of inputs, which every repair of a name shows
	case slices.ContainsFunc(path, mayBeLabelled) && w.labelledPaths(r).covers(path):
		return Hidden
	}
	return ""
}

// isInKubernetesSecret reports whether a path leads into the content of a Secret, a SecretPatch or a SecretList.
func isInKubernetesSecret(r *snapshot.Resource, path property.Path) bool {
	if len(path) > 2 && path[0].Key == "items" {
		path = path[2:]
	}
	return strings.HasPrefix(r.Type, "kubernetes:core/v1:Secret") && isSecretData(path[0].Key)
}
