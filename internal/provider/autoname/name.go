package autoname

import (
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

// A Name is an input that may be autonamed, with what a state shows about it.
type Name struct {
	Resource *snapshot.Resource
	Input    property.Value // as the inputs have it
	Output   property.Value // the object's name, as it would go into the inputs
	Verdict  Verdict

	state *finder
	field catalog.Field
	text  string // of Output, or "" if that is encrypted

	defaults []string // the keys in __defaults
	listed   bool     // among those

	family     family
	catalogued bool // the catalog or the user's configuration lists the field
	sibling    bool // a healthy resource of the same type has it autonamed
	recorded   bool // outputs.__inputs has it
	annotated  bool // Kubernetes marks the name as generated
	marked     bool // the inputs or their copy still have the family's marker
	defaulted  bool // its own __defaults lists it, with a different generated name than the object has
	shaped     bool // the name has the generated shape
	previewed  bool // a preview is about to generate it anew
}

// Key returns the key of the input that holds the name.
func (n *Name) Key() string { return n.field.Input }

// Path returns the place of the name in the entry.
func (n *Name) Path() property.Path {
	if n.family == kubernetes {
		return property.Keys("inputs", "metadata", "name")
	}
	return property.Keys("inputs", n.field.Input)
}

// Sources names the kinds of evidence that the name is a generated one.
func (n *Name) Sources() []string {
	var sources []string
	add := func(present bool, source string) {
		if present {
			sources = append(sources, source)
		}
	}
	add(n.catalogued, "catalog")
	add(n.recorded, "state (outputs.__inputs)")
	add(n.annotated && !n.recorded, "state (the live annotation)")
	add(n.family == wrapped && n.Key() == wrappedName, "the rule of "+snapshot.TerraformPlugin)
	add(n.marked, "state ("+markers[n.family]+")")
	add(n.sibling, "state (healthy resources of this type)")
	add(n.defaulted, "state (__defaults)")
	add(n.shaped, "shape")
	add(n.previewed, "preview")
	return sources
}

// RefreshMayRestore reports whether a refresh can bring a lost name back. The native providers then rebuild the
// inputs from their own copy, and aws-native and google-native always do.
func (n *Name) RefreshMayRestore() bool {
	hasCopy := n.Resource.Outputs.Get(snapshot.InputsCopy).Exists()
	return n.family == awsNative || n.family == googleNative || n.family == azureNative && hasCopy
}

// looksGenerated reports whether the provider could have generated text for this input.
func (n *Name) looksGenerated(text string) bool {
	logical := n.Resource.Parts.Name
	if n.family == kubernetes {
		return GeneratedByKubernetes(logical, text)
	}
	return Generated(logical, text, n.field.Shape) ||
		n.family == googleNative && Generated(logical, LastSegment(text), n.field.Shape)
}

// readOutput finds the object's name. inputsCopy is the revealed outputs.__inputs.
func (n *Name) readOutput(inputsCopy property.Map) {
	if marker, has := markers[n.family]; has {
		n.marked = n.Resource.Inputs.Get(marker).IsTrue() || inputsCopy.Get(marker).IsTrue()
	}
	output := n.nameInOutputs()
	if copied := inputsCopy.Get(n.field.Input); copied.IsSet() {
		n.recorded = true
		// The copy has the input's own form. It is not taken out of a secret unless the outputs show it anyway.
		outputsShowIt := copied.IsString() && sameName(copied.Text(), output.Text())
		readable := !n.Resource.Outputs.Get(snapshot.InputsCopy).IsSecret()
		if outputsShowIt || readable && !output.IsSet() {
			output = copied
		}
	}
	n.setOutput(output)
}

// nameInOutputs looks for the object's name where the provider's family keeps it.
func (n *Name) nameInOutputs() property.Value {
	r := n.Resource
	output := r.Outputs.Get(n.field.Input)
	switch {
	case n.family == helm && !output.IsSet():
		return r.Outputs.Get("status", "name")
	case n.family == azureNative:
		return azureName(r)
	case n.family == googleNative && !output.IsSet():
		output = r.Outputs.Get("name")
		if output.IsString() {
			return textValue(LastSegment(output.Text()))
		}
	case (n.family == bridged || n.family == wrapped) && strings.HasPrefix(output.Text(), "projects/"):
		// Some Google APIs answer with the whole path of what they were given.
		short := LastSegment(output.Text())
		if !n.looksGenerated(output.Text()) && n.looksGenerated(short) {
			return textValue(short)
		}
	}
	return output
}

// azureName returns the last part of the ID, which is the input. The name in the outputs may include the parent's.
func azureName(r *snapshot.Resource) property.Value {
	output, last := r.Outputs.Get("name"), LastSegment(r.ID)
	if output.IsSecret() || !strings.HasPrefix(r.ID, "/") || strings.EqualFold(output.Text(), last) {
		return output
	}
	return textValue(last)
}

// setOutput takes output as the object's name, unless it is empty or a placeholder.
func (n *Name) setOutput(output property.Value) {
	revealed := output.Reveal()
	if output.IsSecret() && !revealed.Exists() {
		n.Output = output
		// An encrypted name usually shows in the ID or the ARN.
		for _, shown := range []string{n.Resource.ID, n.Resource.Outputs.Get("arn").Text()} {
			n.shaped = n.shaped || n.looksGenerated(shown) || n.looksGenerated(LastSegment(shown))
		}
		return
	}
	text := revealed.Text()
	if text == "" || text == property.Masked || revealed.IsUnknown() {
		return
	}
	n.Output, n.text = output, text
	n.shaped = n.looksGenerated(text)
}

func textValue(text string) property.Value { return property.Value{Raw: jsonscan.Quote(text)} }

// sameName allows for a cloud that changes the letter case, or answers with the whole path.
func sameName(input, output string) bool {
	if input == output {
		return true
	}
	input, output = strings.ToLower(input), strings.ToLower(output)
	return input == output || strings.HasSuffix(output, "/"+input) || strings.HasSuffix(input, "/"+output)
}
