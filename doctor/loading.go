package doctor

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

const refusedEffect = "Pulumi refuses the state: preview, up, refresh and import all stop."

var keyDuplicate = Check{
	ID: checkid.KeyDuplicate, Severity: Error,
	Summary: "a key is repeated, or is in the wrong letter case",
	Meaning: "If a key is repeated, Pulumi reads the last one. " +
		"It also accepts its own field names in any letter case. " +
		"Most other JSON tools do neither, so an edit could change the copy that Pulumi never reads.",
	Effect: "The value that Pulumi reads may not be the one that you see. " +
		"stack-doctor does not edit anything that holds such a key.",
	Advice: "Decide which value is right. Then, in a text editor, remove the other key or correct its spelling.",
	run:    func(p *pass) { p.reportFaults(ambiguousKeys) },
}

var resourceMalformed = Check{
	ID: checkid.ResourceMalformed, Severity: Error, Refused: true,
	Summary: "a value is not in a form that Pulumi can load",
	Meaning: "A field has the wrong JSON type; a URN, time or special value is invalid; " +
		"a required field is missing; or a component has an ID. The usual cause is an edit by hand.",
	Effect: "Pulumi cannot load the state, and `--force` does not help.",
	Advice: "Correct the value at the line shown. If you have an older state, look there for the right value.",
	run:    reportMalformed,
}

func (p *pass) reportProblem(where place, problem string) {
	subject := where.path.String()
	if subject == "" {
		subject = "the entry"
	}
	if r := where.resource; r != nil && r.Operation != "" {
		problem += " (in a pending operation)"
	}
	p.report(where, Finding{Message: subject + " " + problem})
}

// Which of the reader's faults to report, for reportFaults.
const (
	ambiguousKeys   = true
	malformedValues = false
)

func (p *pass) reportFaults(ambiguous bool) {
	report := func(r *snapshot.Resource, faults []snapshot.Fault) {
		for _, fault := range faults {
			if fault.Ambiguous == ambiguous {
				p.reportProblem(place{r, fault.Path, fault.Offset}, fault.Problem)
			}
		}
	}
	report(nil, p.Faults)
	for _, r := range p.All {
		report(r, r.Faults)
	}
}

func reportMalformed(p *pass) {
	p.reportFaults(malformedValues)
	// A newer format may have special values that this version does not know.
	newer := len(p.unknownFeatures()) > 0
	faulty := func(v property.Value) bool {
		fault := v.SpecialFault()
		return fault != "" && (!newer || fault != property.UnknownSignature)
	}
	for _, r := range p.All {
		if r.Entry.IsObject() {
			p.reportBadIdentity(r)
		}
		for _, found := range r.Find(jsonscan.Special, faulty) {
			p.reportProblem(atValue(r, found), found.Value.SpecialFault())
		}
		for _, found := range r.Find(jsonscan.HugeNumber, nil) {
			p.reportProblem(atValue(r, found), "is a number too large for Pulumi")
		}
	}
	p.reportBadSections()
}

func (p *pass) reportBadIdentity(r *snapshot.Resource) {
	report := func(field, problem string) {
		// A field of the wrong type is reported already, and reads as empty.
		isAtField := func(f snapshot.Fault) bool { return !f.Ambiguous && f.Path.String() == field }
		if !slices.ContainsFunc(r.Faults, isAtField) {
			p.reportProblem(at(r, field), problem)
		}
	}
	switch {
	case r.URN == "":
		report("urn", "is missing")
	case r.Operation != "": // import drops it without taking its URN apart
	case r.Parts.Type == "" && !r.URN.Valid():
		report("urn", "is not of the form urn:pulumi:STACK::PROJECT::TYPE::NAME")
	case r.IsProvider() && !snapshot.IsProviderType(r.Parts.Type):
		report("urn", "is not a provider's URN, but the type is a provider's")
	}
	if r.Type == "" {
		report("type", "is missing")
	}
	if !r.Custom && r.ID != "" {
		report("custom", "is not true, but the entry has an ID, which only a custom resource can have")
	}
}
