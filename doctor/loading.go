package doctor

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

const refusedEffect = "Pulumi refuses the state: preview, up, refresh and import all stop."

var keyDuplicate = Check{
	ID: checkid.KeyDuplicate, Severity: Error,
	Summary: "a key is repeated, or is in the wrong letter case",
	Meaning: "Pulumi takes the last of two equal keys, and matches its own fields in any letter case. Most other JSON tools do neither, so an edit could land on the copy that Pulumi never reads.",
	Effect:  "Pulumi reads a value that may not be the one you see. stack-doctor edits nothing that holds such a key.",
	Advice:  "Decide which value is right, and remove or respell the other key in an editor.",
	run:     func(p *pass) { p.reportFaults(true) },
}

var resourceMalformed = Check{
	ID: checkid.ResourceMalformed, Severity: Error, Refused: true,
	Summary: "a value is not in a form that Pulumi can load",
	Meaning: "A field has the wrong JSON type; a URN, time or special value is invalid; a required field is absent; or a component has an ID. This is mostly the work of an edit by hand.",
	Effect:  "Pulumi cannot load the state, and `--force` does not help.",
	Advice:  "Correct the value at the line given, going by an older state if there is one.",
	run:     reportMalformed,
}

var manifestMagic = Check{
	ID: checkid.ManifestMagic, Severity: Error, Refused: true,
	Summary: "the manifest's magic does not match its version",
	Meaning: "The magic is a hash of the manifest's version and of nothing else, so a mismatch says nothing about the resources.",
	Effect:  refusedEffect,
	Advice:  "Recompute it with `stack-doctor fix`.",
	run:     reportMagic,
}

var formatUnknown = Check{
	ID: checkid.FormatUnknown, Severity: Warning,
	Summary: "the state uses a format or feature that is newer than this stack-doctor",
	Meaning: "It was scanned as the newest known format. What is new in it is kept, but is not checked.",
	Effect:  "A Pulumi CLI that knows the format reads it as usual. An older one refuses it.",
	Advice:  "Upgrade stack-doctor, and read the diff of any repair with care.",
	run:     reportUnknownFormat,
}

var knownFeatures = []string{
	"refreshBeforeUpdate", "views", "hooks", "taint", "replaceWith", "snippets-prototype", "extensionParameterization", "byteString",
}

func reportUnknownFormat(p *pass) {
	for _, what := range p.novelties() {
		p.report(place{}, Finding{Message: what + " is not known to this version"})
	}
}

func (p *pass) novelties() []string {
	var unknown []string
	if p.Version > snapshot.LatestVersion {
		unknown = append(unknown, "format "+strconv.Itoa(p.Version))
	}
	for _, feature := range p.Features {
		if !slices.Contains(knownFeatures, feature) {
			unknown = append(unknown, "the feature "+strconv.Quote(feature))
		}
	}
	return unknown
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
	p.reportFaults(false)
	newer := len(p.novelties()) > 0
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
		if !slices.ContainsFunc(r.Faults, func(f snapshot.Fault) bool { return !f.Ambiguous && f.Path.String() == field }) {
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
		report("urn", "is not that of a provider, though the type is")
	}
	if r.Type == "" {
		report("type", "is missing")
	}
	if !r.Custom && r.ID != "" {
		report("custom", "is not true, and only a custom resource can have an ID")
	}
}

// decodeSection loads a part of the deployment as Pulumi does, and returns what is wrong with it, or "".
func decodeSection[T any](s *snapshot.Snapshot, name string) (section T, problem string) {
	raw := s.Section(name).Raw
	if raw == "" {
		return section, ""
	}
	// The decoder's own message may quote the value.
	var wrongType *json.UnmarshalTypeError
	switch err := json.Unmarshal(jsonscan.Bytes(raw), &section); {
	case err == nil:
		return section, ""
	case errors.As(err, &wrongType) && wrongType.Field != "":
		return section, "has the wrong JSON type at " + wrongType.Field
	case wrongType != nil:
		return section, "has the wrong JSON type"
	}
	return section, "holds a time or other value that Pulumi cannot parse"
}

func (p *pass) reportBadSections() {
	report := func(name, problem string) {
		if problem != "" {
			p.reportProblem(place{path: property.Keys(name), offset: max(p.Section(name).Offset, p.Deployment.Offset)}, problem)
		}
	}
	manifest, problem := decodeSection[apitype.ManifestV1](p.Snapshot, "manifest")
	report("manifest", problem)
	for _, plugin := range manifest.Plugins {
		if _, err := semver.ParseTolerant(plugin.Version); err != nil && plugin.Version != "" {
			report("manifest", fmt.Sprintf("gives the plugin %q a version that is none", plugin.Name))
		}
	}
	if operations := p.Section("pending_operations"); p.Version > 1 && operations.IsSet() && !operations.IsArray() {
		report("pending_operations", "is not an array")
	}
	if p.Version < 3 {
		return
	}
	secrets, problem := decodeSection[apitype.SecretsProvidersV1](p.Snapshot, "secrets_providers")
	if problem == "" && secrets.Type == "" && p.secrets().total > 0 {
		problem = "is missing, so Pulumi has no key for the state's secrets"
	}
	report("secrets_providers", problem)
	_, problem = decodeSection[apitype.SnapshotMetadataV1](p.Snapshot, "metadata")
	report("metadata", problem)
	_, problem = decodeSection[map[apitype.ExtensionRef]apitype.Extension](p.Snapshot, "extensions")
	report("extensions", problem)
	snippets, problem := decodeSection[[]apitype.SnippetV1](p.Snapshot, "snippets")
	report("snippets", problem)
	taken := map[string]bool{"": true}
	for i, snippet := range snippets {
		if taken[snippet.UUID] && problem == "" {
			report("snippets", fmt.Sprintf("has no uuid of its own for snippet %d", i))
		}
		taken[snippet.UUID] = true
	}
}

func reportMagic(p *pass) {
	section := p.Section("manifest")
	manifest, _ := decodeSection[struct{ Magic, Version string }](p.Snapshot, "manifest")
	want := apitype.ManifestV1{Version: manifest.Version}.NewMagic()
	if version := section.Get("version"); manifest.Magic == want || version.IsSet() && !version.IsString() {
		return
	}
	path := property.Keys("manifest", "magic")
	p.report(place{path: path, offset: max(section.Offset, section.Get("magic").Offset)}, Finding{
		Message: "manifest.magic is not the hash of manifest.version",
		Fix:     newFix(safe, "recompute the magic", snapshot.SetInDeployment(path, jsonscan.Quote(want))),
	})
}
