// Package autoname judges whether a provider will keep the name that it once generated for an object.
//
// A provider generates a name from the logical name and a random suffix. On later updates it looks for that name in
// the resource's old inputs. If it is not there, or is not marked as generated, the provider generates another, and
// the object is replaced.
//
// There is one judgement, which gives a [Verdict], and there are two sources of evidence for it. [Find] reads a
// state, and must infer which inputs are generated names. [Step.Judge] reads a step of a preview, where the provider
// has shown that itself. A [Name] also gives the edits that repair it, which depend on the provider's family.
package autoname

// A Verdict says what is wrong with a generated name, if anything, and why that is believed.
type Verdict struct {
	Loss       Loss
	Confidence Confidence // in the harm of the Loss; zero if there is none
	Reason     Reason     // the rule that decided the Loss
	// Stale is set if the inputs hold a different generated name than the object has.
	// A name can be both stale and Unmarked or Unlisted.
	Stale bool
}

// IsLost reports whether the inputs lack the name or its mark.
func (v Verdict) IsLost() bool { return v.Loss != NoLoss }

// IsFaulty reports whether the name is lost or stale.
func (v Verdict) IsFaulty() bool { return v.IsLost() || v.Stale }

// A Loss is what the inputs lack for the provider to reuse a name.
type Loss uint8

// The losses.
const (
	NoLoss   Loss = iota
	Missing       // the name itself
	Unmarked      // the Annotation of a Kubernetes object, or google-native's marker
	Unlisted      // the name's key in __defaults
)

// Confidence is how sure it is that a loss makes the provider generate a new name.
type Confidence uint8

// The degrees of confidence.
const (
	Harmless Confidence = iota + 1 // the provider is known to keep the name
	Doubtful                       // a person or a preview must confirm it
	Certain                        // the repair needs no review
)

// A Reason names the rule that decided a verdict.
type Reason string

// The reasons for a loss.
const (
	Previewed        Reason = "a preview generates a new name"
	Annotated        Reason = "Kubernetes has the name marked as generated"
	Catalogued       Reason = "the input is known to be autonamed, and the name looks generated"
	ShownByState     Reason = "the state shows that the input is autonamed, and the name looks generated"
	UsuallyAutonamed Reason = "the input is usually autonamed"
	ExactShape       Reason = "the name is the logical name and a random suffix, and no catalog covers the provider"
	WrappedShape     Reason = "the name has the one shape that terraform-provider generates"
	Marked           Reason = "the state still has the provider's marker for a generated name"
	LooksGenerated   Reason = "the name looks generated"
	ReusedAnyway     Reason = "this version of the provider keeps a name that is not listed or marked"
)

// The reasons for no loss.
const (
	Intact         Reason = "the inputs have the name, and any mark that it needs"
	NoName         Reason = "the state does not show the object's name"
	NotRandom      Reason = "the provider would generate the same name again"
	NotGenerated   Reason = "nothing shows that the provider generated the name"
	NamesAnother   Reason = "the name is another resource's"
	RepeatsAnother Reason = "the name is a copy of another property"
	NeverAnInput   Reason = "the provider's copy of the inputs does not have it"
	OtherVersion   Reason = "this version of the provider does not autoname the input"
	SetByProgram   Reason = "the program set the name"
	FromPrefix     Reason = "the cloud made the name from a prefix"
	HiddenMark     Reason = "the annotations are a secret"
)

func lost(loss Loss, confidence Confidence, reason Reason) Verdict {
	return Verdict{Loss: loss, Confidence: confidence, Reason: reason}
}

func notLost(reason Reason) Verdict { return Verdict{Reason: reason} }

// evidence is what a state or a preview shows about one name.
type evidence interface {
	isInInputs() bool
	isOfKubernetesObject() bool
	lacksGoogleMarker() bool
	judgeMissing() Verdict    // asked only if the name is not in the inputs
	judgeAnnotation() Verdict // asked only if it is, for a Kubernetes object
	judgeMarker() Verdict     // asked only if it is, and google-native's marker is not
	judgeListing() Verdict    // asked only if it is, for anything else
	isStale() bool
}

// judge follows the provider: it looks for the name in the inputs, and then for the mark that says it was generated.
func judge(e evidence) Verdict {
	if !e.isInInputs() {
		return e.judgeMissing()
	}
	var verdict Verdict
	switch {
	case e.isOfKubernetesObject():
		verdict = e.judgeAnnotation()
	case e.lacksGoogleMarker():
		verdict = e.judgeMarker()
	default:
		verdict = e.judgeListing()
	}
	verdict.Stale = e.isStale()
	return verdict
}
