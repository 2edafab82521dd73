package doctor

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
)

var manifestMagic = Check{
	ID: checkid.ManifestMagic, Severity: Error, Refused: true,
	Summary: "the manifest's magic does not match its version",
	Meaning: "The field `magic` is a checksum of the manifest's version only. " +
		"A mismatch does not mean that any resource is damaged.",
	Effect: refusedEffect,
	Advice: "Recompute it with `stack-doctor fix`.",
	run:    reportMagic,
}

// decodeSection loads a part of the deployment as Pulumi does, and returns what is wrong with it, or "".
func decodeSection[T any](s *snapshot.Snapshot, name string) (section T, problem string) {
	raw := s.Section(name).Raw
	if raw == "" {
		return section, ""
	}
	// The decoder's own message may quote the value.
	var wrongType *json.UnmarshalTypeError
	err := json.Unmarshal(jsonscan.Bytes(raw), &section)
	switch {
	case err == nil:
		return section, ""
	case errors.As(err, &wrongType) && wrongType.Field != "":
		return section, "has the wrong JSON type at " + wrongType.Field
	case wrongType != nil:
		return section, "has the wrong JSON type"
	}
	return section, "holds a time or other value that Pulumi cannot parse"
}

// reportBadSections checks the parts of the deployment other than its resources.
func (p *pass) reportBadSections() {
	p.reportBadManifest()
	operations := p.Section("pending_operations")
	if p.Version > 1 && operations.IsSet() && !operations.IsArray() {
		p.reportSection("pending_operations", "is not an array")
	}
	if p.Version < 3 {
		return
	}
	secrets, problem := decodeSection[apitype.SecretsProvidersV1](p.Snapshot, "secrets_providers")
	if problem == "" && secrets.Type == "" && p.secrets().total > 0 {
		problem = "is missing, so Pulumi has no key for the state's secrets"
	}
	p.reportSection("secrets_providers", problem)
	_, problem = decodeSection[apitype.SnapshotMetadataV1](p.Snapshot, "metadata")
	p.reportSection("metadata", problem)
	_, problem = decodeSection[map[apitype.ExtensionRef]apitype.Extension](p.Snapshot, "extensions")
	p.reportSection("extensions", problem)
	p.reportBadSnippets()
}

// reportSection reports a problem with a part of the deployment, unless the problem is "".
func (p *pass) reportSection(name, problem string) {
	if problem != "" {
		offset := max(p.Section(name).Offset, p.Deployment.Offset)
		p.reportProblem(place{path: property.Keys(name), offset: offset}, problem)
	}
}

func (p *pass) reportBadManifest() {
	manifest, problem := decodeSection[apitype.ManifestV1](p.Snapshot, "manifest")
	p.reportSection("manifest", problem)
	for _, plugin := range manifest.Plugins {
		if _, err := semver.ParseTolerant(plugin.Version); err != nil && plugin.Version != "" {
			p.reportSection("manifest", fmt.Sprintf("has an invalid version for the plugin %q", plugin.Name))
		}
	}
}

func (p *pass) reportBadSnippets() {
	snippets, problem := decodeSection[[]apitype.SnippetV1](p.Snapshot, "snippets")
	if problem != "" {
		p.reportSection("snippets", problem)
		return
	}
	seen := map[string]bool{}
	for i, snippet := range snippets {
		if snippet.UUID == "" || seen[snippet.UUID] {
			p.reportSection("snippets", fmt.Sprintf("has a missing or repeated uuid in snippet %d", i))
		}
		seen[snippet.UUID] = true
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
