package diagnose

import (
	"cmp"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// The errors of a create that meets an object.

const (
	checkOwner = "First find out whose the object is. If another stack or another person manages it, " +
		"give yours another name. "
	avoidImportOfRenamed = "If you have renamed or moved a resource, the object is still that of its old entry: " +
		"use an alias, and do not import it, as the update would then delete it. "
	ifReplaced = "If the resource is being replaced, remove the cause, or give the object a new name; " +
		"deleteBeforeReplace works too, and destroys the object's data. "
)

var objectExists = &Error{
	Kind:  "object-exists",
	Title: "A create meets an object of the same name",
	Samples: []string{
		"creating S3 Bucket (assets): BucketAlreadyOwnedByYou",
		"creating IAM Role (worker): EntityAlreadyExists: Role with name worker already exists.",
		`A resource with the ID "/subscriptions/0/resourceGroups/shop" already exists`,
		"googleapi: Error 409: The resource 'projects/shop/global/networks/main' already exists",
	},
	Meaning: "an object of that name exists already. The resource was renamed, or is replaced under a fixed name, " +
		"or the state has lost the object, or the object is somebody else's",
	Cure: checkOwner + avoidImportOfRenamed + ifReplaced +
		"If this stack has lost the object, bring its entry back, or adopt it. " +
		"Do not delete the object to make room before you know what it holds.",
	NotRun:  "the clouds' own wordings. A test provider gives the error under the real bridge.",
	verdict: explain.Uncertain,
	words: wording{
		relayed: anyOf(`AlreadyExists|AlreadyOwnedByYou`, `\bInvalid\w+\.Duplicate\b`,
			`Error 409: .*already (?:exists|own)`,
			`A resource with the ID .* already exists`, `(?i)\bcreating .*already exists?\b`, `" already exists`),
		common: anyOf(`(?i)already exists?\b`),
	},
	tailor: tailorExists,
}

func tailorExists(m *match) bool {
	if m.says("resource 'urn:pulumi:") { // the engine's own words, for an import under a URN that is taken
		return false
	}
	showsNoCreate := m.isDiffWithoutCreate()
	if showsNoCreate { // a diff shows a replacement only once its create has succeeded
		m.takeOnlyNamed(func(r *snapshot.Resource) bool { return !r.Delete })
	}
	mayBeCreate := m.cause.URN != "" || !showsNoCreate
	if op := m.operation(); op != creating && (op != unknownOperation || !mayBeCreate) {
		return false
	}
	m.takeOnlyStep(preview.Create, preview.Replace)
	if !m.explainCollision() {
		m.offerAdoption()
	}
	return true
}

func (m *match) isDiffWithoutCreate() bool {
	run := m.message.Run
	if run == nil || run.Form != preview.Diff {
		return false
	}
	return m.stepsOf(run)[preview.Create] == nil && m.stepsOf(run)[preview.Replace] == nil
}

var releaseExists = &Error{
	Kind:    "release-exists",
	Title:   "A Helm release of that name exists",
	Samples: []string{"cannot re-use a name that is still in use"},
	Meaning: "the cluster has a Helm release of that name, and the state lacks it. " +
		"Most often an update was killed, or timed out, while it installed the release",
	Cure: checkOwner + avoidImportOfRenamed + "If it is this stack's, bring its entry back, or adopt it; " +
		"its ID is NAMESPACE/NAME. Uninstalling it with Helm works too, and deletes all that the release has made.",
	NotRun:  "the uninstall.",
	verdict: explain.Uncertain,
	words:   wording{relayed: anyOf(`cannot re-?use a name that is still in use`)},
	tailor:  tailorExists,
}

// explainCollision reports whether the object is one that the stack manages already, and if so says how.
func (m *match) explainCollision() bool {
	step, entry := m.step(), m.entry()
	isReplaced := m.message.Op == "create-replacement" || step != nil && step.Action == preview.Replace
	if isReplaced || step == nil && entry != nil && !entry.PendingReplacement && m.showsObjectOf(entry) {
		m.cause.Verdict = explain.Real
		m.cause.Message = "the resource is being replaced under a fixed name, so the new object meets the old one"
		m.cause.Advice = "If you did not mean to replace it, remove the cause, which the command shows. Otherwise " +
			"give the object a new name, or set deleteBeforeReplace. Both destroy the old object's data."
		m.prescribe(suggest.Doctor("explain"))
		return true
	}
	owner := m.owner()
	if owner == "" {
		return false
	}
	m.cause.Verdict = explain.Real
	m.cause.Message = "the stack already manages an object of that name, as " + owner.Name()
	m.cause.Advice = "If you have renamed or moved that resource, give the new one an alias; the command shows it, " +
		"and the edit that does the same. Do not import the object or delete it: the update would destroy it along " +
		"with the old entry. If the program is meant to have both, give one of them another name."
	m.prescribe(suggest.Doctor("explain"))
	return true
}

// owner returns another resource that has the object, or "". Failing a name in the message, that is one which the run
// pairs with this one as a rename.
func (m *match) owner() snapshot.URN {
	typ := kindOf(m.cause.URN.Parts().Type)
	isOwner := func(r *snapshot.Resource) bool {
		return r.URN != m.cause.URN && !r.PendingReplacement && (typ == "" || kindOf(r.Type) == typ)
	}
	if named := m.namedEntries(isOwner); named != nil {
		return named[0].URN
	}
	return m.renamedFrom()[m.cause.URN]
}

// kindOf returns what a full type, a shortened one, and their successors such as BucketV2 have in common.
func kindOf(typ string) string {
	if strings.Count(typ, ":") != 2 {
		return typ
	}
	return strings.TrimSuffix(tokens.Type(typ).DisplayName(), "V2")
}

func (m *match) offerAdoption() {
	if m.State != nil && m.cause.Kind == "object-exists" {
		m.cause.Message = "an object of that name exists already, and the message names none that the state has. " +
			"Either the state has lost it, or it is somebody else's"
	}
	if m.message.Op == "create" && m.step() != nil {
		m.cause.Advice = strings.Replace(m.cause.Advice, ifReplaced, "", 1)
	}
	selection := []string{"--urn", m.urnArgument()}
	if preview.IsStandIn(m.cause.URN) { // restore only takes what the state lacks, so the name is narrow enough
		selection = []string{"--name", m.cause.URN.Name()}
	}
	m.offer("if this stack has lost it, bring it back from an older state",
		suggest.Doctor("restore", "--from", suggest.OlderState).With(selection...))
	if planned := m.plannedEntry(); planned != nil {
		m.offer("if no stack manages it, adopt it", suggest.Adopt(planned, ""))
	} else {
		m.cause.Advice += " To adopt the object, give the resource the option import with the object's ID."
	}
}

// plannedEntry returns the entry that the create would have made, or nil unless its parent and provider are known.
func (m *match) plannedEntry() *snapshot.Resource {
	if !m.knowsURN() || m.State == nil {
		return nil
	}
	parts := m.cause.URN.Parts()
	planned := &snapshot.Resource{Type: parts.Type, Parts: parts}
	if step := m.step(); step != nil && step.New != nil {
		planned.Parent, planned.Provider = step.New.Parent, step.New.Provider
	}
	if all := m.byType()[snapshot.ProviderTypePrefix+snapshot.PackageOf(parts.Type)]; len(all) == 1 {
		planned.Provider = cmp.Or(planned.Provider, all[0].Reference())
	}
	hasParent := parts.Ancestry == "" || m.State.Live(planned.Parent) != nil
	if !hasParent || m.State.Provider(planned.Provider) == nil {
		return nil
	}
	return planned
}
