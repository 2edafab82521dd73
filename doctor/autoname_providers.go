package doctor

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
	"github.com/stack-doctor/stack-doctor/internal/provider/kube"
)

// A family is a group of providers that keep a generated name in the same way.
type family uint8

const (
	bridged family = iota // and any provider that is not known to differ
	kubernetes
	helm
	awsNative
	azureNative
	googleNative
)

// markers are the inputs by which a family remembers that a name is random.
var markers = map[family]string{azureNative: "__createBeforeDelete", googleNative: "__autonamed"}

var annotationPath = property.Keys("inputs", "metadata", "annotations", autoname.Annotation)

func familyOf(r *snapshot.Resource) family {
	switch r.Package() {
	case "kubernetes":
		if r.Type == kube.HelmRelease {
			return helm
		}
		return kubernetes
	case "aws-native":
		return awsNative
	case "azure-native":
		return azureNative
	case "google-native":
		return googleNative
	}
	return bridged
}

func (a *nameField) inputPath() property.Path {
	if a.family == kubernetes {
		return property.Keys("inputs", "metadata", "name")
	}
	return property.Keys("inputs", a.field.Input)
}

func text(value string) property.Value { return property.Value{Raw: jsonscan.Quote(value)} }

// readName finds the object's name where the provider's family keeps it. recorded is outputs.__inputs.
func (a *nameField) readName(recorded property.Value) {
	r := a.resource
	output := r.Outputs.Get(a.field.Input)
	switch {
	case a.family == helm && !output.IsSet():
		output = r.Outputs.Get("status", "name")
	case a.family == azureNative:
		// The input is the last part of the ID. The name in the outputs may include the parent's.
		if output = r.Outputs.Get("name"); !output.IsSecret() && strings.HasPrefix(r.ID, "/") &&
			!strings.EqualFold(output.Text(), autoname.LastSegment(r.ID)) {
			output = text(autoname.LastSegment(r.ID))
		}
	case a.family == googleNative && !output.IsSet():
		if output = r.Outputs.Get("name"); output.IsString() {
			output = text(autoname.LastSegment(output.Text()))
		}
	case a.family == bridged && strings.HasPrefix(output.Text(), "projects/"):
		// Some Google APIs answer with the whole path of what they were given.
		if short := autoname.LastSegment(output.Text()); !a.generated(output.Text()) && a.generated(short) {
			output = text(short)
		}
	}
	if kept := recorded.Get(a.field.Input); kept.IsSet() {
		a.recorded = true
		// The copy has the input's own form. It is not taken out of a secret unless the outputs show it anyway.
		readable := !r.Outputs.Get(snapshot.InputsCopy).IsSecret()
		if kept.IsString() && sameName(kept.Text(), output.Text()) || readable && !output.IsSet() {
			output = kept
		}
	}
	a.setOutput(output)
}

func (a *nameField) setOutput(output property.Value) {
	name := output.Reveal()
	encrypted := output.IsSecret() && !name.Exists()
	if !encrypted && (name.Text() == "" || name.IsUnknown() || name.Text() == property.Masked) {
		return
	}
	a.output, a.name = output, name.Text()
	if !encrypted {
		a.shaped = a.generated(a.name)
		return
	}
	// An encrypted name usually shows in the ID or the ARN.
	for _, shown := range []string{a.resource.ID, a.resource.Outputs.Get("arn").Text()} {
		a.shaped = a.shaped || a.generated(shown) || a.generated(autoname.LastSegment(shown))
	}
}

func kubernetesAutoname(r *snapshot.Resource, previewed bool) []*nameField {
	metadata, live := r.Inputs.Get("metadata"), r.Outputs.Get("metadata")
	recorded := r.Outputs.Get(snapshot.InputsCopy).Reveal().Get("metadata")
	serverNamed := !metadata.Get("generateName").IsEmpty() || !recorded.Get("generateName").IsEmpty() && !recorded.Get("name").IsSet()
	if metadata.IsSecret() || metadata.IsSet() && !metadata.IsObject() || serverNamed || strings.HasSuffix(r.Type, "Patch") {
		return nil
	}
	marked := func(metadata property.Value) bool {
		return metadata.Get("annotations", autoname.Annotation).Text() == "true"
	}
	a := &nameField{
		resource: r, family: kubernetes, field: catalog.Field{Input: "metadata"}, input: metadata.Get("name"),
		catalogued: true, previewed: previewed, recorded: marked(recorded), annotated: marked(recorded) || marked(live),
	}
	if live.IsSecret() {
		a.setOutput(text(r.ID[strings.IndexByte(r.ID, '/')+1:]))
	} else {
		a.setOutput(live.Get("name"))
	}
	return []*nameField{a}
}

// restore returns the edits after which the provider reuses the name, or nil if they cannot be made.
func (a *nameField) restore() []snapshot.Edit {
	r := a.resource
	if !r.Inputs.Exists() && r.Entry.Get("inputs").IsSet() {
		return nil // the inputs are malformed
	}
	edits := []snapshot.Edit{snapshot.Set(r, a.inputPath(), a.output.Raw)}
	switch {
	case a.needsAnnotation():
		annotations := r.Inputs.Get("metadata", "annotations")
		if annotations.IsSecret() || annotations.IsSet() && !annotations.IsObject() {
			return nil
		}
		return append(edits, snapshot.SetText(r, annotationPath, "true"))
	case a.needsMarker():
		return append(edits, snapshot.Set(r, property.Keys("inputs", markers[a.family]), "true"))
	}
	return append(edits, a.list()...)
}

// companions names what restore sets beside the name.
func (a *nameField) companions() string {
	switch {
	case a.needsAnnotation():
		return ", with the annotation " + autoname.Annotation
	case a.needsMarker():
		return ", with " + markers[a.family]
	}
	return ""
}

func (a *nameField) needsAnnotation() bool {
	return a.family == kubernetes && (a.annotated || a.shaped || a.previewed)
}

func (a *nameField) needsMarker() bool {
	marker, has := markers[a.family]
	return has && (a.shaped || a.previewed || a.resource.Outputs.Get(snapshot.InputsCopy).Reveal().Get(marker).IsTrue())
}

func (a *nameField) listed() bool {
	return slices.Contains(a.resource.Inputs.Get(snapshot.Defaults).Texts(), a.field.Input)
}

// list returns the edit that lists the field in __defaults. It never makes the list:
// that would stop every other old default from being reused.
func (a *nameField) list() []snapshot.Edit {
	defaults := a.resource.Inputs.Get(snapshot.Defaults)
	if a.family != bridged || !defaults.IsArray() || a.listed() {
		return nil
	}
	keys := defaults.Texts()
	before := slices.IndexFunc(keys, func(key string) bool { return key > a.field.Input })
	if before < 0 {
		before = len(keys)
	}
	return []snapshot.Edit{snapshot.Insert(a.resource, property.Keys("inputs", snapshot.Defaults).Index(before), jsonscan.Quote(a.field.Input))}
}
