package autoname

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

// This file holds the rules for a name in a state. In each list of rules, the first that applies decides.

func (n *Name) isInInputs() bool           { return n.Input.IsSet() }
func (n *Name) isOfKubernetesObject() bool { return n.family == kubernetes }
func (n *Name) lacksGoogleMarker() bool    { return lacksGoogleMarker(n.Resource) }

func (n *Name) judgeMissing() Verdict {
	switch {
	case !n.Output.Exists():
		return notLost(NoName)
	case n.previewed:
		return lost(Missing, Certain, Previewed)
	case n.annotated:
		return lost(Missing, Certain, Annotated)
	case n.hasNoRandomPart():
		return notLost(NotRandom)
	case n.namesAnother():
		return notLost(NamesAnother)
	case n.catalogued && n.shaped && n.isAutonamedInThisVersion():
		return lost(Missing, Certain, Catalogued)
	case n.catalogued && n.marked:
		return lost(Missing, Certain, Marked)
	case n.repeatsAnotherProperty():
		return notLost(RepeatsAnother)
	}
	return n.judgeMissingByState()
}

// judgeMissingByState decides where the catalog does not.
func (n *Name) judgeMissingByState() Verdict {
	switch {
	case n.family == wrapped && !n.catalogued:
		return n.judgeMissingWrappedName()
	case n.shaped && (n.recorded || n.sibling):
		return lost(Missing, Certain, ShownByState)
	}
	return n.judgeMissingByOneSign()
}

// judgeMissingWrappedName has no catalog and no __defaults to go by, but knows the shape exactly.
func (n *Name) judgeMissingWrappedName() Verdict {
	switch {
	case programSets(n.Resource, n.Key()):
		return notLost(SetByProgram)
	case hasWrappedShape(n.Resource.Parts.Name, cmp.Or(n.text, LastSegment(n.Resource.ID))):
		return lost(Missing, Certain, WrappedShape)
	case n.sibling && n.shaped:
		return lost(Missing, Certain, ShownByState)
	case n.sibling:
		return lost(Missing, Doubtful, UsuallyAutonamed)
	case n.shaped:
		return lost(Missing, Doubtful, LooksGenerated)
	}
	return notLost(NotGenerated)
}

// judgeMissingByOneSign decides where either the input is known to be autonamed or the name looks generated,
// but the two do not confirm each other.
func (n *Name) judgeMissingByOneSign() Verdict {
	r := n.Resource
	hasInputsCopy := r.Outputs.Get(snapshot.InputsCopy).Reveal().IsObject()
	switch {
	case hasInputsCopy && !n.recorded && !n.catalogued:
		return notLost(NeverAnInput)
	case n.isUsuallyAutonamed() && n.isAutonamedInThisVersion():
		return lost(Missing, Doubtful, UsuallyAutonamed)
	case n.isUsuallyAutonamed():
		return notLost(OtherVersion)
	case !n.shaped:
		return notLost(NotGenerated)
	case n.Key() == "name" && Exact(r.Parts.Name, n.text) && !catalog.Covers(r.Package()):
		return lost(Missing, Certain, ExactShape)
	}
	return lost(Missing, Doubtful, LooksGenerated)
}

func (n *Name) judgeAnnotation() Verdict {
	r := n.Resource
	switch {
	case !n.annotated && !n.previewed, n.Input.Raw != n.Output.Raw:
		return notLost(NotGenerated)
	case r.Inputs.Get("metadata", "annotations").IsSecret():
		return notLost(HiddenMark)
	case r.At(AnnotationPath).Exists():
		return notLost(Intact)
	case n.previewed:
		return lost(Unmarked, Certain, Previewed)
	case n.recorded:
		return lost(Unmarked, Certain, Annotated)
	case !n.shaped, r.Outputs.Get(snapshot.InputsCopy).Exists():
		// An imported object keeps the annotation of whoever named it, so the live one alone is weak evidence.
		return notLost(NotGenerated)
	}
	return lost(Unmarked, Doubtful, LooksGenerated)
}

func (n *Name) judgeMarker() Verdict {
	r := n.Resource
	switch {
	case n.previewed:
		return lost(Unmarked, Certain, Previewed)
	case programSets(r, n.Key()):
		return notLost(SetByProgram)
	case n.marked && (n.catalogued || n.shaped):
		return lost(Unmarked, Certain, Marked)
	case !n.looksGenerated(n.Input.Reveal().Text()), n.namesAnother():
		return notLost(NotGenerated)
	case catalog.ReusesUnmarked(n.providerVersion()):
		return lost(Unmarked, Harmless, ReusedAnyway)
	case n.catalogued && !n.recorded && r.Entry.Get("importID").IsEmpty():
		return lost(Unmarked, Certain, Catalogued)
	}
	// The provider's copy of the inputs has no marker either, or someone else named the object.
	return lost(Unmarked, Doubtful, LooksGenerated)
}

func (n *Name) judgeListing() Verdict {
	switch {
	case !n.needsListing():
		return notLost(Intact)
	case !n.inputWasGenerated():
		return notLost(NotGenerated)
	case n.isSetByProgram():
		return notLost(SetByProgram)
	case n.previewed:
		return lost(Unlisted, Certain, Previewed)
	case n.catalogued && !n.field.NeedsListing && n.providerReusesUnlisted():
		return lost(Unlisted, Harmless, ReusedAnyway)
	}
	return lost(Unlisted, Doubtful, LooksGenerated)
}

func (n *Name) isStale() bool {
	stored := n.Input.Reveal().Text()
	if stored == "" || n.text == "" || sameName(stored, n.text) {
		return false
	}
	outputWasGenerated := n.shaped || n.previewed
	return outputWasGenerated && n.inputWasGenerated() && !n.isSetByProgram()
}

func (n *Name) isUsuallyAutonamed() bool { return n.catalogued || n.sibling }

// hasNoRandomPart reports whether the provider would generate the object's name again.
func (n *Name) hasNoRandomPart() bool {
	if strings.EqualFold(n.text, n.Resource.Parts.Name) {
		return true
	}
	// Under pulumi:autonaming, azure-native names a child by the pattern too.
	fromPattern := n.family == azureNative && (n.shaped || !programSets(n.Resource, n.Key()))
	return n.field.Shape == catalog.Plain && !fromPattern
}

// inputWasGenerated reports whether the name in the inputs is one that the provider generated.
func (n *Name) inputWasGenerated() bool {
	if n.previewed || n.defaulted {
		return true
	}
	mayBeAutonamed := n.isUsuallyAutonamed() || n.Key() == "name"
	if !mayBeAutonamed || n.field.Shape == catalog.Plain {
		return false
	}
	// Anyone can write a UUID or a short suffix, so those do not show who chose the name.
	stored := n.Input.Reveal().Text()
	distinctive := n.field.Shape == catalog.Letters || n.family == kubernetes ||
		Generated(n.Resource.Parts.Name, LastSegment(stored), catalog.Hex)
	return distinctive && n.looksGenerated(stored)
}

// isSetByProgram reports whether the input is computed from another resource, so is not a generated name of its own.
func (n *Name) isSetByProgram() bool {
	if n.previewed {
		return false
	}
	return n.state.current.isComputed(n.Key()) || !n.catalogued && n.namesAnother()
}

// repeatsAnotherProperty reports whether the name is only a copy of an input, or of the output that is the real name.
func (n *Name) repeatsAnotherProperty() bool {
	if n.text == "" {
		return false
	}
	if n.state.current.mayHaveInput(n.text) && n.repeatsAnotherInput() {
		return true
	}
	if n.Key() == "name" || n.isUsuallyAutonamed() || n.recorded {
		return false
	}
	return n.Resource.Outputs.Get("name").Text() == n.text
}

func (n *Name) repeatsAnotherInput() bool {
	for key, value := range n.Resource.Inputs.Members() {
		if text := value.Text(); key != n.Key() && text != "" && sameName(text, n.text) {
			return true
		}
	}
	return false
}

// namesAnother reports whether the name belongs to another resource. An input that is usually autonamed is compared
// only with the resources that this one links to. Any other input is compared with all resources.
func (n *Name) namesAnother() bool {
	if n.text == "" {
		return false
	}
	r := n.Resource
	if n.state.current.linksToOwnerOf(n.text) {
		return true
	}
	if n.isUsuallyAutonamed() {
		return false
	}
	owner := n.state.ownerOf(n.text)
	return owner != nil && owner.URN != r.URN
}

// isAutonamedInThisVersion covers the inputs that only some major versions autoname.
// If the provider's version is unknown, the name's shape decides.
func (n *Name) isAutonamedInThisVersion() bool {
	if n.field.Since == 0 && n.field.Until == 0 {
		return true
	}
	text, _, _ := strings.Cut(n.providerVersion(), ".")
	major, err := strconv.Atoi(text)
	if err != nil {
		return n.shaped
	}
	return major >= n.field.Since && (n.field.Until == 0 || major <= n.field.Until)
}

// providerReusesUnlisted reports whether the provider keeps a name even if __defaults does not list it.
func (n *Name) providerReusesUnlisted() bool {
	// Every bridge that writes the delta is years newer than the last one that needed the listing.
	return n.Resource.Outputs.Get(snapshot.RawStateDelta).Exists() ||
		catalog.ReusesUnlisted(n.Resource.Package(), n.providerVersion())
}

func (n *Name) providerVersion() string { return n.state.versionOf(providerOf(n.Resource)) }
