package snapshot

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// completeVersion is the first format in which Pulumi reads every field. Later ones only add a list of features.
const completeVersion = 3

// featureOfField names the feature that Pulumi lists when a field is in use.
var featureOfField = map[string]string{
	"refreshBeforeUpdate": "refreshBeforeUpdate", "viewOf": "views", "resourceHooks": "hooks", "taint": "taint",
	"replaceWith": "replaceWith", "snippetID": snippetsFeature, "extensionRef": "extensionParameterization",
}

const (
	snippetsFeature   = "snippets-prototype"
	byteStringFeature = "byteString"
)

var sectionSince = map[string]int{
	"pending_operations": 2, "secrets_providers": 3, "metadata": 3, "snippets": 3, "extensions": 3,
}

// An Understatement is a "version" that is lower than the fields of its state. Pulumi goes by the version,
// and so would erase those fields.
type Understatement struct {
	Stated property.Value
	Field  string // the first that the stated format lacks
}

// usage is what a state holds that depends on its format.
type usage struct {
	newerField string // the first field or section that the format asked about lacks
	features   []string
}

// usageBeyond surveys the state for what the given format lacks, and for the features in use.
func (s *Snapshot) usageBeyond(version int) usage {
	var u usage
	record := func(name string, since int) {
		if since > version && u.newerField == "" {
			u.newerField = name
		}
	}
	for _, r := range slices.Concat(s.Resources, s.Pending) {
		for key, value := range r.Entry.Members() {
			if i := fieldIndex(key, 0); i >= 0 && !value.IsEmpty() && fields[i].shape.problem(value) == "" {
				record(fields[i].name, fields[i].since)
				u.addFeature(featureOfField[fields[i].name])
			}
		}
		if len(r.Find(jsonscan.Special, isByteString)) > 0 {
			u.addFeature(byteStringFeature)
		}
	}
	for name := range s.Deployment.Members() {
		name = strings.ToLower(name)
		if !s.sections[name].IsEmpty() {
			record(name, sectionSince[name])
		}
	}
	if !s.sections["snippets"].IsEmpty() {
		u.addFeature(snippetsFeature)
	}
	return u
}

func isByteString(v property.Value) bool { return v.Signature() == sig.ByteString }

func (u *usage) addFeature(name string) {
	if name != "" && !slices.Contains(u.features, name) {
		u.features = append(u.features, name)
	}
}

// settleVersion raises an old or absent version to what Pulumi would write for the fields that the state holds.
// If pastFormat1 is set, a state without a version is known to be newer.
func (s *Snapshot) settleVersion(stated property.Value, pastFormat1 bool) {
	if s.Version >= completeVersion {
		return
	}
	u := s.usageBeyond(s.Version)
	if u.newerField == "" && (stated.Exists() || !pastFormat1) {
		return
	}
	if stated.Exists() {
		s.Understated = &Understatement{stated, u.newerField}
	}
	for _, feature := range s.Features {
		u.addFeature(feature)
	}
	slices.Sort(u.features)
	s.Version, s.Features = completeVersion, u.features
	if len(s.Features) > 0 {
		s.Version = LatestVersion
	}
}

// featureList returns the features as JSON.
func (s *Snapshot) featureList() string {
	quoted := make([]string, len(s.Features))
	for i, feature := range s.Features {
		quoted[i] = jsonscan.Quote(feature)
	}
	return "[" + strings.Join(quoted, ",") + "]"
}

// restateVersion returns the splices that put the true version and features in place of understated ones.
func (s *Snapshot) restateVersion() []property.Splice {
	if s.Understated == nil {
		return nil
	}
	stated := s.Understated.Stated
	version := property.Splice{Start: stated.Offset, End: stated.End(), Text: strconv.Itoa(s.Version)}
	if s.Redacted { // the number ends a string
		version.End, version.Text = version.End+1, version.Text+`"`
	}
	switch {
	case len(s.Features) == 0:
	case s.features.Exists():
		return []property.Splice{version, {Start: s.features.Offset, End: s.features.End(), Text: s.featureList()}}
	default:
		layout := property.LayoutOf(s.document)
		version.Text += "," + layout.Newline + layout.Indent + `"features":` + layout.Gap + s.featureList()
	}
	return []property.Splice{version}
}
