package diagnose

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// The errors of a provider that cannot read what another version of it has stored.

// typeToken matches a type, by itself or at the end of a URN's types.
const typeToken = `([\w-]+:[\w./-]*:\w+)`

var providerDowngraded = &Error{
	Kind:  "provider-downgraded",
	Title: "The provider is older than the state",
	Samples: []string{
		"State version 2 is greater than schema version 1 for resource aws_s3_bucket. " +
			"Please upgrade the provider to work with this resource.",
		"The current state of random:index/string:String was created by a newer provider version " +
			"and cannot be downgraded from resource schema version 2 to 1",
	},
	Meaning: "a newer version of the provider has rewritten the resource's entry, and this older one cannot read " +
		"it. Or else an alias or an edit has given the entry another type",
	Cure: "The safe way is to give the program the newer version again. To stay on the older one, take the entry " +
		"back from a state from before the upgrade; that loses what was recorded since, so refresh afterwards. " +
		"A preview stops at the first such type, so there may be more. " +
		"Do not lower the schema version in the state: the entry would still have the newer form.",
	verdict: explain.Real,
	words:   wording{own: anyOf(`is greater than schema version`, `cannot be downgraded from resource schema version`)},
	tailor:  tailorDowngraded,
}

var downgradedType = pattern.MustCompile(`The current state of ` + typeToken)

func tailorDowngraded(m *match) bool {
	if alike := m.byType()[m.find(downgradedType)]; m.cause.URN == "" && alike != nil {
		m.setURN(alike[0].URN)
	}
	selection := []string{"--urn", m.urnArgument()}
	if entry := m.entry(); entry != nil {
		// A preview stops at the first, and a schema's version is that of its type.
		selection = selectAll(m.byType()[entry.Type], "--type", entry.Type)
		if provider := m.providerOf(entry); provider != nil && provider.ProviderVersion() != "" {
			m.cause.Message += ". The state has the provider in version " + m.mask.Text(provider.ProviderVersion())
		}
	}
	m.offer("stay on the older version", overwriteFromOlder().With(selection...))
	return true
}

var deltaMisfit = &Error{
	Kind:    checkid.DeltaMisfit,
	Title:   "The outputs do not fit the bridge's record of them",
	Samples: []string{`Data integrity error: "__pulumi_raw_state_delta" does not apply cleanly to the resource state`},
	Meaning: "the resource's outputs were edited, and no longer fit the record that the provider keeps beside them",
	Cure: "Remove that record. The provider works without it, and writes it again at the next refresh or change. " +
		"If the edit gave an output a wrong type, the provider still fails: correct that output with edit set.",
	verdict: explain.Damage,
	words:   wording{crash: anyOf(`does not apply cleanly to the resource state`)},
	tailor:  tailorDelta,
}

// tailorDelta asks the scan, because a provider that panics names no resource, and stops at the first.
func tailorDelta(m *match) bool {
	unset := func() {
		path := property.Keys("outputs", snapshot.RawStateDelta).String()
		m.prescribe(suggest.Doctor("edit", "unset", "--urn", m.urnArgument(), "--path", path, "--write"))
	}
	forEach(m, "", m.findingsOf(checkid.DeltaMisfit), func(f doctor.Finding) {
		m.setURN(snapshot.URN(f.URN))
		unset()
	})
	if m.causes == nil {
		unset()
	}
	return true
}

var typeUnknown = &Error{
	Kind:  "type-unknown",
	Title: "The provider no longer has the resource's type",
	Samples: []string{
		"[pf/tfbridge] unknown resource token: aws:simpledb/domain:Domain",
		"unrecognized resource type (Delete): aws:simpledb/domain:Domain",
		"Resource type 'aws:s3/bucketV2:BucketV2' not found",
	},
	Meaning: "this version of the provider does not have the resource's type. A preview can pass all the same",
	Cure: "First check that the provider's version has changed: a misspelt type gives this error too, " +
		"and so have faulty releases of the CLI. " +
		"If the type has a new name, use that in the program, with an alias for the old type or with the edit. " +
		"If it has no successor, delete the resource while the program has the older version. " +
		"Or forget it: its object then stays in the cloud, and Pulumi no longer manages it.",
	NotRun:  "the third wording, which is that of Pulumi's own aws and of the native providers.",
	verdict: explain.Uncertain,
	words: wording{own: anyOf(`unknown resource token`, `unrecognized resource type(?: \(\w+\)|:? '?`+typeToken+`)`,
		`[Rr]esource type '?`+typeToken+`'? not found`, `unknown resource type '?(?:urn:pulumi:|`+typeToken+`)`)},
	tailor: tailorTypeUnknown,
}

var unknownType = pattern.MustCompile(
	`[Rr]esource (?:token|type)(?: \(\w+\))?:? '?(?:urn:pulumi:\S+?::\S+?::(?:\S+\$)?)?` + typeToken)

func tailorTypeUnknown(m *match) bool {
	typ := m.find(unknownType)
	entries := m.byType()[typ]
	if m.operation() == creating && entries == nil || m.State != nil && typ != "" && entries == nil {
		m.notAboutState = "The program uses a type that its provider does not have." + notTheState +
			"correct the type, or the provider's version."
		return true
	}
	if typ != "" {
		m.cause.Message = strings.Replace(m.cause.Message, "the resource's type", "the type "+typ, 1)
	}
	offer := func() {
		retype := suggest.Doctor("edit", "retype", "--urn", m.urnArgument(), "--to", anyType)
		m.offer("give it the new type", retype)
		m.offer("forget it, and leave its object in the cloud", m.forget())
	}
	if m.cause.URN == "" {
		forEach(m, typ, entries, func(r *snapshot.Resource) {
			m.setURN(r.URN)
			offer()
		})
	}
	if m.causes == nil {
		offer()
	}
	return true
}

var stateUndecodable = &Error{
	Kind:  "state-undecodable",
	Title: "The provider cannot decode a stored property",
	Samples: []string{
		`objectEncoder failed on property "plan": Expected an Object PropertyValue, found string`,
		"Unable to Upgrade Resource State",
		"Unable to Read Previously Saved State for UpgradeResourceState",
		"unmarshaling " + sampleBucket + "'s instance state: could not read field options",
	},
	Meaning: "a property has a form that this version of the provider cannot read",
	Cure: "If it is the program that gives the value in that form, correct the program. If it is the state, " +
		"first look for a later release of the provider, or for a version that its upgrade guide says to go " +
		"through. Failing that, correct the property in the state. If you do not know its new form, remove it, and " +
		"run `pulumi refresh --run-program` so that the provider reads it from the cloud. Then run explain again: " +
		"a property that stays missing can force a replacement. A preview stops at the first such resource; " +
		"`pulumi refresh --preview-only --run-program` shows most of the others.",
	NotRun:  "the last wording, which is that of older bridges.",
	verdict: explain.Uncertain,
	words: wording{
		own: anyOf(`objectEncoder failed on property`, `instance state: could not read field`),
		relayed: anyOf(`Unable to Upgrade Resource State`, `'s instance state(?: via upgrade)?: `,
			`Unable to Read Previously Saved State for UpgradeResourceState`),
	},
	tailor: tailorUndecodable,
}

func tailorUndecodable(m *match) bool {
	steps := failedSteps(m.whole())
	if steps != nil {
		m.cause.Message = "the property " + m.mask.PropertyPath(steps) +
			" has a form that this version of the provider cannot read"
	}
	entry := m.entry()
	if m.operation() == creating || m.isAbsentFromState() {
		m.notAboutState = "The provider cannot read an input of a new resource." + notTheState + "correct the program."
		return true
	}
	paths := []string{anyPath}
	if entry != nil && steps != nil {
		if paths = m.storedPaths(entry, steps); paths == nil {
			m.cause.Message += ". The state does not have that property, so look at the program's value"
			m.cause.Advice = "Give the property the form that this version of the provider documents."
			return true
		}
		m.cause.Verdict = explain.Damage
	}
	selection := []string{"--urn", m.urnArgument()}
	for _, path := range paths {
		selection = append(selection, "--path", path)
	}
	m.offer("give the property its value in the new form",
		suggest.Doctor("edit", "set").With(selection...).With("--json", anyValue))
	m.offer("remove the property from the state", suggest.Doctor("edit", "unset").With(selection...))
	return true
}

// storedPaths returns the paths of a property in an entry's outputs and inputs, or nil if the outputs lack it.
func (m *match) storedPaths(entry *snapshot.Resource, steps property.Path) []string {
	output := locate(entry.Outputs.Value, steps)
	if output == nil || m.mask.PropertyPath(output) != output.String() {
		return nil
	}
	paths := []string{property.Keys("outputs").Join(output).String()}
	if input := locate(entry.Inputs.Value, steps); slices.Equal(input, output) {
		paths = append(paths, property.Keys("inputs").Join(input).String())
	}
	return paths
}
